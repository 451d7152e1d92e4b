/**
 * How far the jaw is open, from 0 to 1, for each viseme (mouth shape) of each lip-sync tool. The values are estimates
 * from the sounds that each shape stands for.
 */

const tableOf = (openings: Record<string, number>): ReadonlyMap<string, number> => new Map(Object.entries(openings));

const RHUBARB = tableOf({ X: 0, A: 0, B: 0.25, C: 0.6, D: 1, E: 0.5, F: 0.25, G: 0.15, H: 0.45, rest: 0, '': 0 });

/** The Oculus visemes, in lower case. `ih`, `oh` and `ou` are also called `i`, `o` and `u`. */
const OCULUS = tableOf({
  ...{ sil: 0, pp: 0, ff: 0.15, th: 0.25, dd: 0.3, kk: 0.35, ch: 0.25, ss: 0.15, nn: 0.25, rr: 0.3 },
  ...{ aa: 1, e: 0.5, ih: 0.35, oh: 0.7, ou: 0.3, i: 0.35, o: 0.7, u: 0.3 },
});

/** The Azure visemes, indexed by id. Microsoft's SAPI has the same 22. */
const AZURE = [
  0, // silence
  0.7, // æ, ə, ʌ
  1, // ɑ
  0.7, // ɔ
  0.5, // ɛ, ʊ
  0.4, // ɝ
  0.35, // j, i, ɪ
  0.3, // w, u
  0.6, // o
  0.9, // aʊ
  0.65, // ɔɪ
  0.9, // aɪ
  0.4, // h
  0.3, // ɹ
  0.35, // l
  0.15, // s, z
  0.25, // ʃ, tʃ, dʒ, ʒ
  0.25, // θ, ð
  0.15, // f, v
  0.3, // d, t, n
  0.35, // k, g, ŋ
  0, // p, b, m
];

/** Amazon Polly's letters are X-SAMPA: `S` is ʃ, `T` is θ, `B` is β, `J` is ɲ, `@` is ə, `E` is ɛ and `O` is ɔ. */
const POLLY = tableOf({
  ...{ sil: 0, p: 0, B: 0.1, f: 0.15, s: 0.15, S: 0.25, T: 0.25, J: 0.25, t: 0.3, r: 0.3, l: 0.35, k: 0.35 },
  ...{ u: 0.3, i: 0.35, '@': 0.45, e: 0.45, E: 0.5, o: 0.6, O: 0.7, a: 1 },
});

/** What models and engines put before a viseme's name, as in `viseme_aa`, `viseme_id_2` and VRChat's `vrc.v_aa`. */
const PREFIX = /^(viseme[_.-]?(id[_-]?)?|(vrc[._])?v_)/i;
const RHUBARB_LETTER = /^[A-HX]$/i;

/**
 * Whether a list of shapes is Amazon Polly's: it has more letters that only Polly uses than letters that only Rhubarb
 * uses.
 */
export function arePollyVisemes(names: Iterable<string>): boolean {
  let lead = 0;
  for (const name of new Set(names)) {
    if (POLLY.has(name)) lead += RHUBARB.has(name) || name === 'sil' ? 0 : 1;
    else if (RHUBARB_LETTER.test(name)) lead--;
  }
  return lead > 0;
}

/** Maps each shape's name to how far it opens the jaw. Names that no known tool uses are left out. */
export function openingsOf(names: Iterable<string>): Map<string, number> {
  const distinct = new Set(names);
  const isPolly = arePollyVisemes(distinct);
  const openings = new Map<string, number>();
  for (const name of distinct) {
    const opening = (isPolly ? POLLY.get(name) : undefined) ?? RHUBARB.get(name) ?? sharedOpeningOf(name);
    if (opening !== undefined) openings.set(name, opening);
  }
  return openings;
}

/** The jaw opening of an Azure id or an Oculus name. These mean the same whatever else is in the list. */
function sharedOpeningOf(name: string): number | undefined {
  const bare = name.replace(PREFIX, '');
  if (/^\d+$/.test(bare)) return AZURE[Number(bare)];
  // A single lower-case letter is not an Oculus name.
  return /^[a-z]$/.test(name) ? undefined : OCULUS.get(bare.toLowerCase());
}
