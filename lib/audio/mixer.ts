import { checkTimeline, reasonOf, type Timeline, type Warning } from '../core/index.js';
import { checkAudioOffset, type ClockSource, type Playback, type SpatialScene } from '../runtime/index.js';
import { type AudioHost, hostOf } from './device/audio-host.js';
import { closeContext } from './device/close-context.js';
import { OutputDevice } from './device/output-device.js';
import type { StemControls } from './graph/channel-strip.js';
import { type LimiterOption, limiterSettingOf } from './graph/limiter-option.js';
import { MixGraph } from './graph/mix-graph.js';
import { filesToAnalyse } from './loading/analysis-cache.js';
import { AudioCache } from './loading/audio-cache.js';
import type { LoadOptions } from './loading/load-source.js';
import { preload, type PreloadOptions, whenReady } from './loading/preload.js';
import { DISPOSED, failedPlayback, unavailable } from './playback/failed-playback.js';
import { MixerPlayback } from './playback/mixer-playback.js';
import type { PlaybackPlan } from './playback/playback-plan.js';
import { streamAboveOf, type StreamOptions } from './streaming/stream.js';

/** Settings for {@link createMixer}. All are optional. */
export interface MixerOptions extends LoadOptions, StreamOptions {
  /** The game's context. By default the mixer makes its own, and closes it when disposed. */
  readonly context?: AudioContext;
  /** By default, the mix is kept within full scale with no delay. A look-ahead limiter's 3 ms are counted in the play position. */
  readonly limiter?: LimiterOption;
  /** AudioParams of this context for RTPCs to move, by the names that documents use. */
  readonly audioParams?: Readonly<Record<string, AudioParam>>;
  /** Whether the player's next gesture resumes a context that the browser has stopped. True by default. */
  readonly unlock?: boolean;
  /** Where the file `twopop/worklet.js` is served. Only a page whose policy forbids `blob:` scripts needs it. */
  readonly workletUrl?: string | URL;
}

/** Plays the soundtracks of timelines in an AudioWorklet, and tells directors what is being heard. */
export interface Mixer extends ClockSource {
  /** The context that it plays in. */
  readonly context: AudioContext;
  /** Where the stems are summed, before the limiter. Connect the game's buses here to have them limited too. */
  readonly input: AudioNode;
  /** The master output, connected to the context's destination. Set its gain, or connect it elsewhere. */
  readonly output: GainNode;
  /** The player's choice of panning: true for headphones, false for speakers. Undefined leaves that to the document. */
  hrtf: boolean | undefined;
  /** Where its files come from. @internal */
  readonly loading: LoadOptions;
  /** The files that it has. Undefined with no Web Audio. @internal */
  readonly library: AudioCache | undefined;
  /** A play that has not failed has a plan, for whatever makes sound beside it. @internal */
  open(
    timeline: Timeline,
    runningTime: number,
    warn: (warning: Warning) => void,
    before?: Playback,
  ): Playback & { readonly plan?: PlaybackPlan };
  /** @internal */
  prepare(timeline: Timeline): void;
  /** The controls of the tracks with this name. The reverb zones come back on the stem `reverb`. */
  stem(name: string): StemControls;
  /**
   * Loads all that a timeline needs to start at once, and keeps it until {@link unload}. Resolves to the warnings
   * that a play would give about its files; it rejects only if it is aborted.
   */
  preload(timeline: Timeline, options?: PreloadOptions): Promise<Warning[]>;
  /** Lets go of a timeline's files, except those that a play or another timeline is using. A later play loads them again. */
  unload(timeline: Timeline): void;
  /**
   * Falls silent and lets go of its nodes and samples, and of those that `loadTimeline` decoded. Directors that are
   * playing on it fall back. Timelines stay valid, and another mixer loads their files again.
   */
  dispose(): void;
}

/** The interface that QA and the studio use. Every mixer has these members, and `mixerOf` gives access to them. */
export interface ToolMixer extends Mixer {
  /** The options with which the mixer loads files, so that a tool can load them in the same way. */
  readonly loadOptions: LoadOptions;
  /** The files that the mixer holds. The cache is disposed together with the mixer. Reading it throws without Web Audio. */
  readonly cache: AudioCache;
}

/** All of a mixer that needs Web Audio. */
interface Graph {
  readonly host: AudioHost;
  readonly device: OutputDevice;
  readonly desk: MixGraph;
  readonly library: AudioCache;
}

/** A device that has frozen never renders a processor's last block. */
const LONGEST_CLOSE_MS = 1000;

const NO_WEB_AUDIO = 'this environment has no Web Audio. Outside a browser, use renderAudio.';

