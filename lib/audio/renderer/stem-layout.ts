import { type CompiledStem, isInRealTime, TimeMap, type Transport } from '../../core/index.js';
import { shortestWindow, STEADIEST } from '../dsp/analysis/analysed-signal.js';
import { Spectrogram } from '../dsp/analysis/spectrogram.js';
import { BLOCK_FRAMES, mappedFrame, type Player } from '../dsp/player.js';
import { Stretcher } from '../dsp/stretch/stretcher.js';
import { Varispeed } from '../dsp/varispeed.js';
import { channelCountOf, type Clip, type ClipList } from './clip.js';
import { declickFrames } from './declick.js';
import { StemPositionMap } from './position-map.js';
import { PrefetchPlanner, REACH_SECONDS } from './prefetch/prefetch-planner.js';
import { RealTimePlayer } from './real-time-player.js';
import { LoopedSignal } from './sources/looped-signal.js';
import type { Linkable } from './stretch-links.js';
import { Submix } from './submix.js';
import { TriggerPlayer } from './trigger-player.js';

/** The clips of one track, with the player for the track's mode. */
export class StemLayout implements ClipList {
  readonly player: Player;
  /** False for a stem that plays at normal speed, which continues through a wait. */
  readonly stopsAtWaits: boolean;
  readonly positions: StemPositionMap;
  /** Undefined unless the track has streamed files. */
  prefetch: PrefetchPlanner | undefined;
  /** Undefined unless this track and at least one other are stretched. */
  readonly linkable: Linkable | undefined;

  readonly #mode: CompiledStem['mode'];
  readonly #source: Submix | RealTimePlayer | TriggerPlayer;
  readonly #prefetchPositions: StemPositionMap;

  constructor(
    public clips: readonly Clip[],
    stems: readonly CompiledStem[],
    index: number,
    private readonly transport: Transport,
    map: TimeMap,
    private readonly sampleRate: number,
  ) {
    const mode = (this.#mode = stems[index]!.mode);
    // A real-time stem is laid out in running time, as if there were no dilation.
    const stemMap = mode === 'realtime' ? new TimeMap([{ from: 0, dilation: 1, growth: 0 }]) : map;
    const positions = (this.positions = new StemPositionMap(transport, stemMap, sampleRate, mode === 'realtime'));
    this.#prefetchPositions = new StemPositionMap(transport, stemMap, sampleRate, mode === 'realtime');
    this.stopsAtWaits = !isInRealTime(mode);
    this.#planPrefetch();
    if (isInRealTime(mode)) {
      this.player = this.#source =
        mode === 'trigger'
          ? new TriggerPlayer(clips, positions, declickFrames(sampleRate))
          : new RealTimePlayer(clips, positions);
      this.#catchUp();
      return;
    }

    const mayLink = mode === 'stretch' && clips.length > 0 && stems.filter((stem) => stem.mode === mode).length > 1;
    // The spectrogram of a linkable stem reads ahead of the stretcher, so its submix caches twice as much.
    const submix = (this.#source = new Submix(clips, (mayLink ? 4 : 2) * (shortestWindow(sampleRate) << STEADIEST)));
    const signal = new LoopedSignal(submix, positions.loop);
    const stretcher = mode === 'stretch' && new Stretcher(signal, positions, sampleRate, index * BLOCK_FRAMES);
    this.player = stretcher || new Varispeed(signal, positions);
    if (stretcher && mayLink)
      this.linkable = { stretcher, positions, submix, spectrogram: new Spectrogram(signal, sampleRate) };
  }

  /** Whether `setClips` can take these clips. If not, they need a new layout. */
  fits(clips: readonly Clip[]): boolean {
    if (!this.stopsAtWaits || clips.length === 0) return true;
    return this.clips.length > 0 && channelCountOf(clips) <= this.player.channelCount;
  }

  wouldJump(clips: readonly Clip[], outputFrame: number): boolean {
    if (!(this.#source instanceof Submix)) return this.#source.wouldJump(clips, outputFrame);
    // A longer path changes nothing before its question, so only a clip whose file was late can be in the way.
    const { positions } = this;
    const unrolled = mappedFrame(positions, outputFrame);
    const from = positions.loop.wrap(unrolled);
    const ahead = positions.loop.passEnd(unrolled, unrolled + REACH_SECONDS * this.sampleRate) - unrolled;
    const to = Math.min(from + ahead, positions.stop);
    const known = new Set(this.clips.map(({ index }) => index));
    return clips.some(({ index, start, end }) => !known.has(index) && start < to - 1 && end > from);
  }

  setClips(clips: readonly Clip[]): void {
    this.clips = clips;
    this.#source.setClips(clips);
    this.#planPrefetch();
  }

  /**
   * Call this before the player starts. A wait at a jump or a cut has faded the sound out already, so after that wait
   * the short fade of the jump or the cut would be heard as a tick. Returns whether any other clip is in the middle of
   * its sound. If none is, the stem needs no fade-in, and a starting clip keeps its attack.
   */
  prepareStart(outputFrame: number, isAfterWait: boolean): boolean {
    if (!(this.#source instanceof Submix)) return true;
    const frame = mappedFrame(this.positions, outputFrame);
    const sounding = isAfterWait ? this.clips.filter(({ start, end }) => start < frame - 1 && end > frame + 1) : [];
    const fadeEnd = frame + declickFrames(this.sampleRate) + 2;
    // In a loop, those clips are played again.
    const tails = sounding.filter(({ plan, end }) => plan.trim && end <= fadeEnd && !this.#loopsOver(frame - 2));
    this.#source.leaveOut(tails);
    return !isAfterWait || sounding.length > tails.length;
  }

  /** Changes to the time map of a longer path. */
  setMap(map: TimeMap): void {
    if (this.#mode !== 'realtime') this.positions.map = this.#prefetchPositions.map = map;
  }

  /** Call this when the transport has taken a seek, while the player is stopped. */
  seek(isSkip: boolean): void {
    if (isSkip && this.#source instanceof TriggerPlayer) this.#source.skip();
    if (!isSkip && this.#source instanceof RealTimePlayer) this.#source.reset();
    this.#catchUp();
  }

  /** Moves real-time clips to their places at once, because their pages are requested before the player starts. */
  #catchUp(): void {
    if (!(this.#source instanceof RealTimePlayer)) return;
    this.positions.follow(this.transport.segment);
    this.#source.catchUp();
  }

  /** Whether the segment's loop goes back to a frame of the stem, or further. */
  #loopsOver(frame: number): boolean {
    const { loop } = this.positions;
    return loop.isLooping && loop.wrap(loop.end) <= frame;
  }

  #planPrefetch(): void {
    const streamed = this.clips.filter(({ file }) => file.requests);
    this.prefetch =
      streamed.length > 0 ? new PrefetchPlanner(streamed, this.#prefetchPositions, this.sampleRate) : undefined;
  }
}
