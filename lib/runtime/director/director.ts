import type { Observable } from 'rxjs';
import {
  checkFinite,
  checkTimeline,
  type Diagnostic,
  isRecord,
  type Line,
  type StoryRange,
  type Timeline,
  toDiagnostic,
  type Wait,
  type Warning,
  type WarningCode,
} from '../../core/index.js';
import { inAdvance } from '../paths/legs.js';
import { latestOf, positionAfterCorrection, type SavedPosition } from '../saving/corrected-timeline.js';
import type { Snapshot } from '../saving/snapshot-format.js';
import { readSnapshot, refuse, writeSnapshot } from '../saving/snapshot.js';
import type { ControlSettings, DirectorControl } from './control.js';
import type { CueEvent } from './cue-cursor.js';
import { EventStreams } from './event-streams.js';
import { FrameClock } from './frame-clock.js';
import { StoryTimeApplier } from './story-time-applier.js';
import { createFrame, type Frame, type Outcome, type PlayState } from './frame.js';
import { dilationWarning, UNDILATED } from './check-dilation.js';
import type { DirectorCommand, DirectorObserver, DirectorStatus } from './observer.js';
import { checkOptions, checkSeconds, type DirectorOptions, loopRange, type PlayOptions } from './options.js';
import type { Playhead } from './playhead.js';
import { Playthrough } from './playthrough.js';
import { checkChoice, type ChoiceEvent } from './questions.js';
import { type Rtpc, Rtpcs } from './rtpcs.js';
import { StoryFlow } from './story-flow.js';
import { StoryPosition } from './story-position.js';
import { TimeScale } from './time-scale.js';
import { checkRelease } from './wait-cursor.js';

const START: SavedPosition = { storyTime: 0, passedCues: [], owedCues: [], passedWaits: [] };

/**
 * Plays a timeline to the audio clock. Call {@link update} once a frame, after the game's own update and before
 * drawing. It never hangs: when there is no sound to follow, it steps by frame time and says why on {@link warning$}.
 */
export class Director {
  readonly #streams = new EventStreams();
  readonly #clock = new FrameClock();
  readonly #frame = createFrame();
  readonly #position: StoryPosition;
  readonly #playhead: Playhead;
  readonly #flow: StoryFlow;
  readonly #rtpcs: Rtpcs;
  readonly #applier: StoryTimeApplier;
  readonly #controls = new Map<DirectorControl, ControlSettings>();
  readonly #gameOptions: DirectorOptions;
  /** The settings of all the tools that have control, merged. Its `options` include the game's. */
  #settings: ControlSettings & { readonly options: DirectorOptions };
  #play: Playthrough | undefined;
  #stateBetweenPlays: 'idle' | Outcome = 'idle';
  #loop: boolean | StoryRange = false;
  /** The live dilation that the next play starts with. */
  #nextDilation = UNDILATED;
  /** Whether a seek between plays has set where the next play starts. The scene shows that time. */
  #hasStartPosition = false;
  #isDisposed = false;
  #isUpdating = false;

  /** Runs the picture on plain game time, to tell a sync bug from an asset bug. The audio plays untouched. */
  bypass = false;
  /** The time scale that this director leases while it plays. */
  readonly timeScale: TimeScale;
  /** The result of each update. */
  readonly frame$: Observable<Frame> = this.#streams.frames.observable;
  /** Each cue as it is played through, after the frame is posed. */
  readonly cue$: Observable<CueEvent> = this.#streams.cues.observable;
  /** {@link state}: on subscription, then at each change. */
  readonly state$: Observable<PlayState> = this.#streams.state.observable;
  /** {@link subtitles}: on subscription, then at each change. */
  readonly subtitles$: Observable<readonly Line[]> = this.#streams.subtitles.observable;
  /** {@link wait}: on subscription, then at each change. */
  readonly wait$: Observable<Wait | undefined> = this.#streams.wait.observable;
  /** Each choice as it is taken, by {@link choose} or by a timeout. */
  readonly choice$: Observable<ChoiceEvent> = this.#streams.choices.observable;
  /** Each warning, once in a play. A warning does not stop the play. With no subscriber, warnings go to the console. */
  readonly warning$: Observable<Diagnostic<WarningCode>> = this.#streams.warnings.observable;
  /** {@link activeWarnings}: on subscription, then at each change. */
  readonly activeWarnings$: Observable<readonly Diagnostic<WarningCode>[]> = this.#streams.active.list.observable;

