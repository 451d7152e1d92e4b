import type { Observable } from 'rxjs';
import type { Tick } from '../sync/follower.js';
import { EPSILON } from '../time/epsilon.js';
import { reasonOf, type Warning } from '../time/warning.js';
import { Poser } from '../timeline/poser.js';
import { checkFinite, checkTimeline, type Timeline } from '../timeline/timeline.js';
import { FrameClock } from './frame-clock.js';
import type { Frame, Outcome, PlayState } from './frame.js';
import { checkOptions, checkSeconds, dilationFault, type DirectorOptions, loopRange } from './options.js';
import { Outbox } from './outbox.js';
import { type CueEvent, Playhead, type StoryRange } from './playhead.js';
import { type Rtpc, Rtpcs } from './rtpcs.js';
import { Run } from './run.js';
import { TimeScale } from './time-scale.js';

/** One refresh for the frame to be drawn, and one for the compositor to show it. */
const DISPLAY_LEAD_REFRESHES = 2;

const NO_AUDIO: Warning = {
  code: 'no-audio',
  message:
    'The timeline has audio, but the director has no audio source, so it plays in silence on frame time. Pass { audio: createMixer() }.',
};

/**
 * Plays a timeline to the audio clock. Call {@link update} once a frame, after the game's own update and before
 * drawing. It never hangs: when there is no sound to follow, it steps by frame time and says why on {@link warning$}.
 */
export class Director {
  /** Runs the picture on plain game time, to tell a sync bug from an asset bug. The audio plays untouched. */
  bypass = false;
  /** The time scale that this director leases while it plays. */
  readonly timeScale: TimeScale;
  /** The result of each update. */
  readonly frame$: Observable<Frame>;
  /** Each cue as it is played through, after the frame is posed. */
  readonly cue$: Observable<CueEvent>;
  /** Faults that the cinematic plays through, each once a play. No stream of a director ever errors. */
  readonly warning$: Observable<Warning>;

