import leven from 'leven';

/** The cost of comparing two names is the product of their lengths, so longer names get no suggestion. */
const LONGEST_NAME = 200;

/** ` Did you mean "Door"?` for the candidate nearest to `name`, or nothing when there is none. */
export function suggest(name: string, candidates: Iterable<string>, onlyIfClose = false): string {
  if (name.length > LONGEST_NAME) return '';
  let best: string | undefined;
  let least = onlyIfClose ? Math.max(2.5, name.length / 3) : Infinity;
  const typed = simplify(name);
  for (const candidate of candidates) {
    if (candidate.length > LONGEST_NAME) continue;
    const other = simplify(candidate);
    // A name that is only cut short ("gain" for "gainDb") counts as closer than its edit distance says.
    const distance = leven(typed, other) / (other.startsWith(typed) ? 3 : 1);
    if (candidate !== '' && distance < least) [best, least] = [candidate, distance];
  }
  return best === undefined ? '' : ` Did you mean "${best}"?`;
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}
