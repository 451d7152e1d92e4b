import type { TimeMap } from '../time/time-map.js';
import type { Compilation } from './compilation.js';
import type { DocumentPath } from './document-error.js';
import type { TrackOf } from './schema.js';

/** One use of an audio file. Lengths are story seconds, or real seconds on a track that plays at normal speed. */
export interface AudioClip {
  /** The file, as the document names it. */
  readonly src: string;
  /** The story time at which it starts; on a real-time track, the running time. */
  readonly at: number;
  /** Undefined to play to the end of the file or, in a loop, of the timeline. */
  readonly duration: number | undefined;
  /** The seconds of the file to skip. */
  readonly offset: number;
  /** The clip's gain plus its track's. */
  readonly gainDb: number;
  /** The length of the fade from silence. */
  readonly fadeIn: number;
  /** The length of the fade to silence. */
  readonly fadeOut: number;
  /** The shape of both fades. */
  readonly fadeCurve: 'linear' | 'equal-power';
  /** The seconds of the file that repeat. */
  readonly loop: { readonly from: number; readonly to: number } | undefined;
  /** The attacks that the document marks, in seconds of the file. */
  readonly attacks: readonly number[];
  /** Whether the attacks that are found in the file count too. */
  readonly findAttacks: boolean;
}

/** The clips of one stem. */
export interface AudioTrack {
  /** The name of the stem. */
  readonly name: string;
  /** A hint for the stretcher. */
  readonly content: 'speech' | 'music' | 'effects' | undefined;
  /** What the dilation does to it. */
  readonly mode: 'stretch' | 'varispeed' | 'trigger' | 'realtime';
  /** Whether the document silences it. */
  readonly mute: boolean;
  /** Whether the document silences the stems that are not solo. */
  readonly solo: boolean;
  /** In authored order. */
  readonly clips: readonly AudioClip[];
}

export function compileAudioTrack(
  track: TrackOf<'audio'>,
  path: DocumentPath,
  compilation: Compilation,
  map: TimeMap,
  lengths: ReadonlyMap<string, number>,
): AudioTrack {
  const mode = track.mode ?? 'stretch';
  const clips = track.clips.map((clip, index): AudioClip => {
    const clipPath = [...path, 'clips', index];
    const at = compilation.seconds(clip.at, clipPath, 'at');
    const duration = compilation.seconds(clip.duration, clipPath, 'duration');
    const offset = compilation.seconds(clip.offset, clipPath, 'offset') ?? 0;

    let loop = clip.loop ? { from: 0, to: Infinity } : undefined;
    if (typeof clip.loop === 'object') {
      const loopPath = [...clipPath, 'loop'];
      loop = {
        from: compilation.seconds(clip.loop.from, loopPath, 'from'),
        to: compilation.seconds(clip.loop.to, loopPath, 'to'),
      };
      if (loop.to <= loop.from)
        compilation.refuse([...loopPath, 'to'], clip.loop.to, 'A loop must end after its "from".');
    }

    const measured = lengths.get(clip.src);
    const length = duration ?? (loop ? 0 : measured === undefined ? undefined : Math.max(0, measured - offset));
    if (length === undefined) {
      const option = 'pass its length in the option "audioLengths" (loadTimeline measures it for you)';
      compilation.reachUnknown([...clipPath, 'src'], clip.src, option);
    } else {
      const start = mode === 'trigger' ? map.runningTime(at) : at;
      compilation.reach(mode === 'trigger' || mode === 'realtime' ? map.storyTime(start + length) : at + length);
    }

    return {
      src: clip.src,
      at,
      duration,
      offset,
      gainDb: (track.gainDb ?? 0) + (clip.gainDb ?? 0),
      fadeIn: compilation.seconds(clip.fadeIn, clipPath, 'fadeIn') ?? 0,
      fadeOut: compilation.seconds(clip.fadeOut, clipPath, 'fadeOut') ?? 0,
      fadeCurve: clip.fadeCurve ?? 'linear',
      loop,
      attacks: clip.attacks?.map((time, mark) => compilation.seconds(time, [...clipPath, 'attacks'], mark)) ?? [],
      findAttacks: clip.findAttacks ?? true,
    };
  });
  const { name = `track ${path[1]!}`, content, mute = false, solo = false } = track;
  return { name, content, mode, mute, solo, clips };
}