  readonly #options: DirectorOptions;
  readonly #playhead: Playhead;
  readonly #poser: Poser;
  readonly #rtpcs: Rtpcs;
  readonly #clock = new FrameClock();
  readonly #warnings = new Outbox<Warning>();
  readonly #frames = new Outbox<Frame>((cause) => this.#warnOfHandler('frame$', cause));
  readonly #cues = new Outbox<CueEvent>((cause, cue) => this.#warnOfHandler(`the cue "${cue.name}"`, cause));
  readonly #warned = new Set<string>();
  readonly #tick: Tick = { nowMs: 0, seconds: 0, displayLead: 0, bypass: false };
  readonly #frame: { -readonly [Key in keyof Frame]: Frame[Key] } = {
    storyTime: 0,
    delta: 0,
    timeScale: 1,
    state: 'idle',
    driver: 'fallback',
    sync: 'locked',
    driftSeconds: undefined,
  };
  #run: Run | undefined;
  #restingState: 'idle' | Outcome = 'idle';
  /** Whether a seek with no play under way has set where the next one starts, and is being shown. */
  #isCued = false;
  #loop: boolean | StoryRange = false;
  #nextDilation: [dilation: number, rampSeconds: number] | undefined;
  #isDisposed = false;

  constructor(
    /** What it plays. */
    readonly timeline: Timeline,
    options: DirectorOptions = {},
  ) {
    checkTimeline(timeline);
    checkOptions(options);
    this.#options = options;
    this.timeScale = options.timeScale ?? new TimeScale();
    this.frame$ = this.#frames.observable;
    this.cue$ = this.#cues.observable;
    this.warning$ = this.#warnings.observable;
    this.#playhead = new Playhead(timeline, (event) => this.#cues.add(event));
    this.#poser = new Poser(timeline, options.bind, this.#warn);
    this.#rtpcs = new Rtpcs(timeline.rtpcs, (index, value) => this.#run?.playback?.setRtpc?.(index, value));
    options.audio?.prepare?.(timeline);
  }

  /** The id of the current play in its audio source, for `getSourcePlayPosition`. */
  get playingId(): number | undefined {
    return this.#run?.playback?.id;
  }

  /** The state now, without waiting for an update. */
  get state(): PlayState {
    return this.#run?.state ?? this.#restingState;
  }

  /** True repeats the whole timeline, and a range repeats that part. Setting it to false lets play run on to the end. */
  get loop(): boolean | StoryRange {
    return this.#loop;
  }

  /** Throws for a range that does not run forwards. */
  set loop(loop: boolean | StoryRange) {
    this.#playhead.setLoop(loopRange(loop, this.timeline.duration));
    this.#loop = loop;
    this.#run?.playback?.setLoop(this.#playhead.loop);
  }

  /**
   * Plays from the start, or from where {@link seek} has just been told. During a play it resumes, and returns that
   * play's promise. The promise never rejects; after {@link dispose} it is `'stopped'` at once.
   */
  play(): Promise<Outcome> {
    if (this.#isDisposed) return Promise.resolve('stopped');
    if (this.#run) {
      this.resume();
      return this.#run.outcome;
    }

    const { timeline, timeScale } = this;
    const options = this.#options;
    const picture = this.#playhead;
    // A seek before play has bound the scene as it was then; names are looked up again now.
    if (this.#isCued) this.#poser.release(options.restore ?? false);
    else picture.seek(0);
    this.#isCued = false;
    timeline.warnings.forEach(this.#warn);
    if (!options.audio && timeline.audio.some((track) => track.clips.length > 0)) this.#warn(NO_AUDIO);

    const run = (this.#run = new Run({ timeline, options, picture, clock: this.#clock, timeScale, warn: this.#warn }));
    if (picture.loop) run.playback?.setLoop(picture.loop);
    if (this.#nextDilation) run.follower.setDilation(...this.#nextDilation);
    this.#nextDilation = undefined;
    this.#rtpcs.resend();
    run.start();
    return run.outcome;
  }

  /** Freezes the picture at once, and the sound as soon as the device allows. */
  pause(): void {
    this.#run?.setPaused('game', true);
  }

  /** Goes on after {@link pause}. */
  resume(): void {
    this.#run?.setPaused('game', false);
  }

  /**
   * Jumps to a story time, clamped to the timeline, and fires no cue on the way. It shows at the next update. With no
   * play under way, the scene keeps that pose until {@link play} goes on from it or {@link stop} lets go.
   */
  seek(seconds: number): void {
    checkFinite(seconds, 'The time to seek to');
    if (this.#isDisposed) return;
    // A handler that seeks ahead must not bring back the other cues of its frame, which are about to be delivered.
    const handled = this.#cues.current;
    this.#playhead.seek(seconds, this.#run !== undefined && handled !== undefined && seconds + EPSILON >= handled.at);
    this.#isCued = !this.#run;
    this.#clock.start();
    this.#run?.follower.seek();
  }

  /** Ends the play on its last pose, firing the state cues that were still ahead. */
  skip(): void {
    if (!this.#run) return;
    this.#playhead.skip();
    this.#pose();
    this.#end('skipped');
  }

  /** Ends the play where it is. The next one starts from the beginning. */
  stop(): void {
    this.#end('stopped');
  }

  /** Stops, and completes the streams. The audio source is left for other directors. */
  dispose(): void {
    this.#isDisposed = true;
    this.stop();
    this.#cues.close();
    this.#frames.close();
    this.#warnings.close();
    this.#rtpcs.close();
  }

  /**
   * Sets the live dilation, a length factor from 0.25 to 16 that multiplies the authored one, until the play ends.
   * `ramp` is in real seconds. Any other value becomes 1, with a warning.
   */
  setDilation(value: number, { ramp = 0 }: { readonly ramp?: number } = {}): void {
    checkSeconds(ramp, 'ramp');
    const fault = dilationFault(value);
    const dilation = fault ? 1 : value;
    if (this.#run) this.#run.follower.setDilation(dilation, ramp);
    else this.#nextDilation = [dilation, ramp];
    if (fault) this.#warnings.add(fault);
    this.#warnings.deliver();
  }

  /** An RTPC that the document declares, or the built-in `dilation`. Any other name throws. */
  rtpc(name: string): Rtpc {
    return this.#rtpcs.get(name);
  }

  /**
   * Plays one frame: polls the sound, moves and poses the picture, sets the time scale, fires the cues, and ends the
   * play if that was its last frame.
   *
   * @param nowMs The frame's timestamp, as `requestAnimationFrame` gives it. It is the only source of frame time.
   */
  update(nowMs: number): Frame {
    const seconds = this.#clock.tick(checkFinite(nowMs, 'The timestamp passed to update()'));
    const frame = this.#frame;
    const playhead = this.#playhead;
    const run = this.#run;
    frame.delta = run ? 0 : seconds * this.timeScale.value;
    frame.sync = 'locked';
    frame.driftSeconds = undefined;

    if (run && !run.isPaused) this.#advance(run, nowMs, seconds);
    frame.driver = this.bypass ? 'bypass' : (run?.follower.driver ?? (this.#options.audio ? 'audio' : 'fallback'));
    if (run ?? this.#isCued) this.#pose();
    const wasAtEnd = playhead.isAtEnd && this.state !== 'paused';
    const dilation = this.timeline.map.dilationAt(playhead.storyTime) * (run?.follower.liveDilation ?? 1);
    if (run ?? this.#isCued) this.#rtpcs.show(playhead.storyTime, dilation);
    if (run) run.lease.value = 1 / dilation;

    this.#cues.deliver();
    // A handler may have paused, sought or started another play.
    if (run && run === this.#run && wasAtEnd && this.#playhead.isAtEnd && !run.isPaused) this.#end('finished');

    frame.state = this.state;
    frame.timeScale = this.timeScale.value;
    this.#frames.add(frame);
    this.#frames.deliver();
    this.#warnings.deliver();
    return frame;
  }

  #advance({ follower, playback }: Run, nowMs: number, seconds: number): void {
    const frame = this.#frame;
    const playhead = this.#playhead;
    const tick = this.#tick;
    tick.nowMs = nowMs;
    tick.seconds = this.#clock.played(seconds);
    tick.displayLead = this.#options.displayLead ?? DISPLAY_LEAD_REFRESHES * this.#clock.refreshInterval;
    tick.bypass = this.bypass;

    const step = follower.step(tick);
    frame.sync = follower.sync;
    frame.driftSeconds = follower.drift;
    if (follower.isLoading && !playhead.isAtEnd) return;
    const { rewound } = playhead;
    frame.delta = playhead.advance(step, follower.liveDilation);
    if (playhead.rewound !== rewound && playback?.wraps === false) follower.seek();
  }

  #pose(): void {
    this.#frame.storyTime = this.#playhead.storyTime;
    this.#poser.pose(this.#playhead.storyTime);
  }

  /** The one teardown, for every exit. The game is back at its own speed before it hears the outcome. */
  #end(outcome: Outcome): void {
    const run = this.#run;
    this.#run = undefined;
    this.#isCued = false;
    this.#poser.release(this.#options.restore ?? false);
    if (run) this.#restingState = outcome;
    this.#rtpcs.rest();
    if (!run) return;
    this.#warned.clear();
    run.close();
    this.#cues.deliver();
    this.#warnings.deliver();
    run.settle(outcome);
  }

  readonly #warn = (warning: Warning): void => {
    if (this.#warned.has(warning.message)) return;
    this.#warned.add(warning.message);
    this.#warnings.add(warning);
  };

  #warnOfHandler(subject: string, cause: unknown): void {
    this.#warn({ code: 'handler-failed', message: `A handler of ${subject} threw: ${reasonOf(cause)}`, cause });
  }
}
