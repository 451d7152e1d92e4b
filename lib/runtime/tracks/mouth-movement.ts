import {
  type AudioClip,
  EPSILON,
  lastAtOrBelow,
  type MouthLevels,
  type SpokenLine,
  VISEME_BLEND_SECONDS,
  type Visemes,
} from '../../core/index.js';

/** One property that a mouth moves: the jaw, or one shape. */
export interface MouthPart {
  /** The part's value, from 0 to 1, during a viseme (a mouth shape). `opening` is how far that viseme opens a jaw. */
  readonly ofViseme: (viseme: string, opening: number) => number;
  /** Whether the part follows the recording's level when there are no visemes. */
  readonly followsLevel: boolean;
}

/** A range of story time in which a mouth moves. */
export interface Utterance {
  readonly at: number;
  /** Infinite for a file that plays to its end. */
  readonly end: number;
  valueAt(storyTime: number, part: MouthPart): number;
}

/** The mouth closes over this many seconds at the ends of a clip, because a trim may cut into a word. */
const CLOSING = 0.03;
/** The pace of ordinary speech, for a line that is mimed. */
const SYLLABLES_PER_SECOND = 4.5;

/** Follows a clip's visemes or, if it has none, the level of its file. */
export function clipUtterance(
  clip: AudioClip & { readonly visemes?: Visemes },
  end: number,
  levels: ReadonlyMap<string, MouthLevels>,
  /** Used until the file's levels are known. */
  untilLoaded?: Utterance,
): Utterance {
  const { src, at, offset, loop, visemes } = clip;
  const lengthFactor = clip.voiceShift?.lengthFactor ?? 1;
  return {
    at,
    end,
    valueAt(storyTime, part) {
      let time = (offset + storyTime - at) / lengthFactor;
      const closing = Math.min(1, (end - storyTime) / CLOSING, offset > 0 ? (storyTime - at) / CLOSING : 1);
      if (visemes) return closing * blendVisemes(visemes, time, part.ofViseme);
      const file = levels.get(src);
      if (!file) return untilLoaded?.valueAt(storyTime, part) ?? 0;
      const loopEnd = loop ? Math.min(loop.to, file.openings.length / file.perSecond) : Infinity;
      if (loop && time >= loopEnd && loop.from < loopEnd)
        time = loop.from + ((time - loop.from) % (loopEnd - loop.from));
      const level = part.followsLevel ? levelAt(file, time) : 0;
      if (!Number.isNaN(level)) return closing * level;
      file.want?.(time);
      return 0;
    },
  };
}

/** Follows a line's clips. A line with no recording is mimed for its length. */
export function lineUtterances(
  { line, clips, whole }: SpokenLine,
  levels: ReadonlyMap<string, MouthLevels>,
): Utterance[] {
  const mimed = mime(line.at, line.text.trim() === '' ? line.at : line.end, whole);
  if (clips.length === 0) return [mimed];
  return clips.map((clip) => {
    // For a clip of unknown length. The line's end is then only a guess, so the clip may go on past it.
    const guess = clip.visemes ? Math.max(line.end, clip.at + (clip.visemes.times.at(-1) ?? 0)) : Infinity;
    const end = clip.length === undefined ? guess : clip.at + clip.length;
    return clipUtterance(clip, Math.min(end, clip.at + (clip.duration ?? Infinity)), levels, mimed);
  });
}

export function keyedUtterance(visemes: Visemes): Utterance {
  return { at: -Infinity, end: Infinity, valueAt: (time, part) => blendVisemes(visemes, time, part.ofViseme) };
}

/** The syllables are spread over the `whole` line, so they do not depend on whether a later choice cuts the line short. */
function mime(at: number, end: number, whole = { from: at, to: end }): Utterance {
  const length = whole.to - whole.from;
  // A line of whole seconds can lie halfway between two counts, and a rounding error in its times must not decide.
  const syllables = Math.max(1, Math.round((length + EPSILON) * SYLLABLES_PER_SECOND));
  return {
    at,
    end,
    valueAt(storyTime, part) {
      if (!part.followsLevel || storyTime >= end) return 0;
      const place = (syllables * (storyTime - whole.from)) / length;
      // Vary the stress of each syllable. Steps of 2.4 radians (the golden angle) give no repeating pattern.
      const stress = 0.65 + 0.25 * Math.cos(2.4 * Math.floor(place));
      return stress * Math.sin(Math.PI * place) ** 2;
    },
  };
}

/**
 * The mean of `valueOf` over the shapes around a time. A very short shape is therefore only partly formed, as in
 * speech.
 */
function blendVisemes(
  { times, names, openings }: Visemes,
  time: number,
  valueOf: (viseme: string, opening: number) => number,
): number {
  const from = time - VISEME_BLEND_SECONDS / 2;
  const to = time + VISEME_BLEND_SECONDS / 2;
  let sum = 0;
  for (let key = Math.max(0, lastAtOrBelow(times, from)); key < times.length && times[key]! < to; key++) {
    const end = key + 1 < times.length ? Math.min(to, times[key + 1]!) : to;
    sum += valueOf(names[key]!, openings[key]!) * (end - Math.max(from, times[key]!));
  }
  return Math.min(1, sum / (to - from));
}

function levelAt({ openings, perSecond }: MouthLevels, time: number): number {
  const index = Math.floor(time * perSecond);
  if (index < 0 || index + 1 >= openings.length) return 0;
  return openings[index]! + (openings[index + 1]! - openings[index]!) * (time * perSecond - index);
}

/** All that one mouth says, as a function of story time. Where utterances overlap, the wider one shows. */
export class Mouth {
  readonly #utterances: readonly Utterance[];
  readonly #starts: Float64Array;
  /**
   * For each index, the latest end of any utterance up to that index. It tells `valueAt` when to stop searching back.
   */
  readonly #latestEnds: Float64Array;

  constructor(utterances: readonly Utterance[]) {
    this.#utterances = [...utterances].sort((a, b) => a.at - b.at);
    this.#starts = Float64Array.from(this.#utterances, (utterance) => utterance.at);
    let latestEnd = -Infinity;
    this.#latestEnds = Float64Array.from(
      this.#utterances,
      (utterance) => (latestEnd = Math.max(latestEnd, utterance.end)),
    );
  }

  valueAt(storyTime: number, part: MouthPart): number {
    let value = 0;
    for (
      let index = lastAtOrBelow(this.#starts, storyTime);
      index >= 0 && storyTime < this.#latestEnds[index]!;
      index--
    ) {
      const utterance = this.#utterances[index]!;
      if (storyTime < utterance.end) value = Math.max(value, utterance.valueAt(storyTime, part));
    }
    return value;
  }
}
