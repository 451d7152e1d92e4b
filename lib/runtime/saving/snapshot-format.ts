import { type DocumentPath, isRecord, MAX_DILATION, MIN_DILATION } from '../../core/index.js';
import type { RelativePosition } from './relative-position.js';

export const SNAPSHOT_VERSION = 1;

/** A count and a hash of some names. Only `save()` makes one, so TypeScript refuses a snapshot that is written by hand. */
export type Digest = string & Record<'isFromSave', true>;

/** The way that a play has taken through a timeline's branches. */
export interface SavedPath {
  /** The names of the choices, in order. This includes those that were given in advance and are still ahead. */
  readonly choices: readonly string[];
  /** The indices of the `choices` that were given in advance. */
  readonly inAdvance: readonly number[];
  /** The index of each jump or question that the play has passed, and then that of the next one, or null for the end. */
  readonly forks: readonly (number | null)[];
  /** The names of the waits beyond that next one which the game has released early. */
  readonly released: readonly string[];
}

/** A saved play: a few hundred bytes of plain JSON. Store it whole. Only `version` and `storyTime` are meant for reading. */
export interface Snapshot {
  /** The version of the format. Later releases read it too. */
  readonly version: number;
  /** Where the play was saved. */
  readonly storyTime: number;
  /** The name of the document. */
  readonly name: string | null;
  /** A count and a hash of the names of the cues, the lines and the waits, to recognise the document by. */
  readonly outline: Readonly<Record<'cues' | 'lines' | 'waits', Digest>>;
  /** The length of the timeline. */
  readonly duration: number;
  /** The position relative to the lines, waits and markers around it. */
  readonly between: RelativePosition['between'];
  /** The cues that have fired, as half-open ranges of their indices in the document. */
  readonly passedCues: readonly (readonly [number, number])[];
  /** The indices of the cues that were passed but not yet delivered. */
  readonly owedCues: readonly number[];
  /** The waits that are released, as half-open ranges of their indices in order of name. */
  readonly passedWaits: readonly (readonly [number, number])[];
  /** The director's `loop`. */
  readonly loop: boolean | Readonly<Record<'from' | 'to', RelativePosition>>;
  /** The live dilation, its target, and the seconds that are left of its ramp. */
  readonly dilation: Readonly<Record<'value' | 'target' | 'ramp', number>>;
  /** The RTPCs that the game has set. */
  readonly rtpcs: readonly (readonly [string, number])[];
  /** For a timeline with branches. `passedCues` and `passedWaits` then list only what follows the last jump or choice. */
  readonly path?: SavedPath | undefined;
  /** Each choice that the game has hidden, and the wait that it is hidden in, or null for all waits. */
  readonly hiddenChoices?: readonly (readonly [choice: string, wait: string | null])[] | undefined;
  /** For a play at a wait with a timeout: the real seconds that have passed there. */
  readonly secondsWaited?: number | undefined;
}

/** Gives the path to the first wrong part of a value, or undefined. The runtime ships with no schema library. */
type Check = (value: unknown) => DocumentPath | undefined;

function is(test: (value: unknown) => boolean): Check {
  return (value) => (test(value) ? undefined : []);
}

function within(least: number, most = Number.MAX_VALUE): Check {
  return is((value) => typeof value === 'number' && value >= least && value <= most);
}

/** Checks an object's fields or, if `checks` is a list, a tuple's items. */
function shape(checks: Readonly<Record<string, Check>> | readonly Check[]): Check {
  const isTuple = Array.isArray(checks);
  return (value) => {
    if (isTuple ? !Array.isArray(value) : !isRecord(value)) return [];
    for (const [key, check] of Object.entries<Check>(checks)) {
      const path = check((value as Record<string, unknown>)[key]);
      if (path) return [isTuple ? Number(key) : key, ...path];
    }
    return undefined;
  };
}

function optional(check: Check): Check {
  return (value) => (value === undefined ? undefined : check(value));
}

function orNull(check: Check): Check {
  return (value) => (value === null ? undefined : check(value));
}

function listOf(check: Check): Check {
  return (value) => (Array.isArray(value) ? shape(Array.from(value, () => check))(value) : []);
}

/** The path to the first damaged part of a snapshot, or undefined if it is whole. */
export function findDamage(snapshot: unknown): DocumentPath | undefined {
  const text = is((value) => typeof value === 'string');
  const seconds = within(0);
  const index = is((value) => Number.isInteger(value) && !seconds(value));
  const dilation = within(MIN_DILATION, MAX_DILATION);
  const edge = shape([text, seconds]);
  const between = listOf(shape([edge, edge]));
  const position = shape({ time: seconds, between });
  const ranges = listOf(shape([index, index]));
  return shape({
    version: is((value) => value === SNAPSHOT_VERSION),
    name: orNull(text),
    outline: shape({ cues: text, lines: text, waits: text }),
    duration: seconds,
    storyTime: seconds,
    between,
    passedCues: ranges,
    owedCues: listOf(index),
    passedWaits: ranges,
    loop: is((value) => typeof value === 'boolean' || !shape({ from: position, to: position })(value)),
    dilation: shape({ value: dilation, target: dilation, ramp: seconds }),
    rtpcs: listOf(shape([text, within(-Number.MAX_VALUE)])),
    path: optional(
      shape({ choices: listOf(text), inAdvance: listOf(index), forks: listOf(orNull(index)), released: listOf(text) }),
    ),
    hiddenChoices: optional(listOf(shape([text, orNull(text)]))),
    secondsWaited: optional(seconds),
  })(snapshot);
}
