import type { ClockSource } from '../sync/clock-source.js';
import type { Timeline } from '../timeline/timeline.js';
import { Desk, type StemControls } from './desk.js';
import { Device } from './device.js';
import { DISPOSED, failedPlayback, unavailable } from './failed-playback.js';
import { ceilingOf, type LimiterOption } from './limiter-option.js';
import { type Loaded, type LoadOptions, loadSources } from './load-source.js';
import { MixerPlayback } from './mixer-playback.js';
import { filesToSurvey, surveyOf } from './surveys.js';

/** Settings for {@link createMixer}. All are optional. */
export interface MixerOptions extends LoadOptions {
  /** The game's context. By default the mixer makes its own, and closes it when disposed. */
  readonly context?: AudioContext;
  /** A look-ahead limiter on the sum of the stems. Its 3 ms are counted in the play position. By default, none. */
  readonly limiter?: LimiterOption;
  /** AudioParams of this context for RTPCs to move, by the names that documents use. */
  readonly audioParams?: Readonly<Record<string, AudioParam>>;
  /** Where the file `twopop/worklet.js` is served. Only a page whose policy forbids `blob:` scripts needs it. */
  readonly workletUrl?: string | URL;
}

/** Plays the soundtracks of timelines in an AudioWorklet, and tells directors what is being heard. */
export interface Mixer extends ClockSource<Timeline> {
  /** The context that it plays in. */
  readonly context: AudioContext;
  /** The master output, connected to the context's destination. Set its gain, or connect it elsewhere. */
  readonly output: GainNode;
  /** The controls of the audio tracks with this name. */
  stem(name: string): StemControls;
  /** Falls silent and lets go of its nodes and samples. Directors that are playing on it fall back. */
  dispose(): void;
}

const NO_WEB_AUDIO = 'this environment has no Web Audio. Outside a browser, use renderAudio.';

/**
 * Makes a mixer, which any number of directors can share. Where there is no Web Audio it is still a valid `audio`
 * option, and they fall back.
 *
 * @example
 * ```ts
 * const mixer = createMixer({ limiter: true });
 * const director = new Director(timeline, { audio: mixer });
 * mixer.stem('music').mute = true;
 * ```
 */
export function createMixer(options: MixerOptions = {}): Mixer {
  const ceilingDb = ceilingOf(options.limiter);
  const context = options.context ?? (typeof AudioContext === 'undefined' ? undefined : new AudioContext());
  const graph = context && { device: new Device(context), desk: new Desk(context, ceilingDb, options.workletUrl) };
  const playbacks = new Map<number | undefined, MixerPlayback>();
  let files = new WeakMap<Timeline, Map<string, Promise<Loaded>>>();
  let lastId = 0;
  let isDisposed = false;

  const requireGraph = (): NonNullable<typeof graph> => {
    if (!graph) throw new Error(`The mixer has no nodes: ${NO_WEB_AUDIO}`);
    return graph;
  };
  const load = (timeline: Timeline): Map<string, Promise<Loaded>> => {
    const loading = loadSources(timeline, timeline.audio, options, files.get(timeline));
    files.set(timeline, loading);
    return loading;
  };

  return {
    audioOffset: 0,
    get context() {
      return requireGraph().device.context;
    },
    get output() {
      return requireGraph().desk.output;
    },
    stem: (name) => requireGraph().desk.stem(name),
    getSourcePlayPosition: (playingId, positionOptions) => playbacks.get(playingId)?.position(positionOptions),

    prepare(timeline) {
      if (!graph || isDisposed) return;
      const loading = load(timeline);
      for (const src of filesToSurvey(timeline.audio)) {
        loading
          .get(src)!
          .then((loaded) => ('data' in loaded ? surveyOf(loaded.data) : undefined))
          .catch(() => undefined);
      }
      graph.desk.ready().catch(() => undefined); // the play that needs it tries again, and reports the fault
    },

    open(timeline, runningTime, warn) {
      const id = ++lastId;
      if (!graph || isDisposed) return failedPlayback(id, unavailable(graph ? DISPOSED : NO_WEB_AUDIO));
      const onClose = (): void => {
        playbacks.delete(id);
        if (playbacks.size === 0) graph.device.stopWaking();
      };
      const playback = new MixerPlayback({
        id,
        timeline,
        runningTime,
        ...graph,
        files: load(timeline),
        audioParams: options.audioParams ?? {},
        warn,
        onClose,
      });
      playbacks.set(id, playback);
      return playback;
    },

    dispose() {
      if (isDisposed) return;
      isDisposed = true;
      for (const playback of playbacks.values()) playback.close();
      files = new WeakMap();
      graph?.desk.dispose();
      if (!options.context) context?.close().catch(() => undefined); // already closed
    },
  };
}
