import { checkTimeline, reasonOf, suggest, type Timeline, type Warning } from '../core/index.js';
import { checkAudioOffset, type ClockSource, type PlaybackInfo, type SpatialScene } from '../runtime/index.js';
import { hostOf } from './device/audio-host.js';
import { closeContext } from './device/close-context.js';
import { OutputDevice } from './device/output-device.js';
import type { StemControls } from './graph/channel-strip.js';
import { type LimiterOption, limiterSettingOf } from './dsp/limiter/limiter.js';
import { MixGraph } from './graph/mix-graph.js';
import { filesToAnalyse } from './loading/analysis-cache.js';
import { AudioCache } from './loading/audio-cache.js';
import type { CachedFile } from './loading/cached-file.js';
import { needsOf } from './loading/file-needs.js';
import { LoadQueue } from './loading/load-queue.js';
import type { LoadOptions } from './loading/load-source.js';
import { preload, type PreloadOptions, whenReady } from './loading/preload.js';
import { type CarriedSound, CarriedSounds } from './playback/carried-sounds.js';
import { DISPOSED, failedPlayback, unavailable } from './playback/failed-playback.js';
import { MixerPlayback } from './playback/mixer-playback.js';
import type { PlaybackPlan } from './playback/playback-plan.js';
import { streamAboveOf, type StreamOptions } from './streaming/stream.js';

/** Settings for {@link createMixer}. All are optional. */
export interface MixerOptions extends LoadOptions, StreamOptions {
  /** The game's context. By default the mixer makes its own, and closes it when disposed. */
  readonly context?: AudioContext;
  /**
   * By default, the mix is kept within full scale with no delay. A look-ahead limiter delays the sound by 3 ms, and the
   * play position allows for that.
   */
  readonly limiter?: LimiterOption;
  /** AudioParams of this context that RTPCs may move, by the names that documents use. */
  readonly audioParams?: Readonly<Record<string, AudioParam>>;
  /** Whether the player's next gesture resumes a context that the browser has stopped. True by default. */
  readonly unlock?: boolean;
  /** Where the file `twopop/worklet.js` is served. Only a page whose policy forbids `blob:` scripts needs it. */
  readonly workletUrl?: string | URL;
}

/** Plays the soundtracks of timelines in an AudioWorklet, and tells directors what is being heard. */
export interface Mixer extends ClockSource {
  /** The context that the mixer plays in. */
  readonly context: AudioContext;
  /** Where the stems are summed, before the limiter. Connect the game's buses here to have them limited too. */
  readonly input: AudioNode;
  /** The master output, connected to the context's destination. Set its gain, or connect it elsewhere. */
  readonly output: GainNode;
  /** The player's choice of panning: true for headphones, false for speakers. With undefined, the document decides. */
  hrtf: boolean | undefined;
  /**
   * The sounds of `carryOn` tracks that have outlived their cinematics, by the name of the track. A sound is listed from
   * the moment that its play finishes or is skipped, and until it is over.
   */
  readonly carriedSounds: ReadonlyMap<string, CarriedSound>;
  /** The controls of the tracks with this name. The output of the reverb zones is the stem `reverb`. */
  stem(name: string): StemControls;
  /**
   * Loads all that a timeline needs in order to start at once, and keeps it until {@link unload}. Resolves to the
   * warnings that a play would give about the files. A file that fails does not make it reject, but an abort does.
   */
  preload(timeline: Timeline, options?: PreloadOptions): Promise<Warning[]>;
  /** Frees a timeline's files, except those that a play or another timeline is using. A later play loads them again. */
  unload(timeline: Timeline): void;
  /**
   * Stops all sound, and frees the mixer's nodes and samples, including the samples that `loadTimeline` decoded.
   * Directors that are playing on it continue on frame time. Timelines stay valid, and another mixer loads their files
   * again.
   */
  dispose(): void;
}

/** The interface that tools and the Tone.js adapter use. Every mixer has these members, and `mixerOf` gives access to them. */
export interface ToolMixer extends Mixer {
  /** The options with which the mixer loads files, so that a tool can load them in the same way. */
  readonly loadOptions: LoadOptions;
  /** The files that the mixer holds. The cache is disposed together with the mixer. */
  readonly cache: AudioCache;
  /** What a play will do next, for scheduling other sound with it. Undefined if the play has no working mixer. */
  planOf(playback: PlaybackInfo | undefined): PlaybackPlan | undefined;
}

const NO_WEB_AUDIO = 'this environment has no Web Audio. Outside a browser, use renderAudio.';

/**
 * Creates a mixer, which any number of directors can share. Without Web Audio the mixer is still a valid `audio`
 * option, and its directors run on frame time.
 *
 * @example
 * ```ts
 * const mixer = createMixer();
 * const director = new Director(timeline, { audio: mixer });
 * mixer.stem('music').mute = true;
 * ```
 */
