import { quoteList } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';

/** The remarks about parts of a sheet. `names` lists the parts. */
const WORDING = {
  unreadable: (names) => `Left out, because it is not laid out as Theatre.js saves it: ${names}.`,
  unknownType: (names) => `Left out, because only a "BasicKeyframedTrack" can be read: ${names}.`,
  unused: (names) => `Tracks that belong to no prop are left out, as Theatre.js leaves them: ${names}.`,
  empty: (names) => `Sequenced, but with no keyframes to bring over: ${names}.`,
  badName: (names) =>
    `Left out, because a target cannot be empty or very long, or go through "__proto__", "constructor" or "prototype": ${names}. Rename the object or the prop.`,
  sameTarget: (names) => `Several props come to the same target, and only the first is kept: ${names}.`,
  badKeyframe: (names) =>
    `Keyframes with no position, or with a value of an unknown type or of another type than the rest, are left out of ${names}.`,
  badValue: (names) => `Left out, because its value is of no type that Theatre.js has: ${names}.`,
  badHandles: (names) => `Keyframes whose handles are not four numbers are joined by straight lines in ${names}.`,
  unsorted: (names) =>
    `The keyframes of ${names} are out of order. They are brought over as Theatre.js plays them forwards, passing over some.`,
  early: (names) => `What comes before 0 s is left out of ${names}.`,
  late: (names) =>
    `Keyframes lie past the sequence's length in ${names}. They are kept: raise "duration" to play them.`,
  erratic: (names) =>
    `Handles reach so far that Theatre.js may jump about between two keyframes. Keys are added to ${names}, but cannot follow every jump. Pull the handles in.`,
  unfitted: (names) =>
    `No more keys are added, so between their keyframes ${names} may differ from Theatre.js. Split the sheet.`,
  color: (names) =>
    `Colours become [r, g, b] from 0 to 1, with keys added to blend as Theatre.js does, and are written as they are into "r", "g" and "b": ${names}.`,
  alpha: (names) =>
    `Alpha has a track of its own: ${names}. A three.js colour has none, so there make the target the material's "opacity".`,
  asset: (names) => `Of an image or a file, only the id is keyed, and the game has to load it: ${names}.`,
  grouped: (names) =>
    `Objects in a namespace are now called ${names}. bindScene takes "A/B" for an object of that name, or for the B under an A.`,
  dotted: (names) =>
    `A dot or a bracket in a name is a step into a plain object: ${names}. Nest what you bind that way; bindScene finds an object by its whole name.`,
} satisfies Record<string, (names: string) => string>;

/** Makes one remark of each kind, however many props it concerns. */
export class PropRemarks {
  readonly #names = new Map<keyof typeof WORDING, Set<string>>();

  add(kind: keyof typeof WORDING, name: string): void {
    this.#names.set(kind, (this.#names.get(kind) ?? new Set<string>()).add(name));
  }

  report(remarks: Remarks): void {
    for (const [kind, names] of this.#names) remarks.add(WORDING[kind](quoteList([...names])));
  }
}