/**
 * Makes a mixer, which any number of directors can share. Where there is no Web Audio it is still a valid `audio`
 * option, and they fall back.
 *
 * @example
 * ```ts
 * const mixer = createMixer();
 * const director = new Director(timeline, { audio: mixer });
 * mixer.stem('music').mute = true;
 * ```
 */
export function createMixer(options: MixerOptions = {}): Mixer {
  const graph = createGraph(options);
  const playbacks = new Map<number | undefined, MixerPlayback>();
  let audioOffset = 0;
  let lastId = 0;
  let isDisposed = false;

  const requireGraph = (): Graph => {
    if (!graph) throw new Error(`The mixer has no nodes: ${NO_WEB_AUDIO}`);
    return graph;
  };
  const whyUnusable = (): Warning => unavailable(graph ? DISPOSED : NO_WEB_AUDIO);

  const mixer: ToolMixer = {
    get audioOffset() {
      return audioOffset;
    },
    set audioOffset(seconds) {
      audioOffset = checkAudioOffset(seconds);
    },
    get context() {
      return requireGraph().device.context;
    },
    get input() {
      return requireGraph().desk.master.input;
    },
    get output() {
      return requireGraph().desk.master.output;
    },
    get hrtf() {
      return graph?.desk.hrtf;
    },
    set hrtf(hrtf) {
      if (graph) graph.desk.hrtf = hrtf;
    },
    get cache() {
      return requireGraph().library;
    },
    loadOptions: options,
    loading: options,
    library: graph?.library,
    place: (playingId, spatialScene) => playbacks.get(playingId)?.place(spatialScene as SpatialScene),
    stem: (name) => requireGraph().desk.stem(name),
    getSourcePlayPosition: (playingId, positionOptions) => playbacks.get(playingId)?.position(positionOptions),

    async preload(timeline, preloadOptions = {}) {
      checkTimeline(timeline);
      if (!graph || isDisposed) return [whyUnusable()];
      const worklet = Promise.all([graph.desk.ready(), graph.desk.prepare(timeline)]).then(
        () => [],
        (cause: unknown) => [unavailable(reasonOf(cause), cause)],
      );
      const warnings = await preload(graph.library, timeline, worklet, preloadOptions);
      return graph.library.isDisposed ? [whyUnusable()] : warnings;
    },

    unload(timeline) {
      checkTimeline(timeline);
      graph?.library.unload(timeline);
    },

    prepare(timeline) {
      if (!graph || isDisposed) return;
      const stretched = filesToAnalyse(timeline.audio);
      const loads = [...graph.library.keep(timeline)].map(([src, entry]) =>
        whenReady(timeline, src, entry, stretched.has(src)),
      );
      // The play that needs them reports any fault.
      void Promise.allSettled([graph.desk.ready(), graph.desk.prepare(timeline), ...loads]);
    },

    open(timeline, runningTime, warn, before) {
      const id = ++lastId;
      if (!graph || isDisposed) return failedPlayback(id, whyUnusable());
      graph.library.keep(timeline);
      const hold = graph.library.hold(timeline);
      const space = graph.desk.openSpace(timeline);
      const onClose = (): void => {
        playbacks.delete(id);
        if (space) graph.desk.closeSpace(space);
        hold.release();
      };
      const { audioParams = {} } = options;
      const { files } = hold;
      const settings = { ...graph, id, timeline, runningTime, mixer, space, files, audioParams, warn, onClose };
      const playback = new MixerPlayback(settings, playbacks.get(before?.id));
      playbacks.set(id, playback);
      return playback;
    },

    dispose() {
      if (isDisposed || !graph) return;
      isDisposed = true;
      for (const playback of playbacks.values()) playback.close();
      graph.library.dispose();
      graph.device.dispose();
      const idle = graph.desk.dispose();
      if (!options.context) void closeWhen(graph.device.context, idle);
    },
  };
  return mixer;
}

function createGraph(options: MixerOptions): Graph | undefined {
  const limiter = limiterSettingOf(options.limiter);
  streamAboveOf(options);
  const context = options.context ?? (typeof AudioContext === 'undefined' ? undefined : new AudioContext());
  if (!context) return undefined;
  const host = hostOf(context);
  return {
    host,
    device: new OutputDevice(context, host, options.unlock ?? true),
    desk: new MixGraph(context, host, limiter, options.workletUrl),
    library: new AudioCache(options, host.createStreamer(options)),
  };
}

/** Chromium never frees a context that is closed while a processor is still running in it. */
async function closeWhen(context: AudioContext, idle: Promise<void>): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  if (context.state === 'running') {
    await Promise.race([idle, new Promise((resolve) => (timer = setTimeout(resolve, LONGEST_CLOSE_MS)))]);
  }
  clearTimeout(timer);
  await closeContext(context);
}
