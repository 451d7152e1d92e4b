import { map, type Observable } from 'rxjs';
import {
  checkFinite,
  checkTimeline,
  EPSILON,
  type Line,
  type Timeline,
  type Wait,
  type Warning,
} from '../../core/index.js';
import type { Playback } from '../clocks/clock-source.js';
import { latestOf, type SavedPosition } from '../saving/corrected-timeline.js';
import type { Snapshot } from '../saving/snapshot-format.js';
import { readSnapshot, refuse, writeSnapshot } from '../saving/snapshot.js';
import { dueCorrection } from './corrections.js';
import type { CueEvent } from './cue-cursor.js';
import { Streams } from './event-streams.js';
import { FrameClock } from './frame-clock.js';
import { Presenter } from './frame-outputs.js';
import { createFrame, type Frame, type Outcome, type PlayState } from './frame.js';
import { dilationFault, rampTo, UNDILATED } from './live-dilation.js';
import { checkOptions, checkSeconds, type DirectorOptions, loopRange } from './options.js';
import { Playhead, type StoryRange } from './playhead.js';
import { Playthrough } from './playthrough.js';
import { type Rtpc, Rtpcs } from './rtpcs.js';
import { TimeScale } from './time-scale.js';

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
  /** The lines on screen, in the order in which they started: on subscription, then at each change. */
  readonly subtitles$: Observable<readonly Line[]>;
  /** The wait that the story is at or in, or undefined: on subscription, then at each change. */
  readonly wait$: Observable<Wait | undefined>;
  /** Each play as it starts, before its sound has been told anything. @internal */
  readonly play$: Observable<Playback | undefined>;
  /** Faults that the cinematic plays through, each once a play. With no subscriber, they go to the console. */
  readonly warning$: Observable<Warning>;
  /** {@link activeWarnings}: on subscription, then at each change. */
  readonly activeWarnings$: Observable<readonly Warning[]>;
  /** The warnings of `warning$`, for tools. Subscribing here does not keep them from the console. @internal */
  readonly warningTap$: Observable<Warning>;
  /** An export puts a clock of its own in these for one play. @internal */
  options: DirectorOptions;
  /** Whether a play pauses at its end instead of finishing, so that an editor can go back. @internal */
  pausesAtEnd = false;

  readonly #playhead: Playhead;
  readonly #presenter: Presenter;
  readonly #rtpcs: Rtpcs;
  readonly #clock = new FrameClock();
  readonly #streams = new Streams();
  readonly #frame = createFrame();
  #run: Playthrough | undefined;
  #restingState: 'idle' | Outcome = 'idle';
  /** Whether a seek with no play under way has set where the next one starts, and is being shown. */
  #isCued = false;
  #loop: boolean | StoryRange = false;
  /** The live dilation that the next play starts with. */
  #nextDilation = UNDILATED;
  #isDisposed = false;

  constructor(
    /** What it plays. */
    readonly timeline: Timeline,
    options: DirectorOptions = {},
  ) {
    checkTimeline(timeline);
    checkOptions(options);
    this.timeline = timeline = latestOf(timeline);
    this.options = options;
    this.timeScale = options.timeScale ?? new TimeScale();
    const { frames, cues, subtitles, wait, plays, warnings, active } = this.#streams;
    this.frame$ = frames.observable;
    this.cue$ = cues.observable;
    this.subtitles$ = subtitles.observable;
    this.wait$ = wait.observable;
    this.play$ = plays.observable.pipe(map(([playback]) => playback));
    this.warning$ = warnings.observable;
    this.activeWarnings$ = active.list.observable;
    this.warningTap$ = warnings.tap;
    this.#playhead = new Playhead(timeline, (event) => cues.add(event));
    this.#rtpcs = new Rtpcs(timeline.rtpcs, (index, value) => this.#run?.playback?.setRtpc?.(index, value));
    this.#presenter = new Presenter(this, this.#playhead, this.#rtpcs, this.#streams);
    options.audio?.prepare?.(timeline);
  }

  /** The id of the current play in its audio source, for `getSourcePlayPosition`. */
  get playingId(): number | undefined {
    return this.#run?.playback?.id;
  }

  /** @internal */
  get playback(): Playback | undefined {
    return this.#run?.playback;
  }

  /** For twopop/qa and twopop/studio. `cue` is the one whose handlers are running. @internal */
  get workings(): Readonly<{ run?: Playthrough; clock: FrameClock; playhead: Playhead; cue?: CueEvent }> {
    return { run: this.#run, clock: this.#clock, playhead: this.#playhead, cue: this.#streams.cues.current };
  }

  /** The state now, without waiting for an update. */
  get state(): PlayState {
    return this.#run?.state ?? this.#restingState;
  }

  /** The warnings that were still true at the last update, such as why there is no sound. The end of a play empties it. */
  get activeWarnings(): readonly Warning[] {
    return this.#streams.active.list.value;
  }

  /** True repeats the whole timeline, and a range repeats that part. Setting it to false lets play run on to the end. */
  get loop(): boolean | StoryRange {
    return this.#loop;
  }

  /** Throws for a range that does not run forwards. */
  set loop(loop: boolean | StoryRange) {
    this.#playhead.setLoop(loopRange(loop, this.timeline.duration));
    this.#loop = loop;
    this.#run?.steer(false);
  }

  /**
   * Plays from the start, or from where {@link seek} or {@link restore} has just put it. During a play it resumes, and
   * returns that play's promise. The promise never rejects; after {@link dispose} it is `'stopped'` at once.
   */
  play(): Promise<Outcome> {
    if (this.#isDisposed) return Promise.resolve('stopped');
    if (this.#run) {
      this.resume();
      return this.#run.outcome;
    }

    this.#retime();
    const { timeline, timeScale, options } = this;
    const picture = this.#playhead;
    const streams = this.#streams;
    // A seek before play has bound the scene as it was then; names are looked up again now.
    if (this.#isCued) this.#presenter.release();
    else picture.seek(0);
    this.#isCued = false;

    const run = (this.#run = new Playthrough({ timeline, options, picture, clock: this.#clock, timeScale, streams }));
    streams.plays.add([run.playback]);
    streams.plays.deliver();
    if (this.#nextDilation !== UNDILATED) run.dilate(this.#nextDilation);
    this.#nextDilation = UNDILATED;
    this.#rtpcs.resend();
    this.#presenter.startPlay();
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
    this.#retime();
    // A handler that seeks ahead must not bring back the other cues of its frame, which are about to be delivered.
    const handled = this.#streams.cues.current;
    this.#playhead.seek(seconds, this.#run !== undefined && handled !== undefined && seconds + EPSILON >= handled.at);
    this.#showJump();
  }

  /**
   * Lets the story go on from the wait that it is at; a range plays to its end first. With a name, it releases only
   * that wait, and may do so before the story gets there. A name that no wait has throws.
   */
  release(wait?: string): void {
    const playhead = this.#playhead;
    // As a listener, it is given an event.
    const name = typeof wait === 'string' ? wait : undefined;
    if (name !== undefined) playhead.waits.check(name);
    // A key press must not free a wait that the player has yet to be shown.
    else if (!playhead.wait || playhead.wait !== this.#streams.wait.value) return;
    playhead.release(name, this.#run !== undefined);
    this.#run?.steer(false);
    this.#showWait();
  }

  /** All that is needed to go on from here in another page, as plain JSON. It can be called from a cue's handler. */
  save(): Snapshot {
    const follower = this.#run?.follower;
    const isAtStart = !follower && !this.#isCued && ['idle', 'stopped'].includes(this.#restingState);
    const playhead = isAtStart ? new Playhead(this.timeline, () => undefined) : this.#playhead;
    return writeSnapshot(
      {
        ...playhead.save(isAtStart ? [] : this.#streams.cues.undelivered),
        loop: this.#loop,
        dilation: follower ? { value: follower.liveDilation, ...follower.liveRamp } : this.#nextDilation,
        rtpcs: this.#rtpcs.overrides,
      },
      this.timeline,
    );
  }

  /**
   * Jumps to where a snapshot was saved, as {@link seek} does, with the same cues and waits ahead. The timeline may
   * be in another language, or have other takes: the place is then the same share of the way through the same line.
   *
   * @throws {@link SnapshotError} if it is damaged, or was saved in another cinematic.
   */
  restore(snapshot: Snapshot): void {
    this.#retime();
    const saved = readSnapshot(snapshot, this.timeline);
    if (this.#isDisposed) return;
    try {
      this.loop = saved.loop;
    } catch {
      refuse('Its loop lies outside this timeline. Play this one from the start.');
    }
    this.#playhead.restore(saved, this.#streams.cues.undelivered);
    if (this.#run) this.#run.dilate(saved.dilation);
    else this.#nextDilation = saved.dilation;
    this.#showJump();
    this.#rtpcs.overrides = saved.rtpcs;
  }

  /** Ends the play on its last pose, firing the state cues that were still ahead. */
  skip(): void {
    if (!this.#run) return;
    this.#playhead.skip();
    this.#frame.storyTime = this.#playhead.storyTime;
    this.#presenter.pose();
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
    this.#streams.close();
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
    else this.#nextDilation = rampTo(this.#nextDilation, dilation, ramp);
    if (fault) this.#streams.warnings.add(fault);
    this.#streams.warnings.deliver();
  }

  /** An RTPC that the document declares, or the built-in `dilation`. Any other name throws. */
  rtpc(name: string): Rtpc {
    return this.#rtpcs.get(name);
  }

  /**
   * Changes to another edition of the timeline, and plays on from the same story time. The sound is left alone if the two
   * sound alike. `warn` hears of the targets that are not found.
   *
   * @internal
   */
  revise(timeline: Timeline, soundsAlike: boolean, warn: (warning: Warning) => void, place?: SavedPosition): void {
    const { plays } = this.#streams;
    Object.assign(this, { timeline });
    this.#presenter.revise(soundsAlike, warn);
    this.#playhead.revise(timeline, soundsAlike);
    if (place) this.#playhead.restore(place, []);
    this.#rtpcs.declare(timeline.rtpcs);
    if (!soundsAlike)
      this.#run?.revise(timeline, place !== undefined, () => {
        plays.add([this.playback]);
        plays.deliver();
        this.#rtpcs.resend();
      });
    if (this.#run ?? this.#isCued) this.#presenter.pose();
  }

  /** @internal */
  warn(warning: Warning): void {
    this.#streams.warn(warning);
    if (this.#run) this.#streams.active.add('play', warning);
  }

  /**
   * Plays one frame: polls the sound, moves and poses the picture, sets the time scale, fires the cues, and ends the
   * play if that was its last frame.
   *
   * @param nowMs The frame's timestamp, as `requestAnimationFrame` gives it. It is the only source of frame time.
   */
  update(nowMs: number): Frame {
    this.#clock.tick(checkFinite(nowMs, 'The timestamp passed to update()'));
    this.#retime();
    const frame = this.#frame;
    const playhead = this.#playhead;
    const run = this.#run;
    const wasWaiting = run?.state === 'waiting';
    frame.delta = 0;
    frame.sync = 'locked';
    frame.driftSeconds = undefined;
    this.#presenter.startFrame();
    run?.cancelReminder();

    if (run && !run.isPaused) run.advance(frame, nowMs, this.bypass);
    if (!run || wasWaiting) frame.delta = this.#clock.seconds * this.timeScale.value;
    frame.driver = this.bypass ? 'bypass' : (run?.follower.driver ?? (this.options.audio ? 'audio' : 'fallback'));
    const wasAtEnd = playhead.isAtEnd && this.state !== 'paused';
    if (run ?? this.#isCued) {
      frame.storyTime = playhead.storyTime;
      this.#presenter.show(run);
    }

    this.#streams.cues.deliver();
    this.#showWait();
    // A handler may have paused, sought or started another play.
    if (run && run === this.#run && wasAtEnd && this.#playhead.isAtEnd && !run.isPaused) {
      if (this.pausesAtEnd) this.pause();
      else this.#end('finished');
    }

    this.#run?.reviewWarnings(this.timeline);
    this.#streams.active.publish();
    frame.state = this.state;
    frame.timeScale = this.timeScale.value;
    this.#streams.frames.add(frame);
    this.#streams.frames.deliver();
    this.#streams.warnings.deliver();
    return frame;
  }

  /** Changes to a corrected timeline if one is due, but not between the cues of a frame. */
  #retime(): void {
    if (this.#streams.cues.current) return;
    const correction = dueCorrection(this.timeline, this.#playhead, this.#run);
    if (!correction) return;
    this.revise(correction.timeline, false, this.#streams.warnOfScene, correction.place);
    if (this.#loop === true) this.loop = true;
  }

  #showJump(): void {
    this.#isCued = !this.#run;
    this.#clock.start();
    this.#run?.steer(true);
  }

  #showWait(): void {
    if (this.state !== 'loading') this.#streams.wait.set(this.#run && this.#playhead.wait);
  }

  /** The one teardown, for every exit. The game is back at its own speed before it hears the outcome. */
  #end(outcome: Outcome): void {
    const run = this.#run;
    this.#run = undefined;
    const wasShown = run !== undefined || this.#isCued;
    if (this.#isCued) this.#nextDilation = UNDILATED;
    this.#isCued = false;
    if (run && (outcome === 'finished' || run.outcome.isAwaited)) this.#presenter.keepLastShot(outcome);
    this.#presenter.release();
    if (run) this.#restingState = outcome;
    this.#rtpcs.show(undefined);
    if (wasShown) this.#streams.forgetWarnings();
    if (run) this.#playhead.waits.spend(Infinity);
    run?.close();
    this.#streams.rest();
    if (!run) return;
    this.#streams.cues.deliver();
    this.#streams.warnings.deliver();
    run.settle(outcome);
  }
}
