/** The scripts that run from right to left, by their ISO 15924 codes. */
const RIGHT_TO_LEFT = ['Adlm', 'Arab', 'Hebr', 'Mand', 'Nkoo', 'Rohg', 'Samr', 'Syrc', 'Thaa'];

/** A line of Arabic may start with a Latin name, so its language is a better guide than its first letter. */
export function directionOf(language: string | undefined): 'rtl' | 'auto' {
  try {
    return RIGHT_TO_LEFT.includes(new Intl.Locale(language ?? 'und').maximize().script ?? '') ? 'rtl' : 'auto';
  } catch {
    return 'auto'; // a tag that Intl does not take
  }
}