  constructor(timeline: Timeline, options: DirectorOptions = {}) {
    checkTimeline(timeline);
    checkOptions(options);
    this.timeScale = options.timeScale ?? new TimeScale();
    this.#gameOptions = options;
    this.#settings = { options };
    this.#position = new StoryPosition(latestOf(timeline), (event) => this.#streams.cues.add(event));
    this.#playhead = this.#position.playhead;
    this.#rtpcs = new Rtpcs(this.timeline.rtpcs, (index, value) => this.#play?.playback?.setRtpc?.(index, value));
    this.#applier = new StoryTimeApplier(this, this.#playhead, this.#rtpcs, this.#streams);
    this.#flow = new StoryFlow(this.#position, this.#applier, this.#streams, () => this.#play);
    options.audio?.prepare?.(this.timeline);
  }

  /** The timeline that it plays. */
  get timeline(): Timeline {
    return this.#position.timeline;
  }

  /** The options that it was made with, and any that a tool has replaced through {@link takeControl}. */
  get options(): DirectorOptions {
    return this.#settings.options;
  }

  /** The id of the current play in its audio source, for `getSourcePlayPosition`. */
  get playingId(): number | undefined {
    return this.#play?.playback?.id;
  }

  /** The state now, without waiting for an update. */
  get state(): PlayState {
    return this.#play?.state ?? this.#stateBetweenPlays;
  }

  /** The story time of the last update, or of a {@link seek} or {@link restore} since then. */
  get storyTime(): number {
    return this.#position.storyTime;
  }

  /** The live dilation now, which {@link setDilation} sets. Between plays, it is the value that the next starts with. */
  get dilation(): number {
    const next = this.#nextDilation;
    return this.#play?.follower.liveDilation ?? (next.ramp > 0 ? next.value : next.target);
  }

  /** The lines on screen, in the order in which they started. */
  get subtitles(): readonly Line[] {
    return this.#streams.subtitles.value;
  }

  /** The wait that the story is at or in, or undefined. */
  get wait(): Wait | undefined {
    return this.#streams.wait.value;
  }

  /** The real seconds until the present {@link wait} times out, or undefined if it has no `timeout`. */
  get timeLeft(): number | undefined {
    return this.wait && this.#flow.questions.secondsLeft;
  }

  /** The names of the choices that have led to the present position, in order. */
  get choices(): string[] {
    return this.#position.choices;
  }

  /** The warnings that were still true at the last update, such as why there is no sound. The end of a play empties it. */
  get activeWarnings(): readonly Diagnostic<WarningCode>[] {
    return this.#streams.active.list.value;
  }

  /** True repeats the whole timeline, and a range repeats that part. Setting it to false lets play run on to the end. */
  get loop(): boolean | StoryRange {
    return this.#loop;
  }

  /** Throws for a range that does not run forwards. */
  set loop(loop: boolean | StoryRange) {
    loopRange(loop, this.timeline.duration);
    this.#command({ name: 'loop', loop }, () => this.#setLoop(loop));
  }

  /**
   * Plays from the start, or from where {@link seek} or {@link restore} has just put it. During a play it resumes, and
   * returns that play's promise. The promise never rejects; after {@link dispose} it is `'stopped'` at once.
   *
   * @throws RangeError if one of the `choices` is not offered where it would be used.
   */
  play(options: PlayOptions = {}): Promise<Outcome> {
    return this.#settings.play?.(options) ?? this.#playOrResume(options);
  }

