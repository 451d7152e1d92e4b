import * as v from 'valibot';
import type { DocumentPath, SpokenClip } from '../../core/index.js';
import { either, fields, gainDb, list, text, time, trim, within } from '../fields.js';
import { lengthReader } from '../times.js';
import type { TrackContext } from '../track-type.js';
import { compileVisemes, visemeKeys } from './visemes.js';

const src = text('Write the path or URL of an audio file.');
const clip = either(
  (input) => typeof input === 'object',
  fields({
    src,
    gap: v.optional(time),
    duration: v.optional(time),
    ...trim,
    gainDb,
    pitchSemitones: v.optional(within(-12, 12, 'Write a change of pitch in semitones, from -12 to 12.')),
    lengthFactor: v.optional(within(0.25, 4, 'Write a length factor from 0.25 to 4; 2 is twice as long.')),
    visemes: v.optional(visemeKeys),
  }),
  src,
);

/** A sentence is the audio of one line: a single clip, or a list of clips that play one after another. */
export const sentenceSchema = either(Array.isArray, list(clip), clip);

export type SentenceDocument = v.InferOutput<typeof sentenceSchema>;
type ClipDocument = Exclude<v.InferOutput<typeof clip>, string>;

export interface Sentence {
  /** Each clip's `at` is counted from the start of the line. */
  readonly clips: readonly SpokenClip[];
  /** The length in seconds, leaving out clips whose length is unknown. */
  readonly length: number;
  /** Whether the length of every clip is known. It is not known for a file that failed to load. */
  readonly isMeasured: boolean;
  /** The last clip, if it has no `duration` and is not in the option `audioLengths`. */
  readonly unmeasured: { readonly src: string; readonly path: DocumentPath } | undefined;
}

/** A change of pitch or length also reads this many seconds before and after the clip. */
const MARGIN_SECONDS = 0.2;

export const HOW_TO_MEASURE = 'pass its length in the option "audioLengths" (loadTimeline measures it for you)';

export function clipsOf(sentence: SentenceDocument | undefined): ClipDocument[] {
  return [sentence ?? []].flat().map((clip) => (typeof clip === 'string' ? { src: clip } : clip));
}

export function compileSentence(
  sentence: SentenceDocument | undefined,
  path: DocumentPath,
  context: TrackContext,
): Sentence {
  const written = clipsOf(sentence);
  let length = 0;
  let isMeasured = written.length > 0;
  let unmeasured: Sentence['unmeasured'];
  const clips = written.map((clip, index): SpokenClip => {
    if (unmeasured) {
      const fix = `The next clip's start depends on this one's length, which is unknown. Give it a "duration", or ${HOW_TO_MEASURE}.`;
      context.refuse(unmeasured.path, unmeasured.src, fix);
    }
    const clipPath = Array.isArray(sentence) ? [...path, index] : path;
    const [gap = 0, offset = 0, duration, fadeIn = 0, fadeOut = 0] = (
      ['gap', 'offset', 'duration', 'fadeIn', 'fadeOut'] as const
    ).map(lengthReader(clip, clipPath, context));
    const { pitchSemitones = 0, lengthFactor = 1 } = clip;
    const measured = context.audioLength(clip.src);
    unmeasured = (duration ?? measured) === undefined ? { src: clip.src, path: clipPath } : undefined;
    const isKnown = duration !== undefined || Boolean(measured);
    isMeasured &&= isKnown;

    const part = { from: Math.max(0, offset - MARGIN_SECONDS), to: offset + (duration ?? Infinity) + MARGIN_SECONDS };
    const at = length + gap;
    length = at + (duration ?? Math.max(0, (measured ?? 0) - offset)) * lengthFactor;
    return {
      src: context.address(clip.src),
      voiceShift: pitchSemitones === 0 && lengthFactor === 1 ? undefined : { pitchSemitones, lengthFactor, ...part },
      at,
      duration: duration === undefined ? undefined : duration * lengthFactor,
      length: isKnown ? length - at : undefined,
      offset: offset * lengthFactor,
      gainDb: clip.gainDb ?? 0,
      fadeIn,
      fadeOut,
      fadeCurve: 'linear',
      loop: undefined,
      attacks: [],
      findAttacks: true,
      visemes:
        clip.visemes &&
        compileVisemes(
          clip.visemes.map(({ at }, key) => context.length(at, [...clipPath, 'visemes', key, 'at'])),
          clip.visemes,
        ),
    };
  });
  return { clips, length, isMeasured, unmeasured };
}
