import { arePollyVisemes, type CinematicDocument, LONGEST_SECONDS } from '../../compiler/index.js';
import { exactNumber, FORBIDDEN_STEP } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import type { ImportOptions } from '../import-options.js';
import { baseNameOf, documentOf, trackNameOf } from '../importer.js';
import { quoteShort, quoteList } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';

/** A mouth shape, in seconds of the recording. With no `end`, it holds until the next. */
export interface MouthCue {
  readonly start: number;
  readonly end?: number;
  readonly shape: string;
}

export interface LipSync {
  readonly cues: readonly MouthCue[];
  /** The recording's path on the machine that Rhubarb ran on. */
  readonly soundFile?: string;
}

export const SHAPE = /^[A-HX]$/i;
const AT_REST = 'X';
const DEFAULT_TARGET = 'Face.morphTargetInfluences.jawOpen';
/** Rhubarb counts in hundredths of a second, so a shorter gap is a rounding error from another tool. */
const SHORTEST_GAP = 0.001;

/** Reads seconds from a number, or from text with a point or a comma. Returns undefined if they are out of range. */
export function toSeconds(written: unknown): number | undefined {
  const isNumeral = typeof written === 'string' && /^\s*(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?\s*$/i.test(written);
  const seconds = isNumeral ? Number(written.replace(',', '.')) : written;
  return typeof seconds === 'number' && seconds >= 0 && seconds <= LONGEST_SECONDS ? seconds : undefined;
}

/** Makes a document with one mouth track. */
export function toMouthDocument(
  { cues, soundFile }: LipSync,
  options: ImportOptions,
  remarks: Remarks,
): CinematicDocument {
  const { target = DEFAULT_TARGET } = options;
  if (target === '' || FORBIDDEN_STEP.test(target)) {
    throw new FormatError(
      `${quoteShort(target)} cannot be a target. Set ${remarks.option('target')} to an object and its own property, such as "${DEFAULT_TARGET}".`,
    );
  }
  const keys = keysOf(cues, remarks);
  if (keys.length === 0) remarks.add('There are no mouth shapes in the file.');
  const foreign = [...new Set(keys.map(({ viseme }) => viseme))].filter((shape) => !SHAPE.test(shape));
  if (foreign.length > 0) {
    remarks.add(
      `Shapes that Rhubarb does not have are kept as they are: ${quoteList(foreign)}. Give the track "shapes" for them.`,
    );
  }

  const recording = trackNameOf({ name: soundFile });
  if (soundFile && recording) {
    remarks.add(
      `The shapes are those of the recording ${quoteShort(baseNameOf(soundFile))}, which is not imported with them.`,
    );
  }
  if (options.target === undefined)
    remarks.add(
      `As a track, the shapes move "${DEFAULT_TARGET}". Name another property with ${remarks.option('target')}.`,
    );
  return documentOf({ type: 'mouth', target, keys }, options, recording);
}

/** Turns cues into keys, in order of time. It adds a key that closes the mouth in each gap and after the last cue. */
function keysOf(cues: readonly MouthCue[], remarks: Remarks): { at: number; viseme: string }[] {
  const sorted = [...cues].sort((a, b) => a.start - b.start);
  if (sorted.some((cue, index) => cue !== cues[index])) remarks.add('The shapes are put in order of time.');
  // In Amazon Polly's letters case matters: its "a" is wide open, and Rhubarb's "A" is closed.
  const shapes = cues.map(({ shape }) => shape);
  const keepsCase = !shapes.every((shape) => SHAPE.test(shape)) && arePollyVisemes(shapes);
  return sorted.flatMap(({ start, end, shape }, index) => {
    const key = { at: exactNumber(start), viseme: SHAPE.test(shape) && !keepsCase ? shape.toUpperCase() : shape };
    const next = sorted[index + 1]?.start ?? Infinity;
    if (end === undefined) return key;
    if (end > next + SHORTEST_GAP) remarks.add('A shape that overlaps the next ends where that starts.');
    return end < next - SHORTEST_GAP ? [key, { at: exactNumber(end), viseme: AT_REST }] : key;
  });
}