  /** Freezes the picture at once, and the sound as soon as the device allows. */
  pause(): void {
    this.#command({ name: 'pause' }, () => this.#play?.setPaused('game', true));
  }

  /** Goes on after {@link pause}. */
  resume(): void {
    this.#command({ name: 'resume' }, () => this.#play?.setPaused('game', false));
  }

  /**
   * Jumps to a story time, clamped to the timeline, and fires no cue on the way. The jump shows at the next update.
   * With no play under way, the scene keeps that pose until {@link play} starts from it or {@link stop} releases it.
   * The questions after that time are asked again, and those before it get the choices that lead there.
   */
  seek(seconds: number): void {
    checkFinite(seconds, 'The time to seek to');
    this.#command({ name: 'seek', seconds }, () => {
      if (this.#isDisposed) return;
      this.#applyCorrection();
      this.#position.seek(seconds, this.#play && this.#streams.cues.current);
      this.#followJump();
    });
  }

  /**
   * Lets the story go on from the wait that it is at. A wait that repeats a range plays to the range's end first. With
   * a name, it releases only that wait, even before the story gets there. It throws if no wait has that name. A
   * wait that shows choices is not released, but answered with {@link choose}.
   */
  release(wait?: string): void {
    // A game may use this method as an event listener, and then the argument is an event.
    const name = typeof wait === 'string' ? wait : undefined;
    if (name !== undefined) checkRelease(this.timeline, name);
    this.#command({ name: 'release', wait: name }, () => this.#flow.release(name));
  }

  /**
   * Answers the wait that {@link wait$} has announced, and does nothing if that has no choices or there is none. A wait
   * that repeats a range plays to the range's end first, unless it has a `crossfade`.
   *
   * @throws RangeError if the wait does not offer that choice, or the game has hidden it.
   */
  choose(choice: string): void {
    const { wait } = this;
    if (wait?.choices) checkChoice({ waits: [wait] }, choice, wait.name);
    else checkChoice(this.timeline, choice);
    this.#command({ name: 'choose', choice }, () => this.#flow.choose(choice, false));
  }

  /** Leaves a choice out of {@link wait} until {@link showChoice}, in every wait or only in the one named. */
  hideChoice(choice: string, wait?: string): void {
    checkChoice(this.timeline, choice, wait);
    this.#command({ name: 'hideChoice', choice, wait }, () => this.#flow.setHidden(choice, wait, true));
  }

  /** Undoes {@link hideChoice}. */
  showChoice(choice: string, wait?: string): void {
    checkChoice(this.timeline, choice, wait);
    this.#command({ name: 'showChoice', choice, wait }, () => this.#flow.setHidden(choice, wait, false));
  }

  /**
   * Returns a plain JSON snapshot, from which {@link restore} can go on, even in another page. A cue's handler may call
   * it.
   */
  save(): Snapshot {
    const isAtStart = !this.#hasStartPosition && (this.state === 'idle' || this.state === 'stopped');
    const position = isAtStart ? START : this.#position.save(this.#streams.cues.undelivered);
    const dilation = this.#play?.follower.dilationRamp ?? this.#nextDilation;
    return writeSnapshot(
      { ...position, ...this.#flow.save(), loop: this.#loop, dilation, rtpcs: this.#rtpcs.overrides },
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
    this.#applyCorrection();
    const saved = readSnapshot(snapshot, this.timeline);
    if (this.#isDisposed) return;
    try {
      loopRange(saved.loop, this.timeline.duration);
    } catch {
      refuse('Its loop lies outside this timeline. Play this one from the start.');
    }
    const place =
      this.#position.locate(saved) ?? refuse('Its choices do not fit this document. Play this one from the start.');
    this.#command({ name: 'restore', snapshot }, () => {
      this.#setLoop(saved.loop);
      this.#position.restore(saved, this.#streams.cues.undelivered, place);
      this.#flow.restore(saved);
      if (this.#play) this.#play.follower.dilationRamp = saved.dilation;
      else this.#nextDilation = saved.dilation;
      this.#followJump();
      this.#rtpcs.overrides = saved.rtpcs;
    });
  }

  /**
   * Ends the play on its last pose, firing the state cues that were still ahead. If a wait with choices comes first, the
   * play goes on from that wait instead.
   */
  skip(): void {
    this.#command({ name: 'skip' }, () => {
      if (!this.#play || this.#flow.skipToQuestion()) return;
      const { path } = this.#playhead;
      this.#playhead.skipTo(path.loop ? Math.max(path.loop.firstJump, this.#playhead.pathTime) : Infinity, true);
      this.#frame.storyTime = this.storyTime;
      this.#applier.pose();
      this.#end('skipped');
    });
  }

  /**
   * Skips the rest of the line that is being spoken, firing the state cues on the way. It stops at a wait, and does
   * nothing between lines.
   */
  skipLine(): void {
    this.#command({ name: 'skipLine' }, () => this.#flow.skipLine());
  }

  /** Ends the play where it is. The next one starts from the beginning. */
  stop(): void {
    this.#command({ name: 'stop' }, () => this.#end('stopped'));
  }

  /** Stops, and completes the streams. The audio source is left for other directors. */
  dispose(): void {
    this.#isDisposed = true;
    this.stop();
    this.#streams.close();
    this.#rtpcs.close();
    // If a handler has called this, the observers still get the frame that is under way.
    if (!this.#isUpdating) this.#streams.dismissObservers();
  }

  /**
   * Sets the live dilation, a length factor from 0.25 to 16 that multiplies the authored one, until the play ends.
   * `ramp` is in real seconds. Any other value becomes 1, with a warning.
   */
  setDilation(value: number, { ramp = 0 }: { readonly ramp?: number } = {}): void {
    checkSeconds(ramp, 'ramp');
    this.#command({ name: 'setDilation', value, ramp }, () => {
      const warning = dilationWarning(value);
      const target = warning ? 1 : value;
      if (this.#play) this.#play.follower.setDilation(target, ramp);
      else this.#nextDilation = { value: this.dilation, target, ramp };
      if (warning) this.#streams.warnings.add(toDiagnostic(warning));
      this.#streams.warnings.deliver();
    });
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
    checkFinite(nowMs, 'The timestamp passed to update()');
    const frame = this.#frame;
    const playhead = this.#playhead;
    const streams = this.#streams;
    frame.delta = 0;
    if (this.#settings.allowsUpdate?.() === false) return frame;
    this.#isUpdating = true;
    if (streams.observers.length > 0) streams.notify('onUpdate', nowMs);
    this.#clock.tick(nowMs);
    this.#applyCorrection();
    const play = this.#play;
    const wasWaiting = play?.state === 'waiting';
    frame.sync = 'locked';
    frame.driftSeconds = undefined;
    this.#applier.startFrame();
    play?.cancelReminder();

    if (play && !play.isPaused) play.advance(frame, nowMs, this.bypass);
    if (!play || wasWaiting) frame.delta = this.#clock.seconds * this.timeScale.value;
    if (play && playhead.wait) this.#flow.countWaiting(play, wasWaiting ? frame.delta : 0);
    frame.driver = this.bypass ? 'bypass' : (play?.follower.driver ?? (this.options.audio ? 'audio' : 'fallback'));
    if (streams.observers.length > 0) streams.notify('onMove', undefined);
    const wasAtEnd = playhead.isAtEnd && this.state !== 'paused';
    if (play ?? this.#hasStartPosition) {
      frame.storyTime = this.#position.storyTime;
      this.#applier.show(play);
    }

    streams.cues.deliver();
    this.#flow.checkTimeout();
    this.#flow.publishWait();
    // A handler may have paused, seeked or started another play.
    if (play && play === this.#play && wasAtEnd && this.#playhead.isAtEnd && !play.isPaused) {
      if (this.#settings.pausesAtEnd) play.setPaused('game', true);
      else this.#end('finished');
    }

    this.#play?.reviewWarnings();
    streams.active.publish();
    this.#publishState();
    frame.state = streams.state.value;
    frame.timeScale = this.timeScale.value;
    streams.frames.add(frame);
    streams.frames.deliver();
    streams.warnings.deliver();
    if (streams.observers.length > 0) streams.notify('onFrame', frame);
    this.#isUpdating = false;
    if (this.#isDisposed) streams.dismissObservers();
    return frame;
  }

  /** For tools and adapters: reports commands, plays, frames and warnings until the returned function is called. */
  observe(observer: DirectorObserver): () => void {
    if (!isRecord(observer)) throw new TypeError('observe() takes an object of callbacks, such as { onFrame }.');
    const streams = this.#streams;
    streams.observers = [...streams.observers, observer];
    return () => void (streams.observers = streams.observers.filter((other) => other !== observer));
  }

  /** For tools and adapters: the details of the play now. Each read makes a new object. */
  get status(): DirectorStatus {
    const { refreshInterval } = this.#clock;
    const { rewound, path, pathTime } = this.#playhead;
    const { cues, choices, wait } = this.#streams;
    const handled = { cue: cues.current, choice: choices.current, isAnnouncingWait: wait.isEmitting };
    return { ...handled, refreshInterval, rewound, path, pathTime, play: this.#play?.status };
  }

  /** For tools and adapters: reports a warning on {@link warning$} at the next update, unless this play has had it. */
  warn(warning: Warning): void {
    this.#streams.warn(warning, this.#play && 'play');
  }

  /** For tools, such as an editor or an exporter: changes how the director behaves until the control is released. */
  takeControl(settings: ControlSettings = {}): DirectorControl {
    const playhead = this.#playhead;
    const control: DirectorControl = {
      play: (options) => this.#playOrResume(options),
      interrupt: () => {
        const settle = this.#play?.settle;
        if (this.#play) this.#play.settle = () => undefined;
        this.stop();
        return (outcome) => settle?.(outcome);
      },
      setTimeline: (timeline, { soundsAlike = false, onWarning } = {}) => {
        this.#setTimeline(timeline, soundsAlike, undefined, onWarning);
        this.#publishState();
      },
      scrubPicture: (storyTime) => this.#position.seek(storyTime),
      scrubSound: (from, to) => {
        if (this.state === 'paused') this.#play!.scrubSound(from, to);
      },
      endScrub: () => this.#play?.endScrub(),
      restoreWaits: () => {
        playhead.waits.forgetReleasesBefore(Infinity);
        playhead.waits.seek(playhead.pathTime, playhead.path.legAt(playhead.shown.value));
      },
      forgetChoicesAhead: () => {
        if (this.#position.askAhead()) this.#play?.syncPlayback(true);
      },
      setHidden: (isHidden) => {
        this.#play?.setPaused('hidden', isHidden);
        this.#publishState();
      },
      explainMissingSound: (reason) => {
        const play = this.#play;
        if (play?.missingSound.isMissing) play.missingSound.raise(reason, play.follower.awaitsAudio);
      },
      release: () => {
        this.#controls.delete(control);
        this.#mergeSettings();
      },
    };
    this.#controls.set(control, settings);
    this.#mergeSettings();
    return control;
  }

  #mergeSettings(): void {
    this.#settings = { options: this.#gameOptions };
    for (const settings of this.#controls.values()) {
      const options = settings.options ? { ...this.options, ...settings.options } : this.options;
      this.#settings = { ...this.#settings, ...settings, options };
    }
  }

  /** Reports a command to the observers, carries it out, and emits the state that results. */
  #command(command: DirectorCommand, carryOut: () => void): void {
    this.#streams.notify('onCommand', command);
    carryOut();
    this.#publishState();
  }

  #publishState(): void {
    this.#streams.state.set(this.state);
  }

  #playOrResume({ choices = [] }: PlayOptions = {}): Promise<Outcome> {
    const answers = inAdvance(choices);
    if (!this.#play && !this.#isDisposed) {
      this.#applyCorrection();
      if (!this.#hasStartPosition) this.#position.restart();
    }
    const path = answers.length > 0 ? this.#position.pathWith(answers) : undefined;
    this.#streams.notify('onCommand', path ? { name: 'play', choices: [...choices] } : { name: 'play' });
    if (this.#isDisposed) return Promise.resolve('stopped');
    if (path) this.#flow.answerInAdvance(path);
    this.#play?.setPaused('game', false);
    const { outcome } = this.#play ?? this.#start();
    this.#publishState();
    return outcome;
  }

  #start(): Playthrough {
    // A seek before the play bound the scene as it was then, so the targets are looked up again.
    if (this.#hasStartPosition) this.#applier.release();
    this.#hasStartPosition = false;

    const play = new Playthrough(this.options, this.#playhead, this.#clock, this.#streams, this.timeScale);
    this.#play = play;
    this.#streams.notify('onPlay', play.playback);
    if (this.#nextDilation !== UNDILATED) play.follower.dilationRamp = this.#nextDilation;
    this.#nextDilation = UNDILATED;
    this.#rtpcs.resend();
    this.#applier.startPlay();
    play.start(() => this.#publishState());
    return play;
  }

  /** Ends the play, whatever the cause. The game is back at its own speed before it is told the outcome. */
  #end(outcome: Outcome): void {
    const play = this.#play;
    const streams = this.#streams;
    const wasShown = play !== undefined || this.#hasStartPosition;
    if (this.#hasStartPosition) this.#nextDilation = UNDILATED;
    this.#play = undefined;
    this.#hasStartPosition = false;
    if (play && (outcome === 'finished' || play.outcome.isAwaited)) this.#applier.keepLastShot(outcome);
    this.#applier.release();
    if (play) this.#stateBetweenPlays = outcome;
    this.#rtpcs.show(undefined);
    if (wasShown) streams.forgetWarnings();
    play?.close();
    this.#flow.questions.restart(0);
    streams.clearShown();
    if (!play) return;
    streams.cues.deliver();
    streams.warnings.deliver();
    this.#publishState();
    play.settle(outcome);
  }

  #setLoop(loop: boolean | StoryRange): void {
    this.#position.setLoop(loopRange(loop, this.timeline.duration));
    this.#loop = loop;
    this.#play?.syncPlayback(false);
  }

  /** Call this after the playhead has jumped. It sends the sound there, or has the next play start there. */
  #followJump(): void {
    this.#hasStartPosition = !this.#play;
    this.#clock.start();
    this.#play?.syncPlayback(true);
  }

  /**
   * Changes to the recompiled timeline, if a file whose length was guessed has arrived. Does nothing in a cue handler.
   */
  #applyCorrection(): void {
    const { timeline } = this;
    const play = this.#play;
    const corrected = latestOf(timeline);
    // A clock source without `takeOver` would have to restart its sound, so its play keeps the times that it began with.
    if (corrected === timeline || this.#streams.cues.current || (play?.playback && !play.playback.takeOver)) return;
    const position = positionAfterCorrection(this.#position.save([]), timeline, corrected, play?.hasStarted ?? false);
    this.#setTimeline(corrected, false, position);
    if (this.#loop === true) this.#setLoop(true);
  }

  /**
   * Changes to another timeline, and goes on from `position` if given. `warn` is told of targets that are not found.
   */
  #setTimeline(
    timeline: Timeline,
    soundsAlike: boolean,
    position?: SavedPosition,
    warn?: (warning: Warning) => void,
  ): void {
    // The sound of a timeline with branches is that of its path, which is made anew.
    soundsAlike &&= !timeline.branches && !this.timeline.branches;
    this.#position.setTimeline(timeline, soundsAlike);
    if (position) this.#position.restore(position, []);
    this.#applier.setTimeline(soundsAlike, warn);
    if (!soundsAlike) this.#play?.reopenSound(position !== undefined, this.#rtpcs);
    if (this.#play ?? this.#hasStartPosition) this.#applier.pose();
  }
}