export function createMixer(options: MixerOptions = {}): Mixer {
  const parts = createParts(options);
  const playbacks = new Map<number | undefined, MixerPlayback>();
  const carried = new CarriedSounds();
  // A counter would not do, because two copies of this package may share one audio thread.
  const mixerKey = String(Math.random());
  let audioOffset = 0;
  let lastId = 0;

  const requireParts = (): NonNullable<typeof parts> => {
    if (!parts) throw new Error(`The mixer has no nodes: ${NO_WEB_AUDIO}`);
    return parts;
  };
  const isDisposed = (): boolean => parts?.cache.isDisposed === true;
  const whyUnusable = (): Warning => unavailable(parts ? DISPOSED : NO_WEB_AUDIO);

  const mixer: ToolMixer = {
    get audioOffset() {
      return audioOffset;
    },
    set audioOffset(seconds) {
      audioOffset = checkAudioOffset(seconds);
    },
    get context() {
      return requireParts().device.context;
    },
    get input() {
      return requireParts().graph.master.input;
    },
    get output() {
      return requireParts().graph.master.output;
    },
    get hrtf() {
      return parts?.graph.hrtf;
    },
    set hrtf(hrtf) {
      if (parts) parts.graph.hrtf = hrtf;
      for (const { settings } of playbacks.values()) settings.space?.setHrtf(hrtf);
    },
    get cache() {
      return requireParts().cache;
    },
    carriedSounds: carried.handles,
    loadOptions: options,
    planOf: (playback) => (playback instanceof MixerPlayback ? playback.plan : undefined),
    place: (playingId, scene) => playbacks.get(playingId)?.settings.space?.place(scene as SpatialScene),
    stem: (name) => requireParts().graph.stem(name),
    getSourcePlayPosition: (playingId, positionOptions) => playbacks.get(playingId)?.position(positionOptions),

    async preload(timeline, preloadOptions = {}) {
      checkTimeline(timeline);
      if (!parts || isDisposed()) return [whyUnusable()];
      const graphWarnings = parts.graph.prepare(timeline).then(
        () => [],
        (cause: unknown) => [unavailable(reasonOf(cause), cause)],
      );
      const warnings = await preload(parts.cache, timeline, graphWarnings, preloadOptions);
      return isDisposed() ? [whyUnusable()] : warnings;
    },

    unload(timeline) {
      checkTimeline(timeline);
      parts?.cache.unload(timeline);
    },

    prepare(timeline: Timeline) {
      if (!parts || isDisposed()) return;
      const stretched = filesToAnalyse(timeline.audio);
      const needs = needsOf(timeline);
      // Failures are reported by the play that needs the result.
      const start = (src: string, file: CachedFile): void =>
        void Promise.allSettled([whenReady(timeline, src, file, stretched.has(src))]);
      // This queue ends when a play replaces the hold.
      new LoadQueue(parts.cache.keep(timeline), () => needs, start).update();
      void Promise.allSettled([parts.graph.prepare(timeline)]);
    },

    open(timeline, runningTime, warn, before) {
      const id = ++lastId;
      if (!parts || isDisposed()) return failedPlayback(id, whyUnusable());
      parts.cache.keep(timeline);
      const hold = parts.cache.reserve(timeline);
      const space = parts.graph.openSpace(timeline);
      const onClose = (): void => {
        playbacks.delete(id);
        space?.releaseListener();
      };
      const onSilent = (): void => {
        space?.close();
        hold.release();
      };
      const params = findParams(timeline, options.audioParams ?? {}, warn);
      const shared = { ...parts, mixer, carried, keys: { mixer: mixerKey, play: `${mixerKey}/${id}` } };
      const settings = {
        ...shared,
        id,
        timeline,
        runningTime,
        space,
        files: hold.files,
        params,
        warn,
        onClose,
        onSilent,
      };
      const playback = new MixerPlayback(settings, playbacks.get(before?.id));
      playbacks.set(id, playback);
      return playback;
    },

    dispose() {
      if (!parts || isDisposed()) return;
      for (const playback of playbacks.values()) playback.close();
      carried.dispose();
      parts.cache.dispose();
      parts.device.dispose();
      const idle = parts.graph.dispose();
      if (!options.context) void closeContext(parts.device.context, idle);
    },
  };
  return mixer;
}

/** Checks the options, and creates the parts of a mixer that need Web Audio. Returns undefined without Web Audio. */
function createParts(options: MixerOptions): { device: OutputDevice; graph: MixGraph; cache: AudioCache } | undefined {
  const limiter = limiterSettingOf(options.limiter);
  streamAboveOf(options);
  const context = options.context ?? (typeof AudioContext === 'undefined' ? undefined : new AudioContext());
  if (!context) return undefined;
  const host = hostOf(context);
  return {
    device: new OutputDevice(context, host, options.unlock ?? true),
    graph: new MixGraph(context, host, limiter, options.workletUrl),
    cache: new AudioCache(options, host.createStreamer(options)),
  };
}

/** The game's AudioParams that a timeline's RTPCs move, by name. */
function findParams(
  { rtpcs }: Timeline,
  audioParams: Readonly<Record<string, AudioParam>>,
  warn: (warning: Warning) => void,
): Map<string, AudioParam> {
  const params = new Map<string, AudioParam>();
  for (const control of rtpcs.flatMap(({ controls }) => controls)) {
    if (!('audioParam' in control)) continue;
    const name = control.audioParam;
    const message = `The control of "${name}" is left out: pass that AudioParam as createMixer({ audioParams }).${suggest(name, Object.keys(audioParams))}`;
    if (Object.hasOwn(audioParams, name)) params.set(name, audioParams[name]!);
    else warn({ code: 'missing-target', message });
  }
  return params;
}
