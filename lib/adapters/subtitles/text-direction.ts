/** The scripts that run from right to left, by their ISO 15924 codes. */
const RIGHT_TO_LEFT = ['Adlm', 'Arab', 'Hebr', 'Mand', 'Nkoo', 'Rohg', 'Samr', 'Syrc', 'Thaa'];

/** The `dir` of a line. Arabic text may start with a Latin name, so the language is a better guide than the first letter. */
export function directionOf(language: string | undefined): 'rtl' | 'auto' {
  try {
    return RIGHT_TO_LEFT.includes(new Intl.Locale(language ?? 'und').maximize().script ?? '') ? 'rtl' : 'auto';
  } catch {
    return 'auto'; // `Intl.Locale` throws for a malformed language tag.
  }
}
