import type { Observable } from 'rxjs';
import {
  checkFinite,
  checkSeconds,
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
import type { Snapshot } from '../saving/snapshot-format.js';
import { dilationWarning } from './check-dilation.js';
import type { ControlSettings, DirectorControl } from './control.js';
import type { CueEvent } from './cue-cursor.js';
import { EventStreams } from './event-streams.js';
import type { Frame, Outcome, PlayState } from './frame.js';
import type { DirectorObserver, DirectorStatus } from './observer.js';
import { checkOptions, type DirectorOptions, loopRange, type PlayOptions } from './options.js';
import { PlayRunner } from './play/play-runner.js';
import { restore, save } from './play/save-and-restore.js';
import { takeControl } from './play/take-control.js';
import { checkChoice, type ChoiceEvent } from './questions.js';
import type { Rtpc } from './rtpcs.js';
import { TimeScale } from './time-scale.js';
import { checkRelease } from './wait-cursor.js';

/**
 * Plays a timeline to the audio clock. Call {@link update} once a frame, after the game's own update and before
 * drawing. It never hangs: when there is no sound to follow, it steps by frame time and says why on {@link warning$}.
 */
export class Director {
  readonly #streams = new EventStreams();
  readonly #runner: PlayRunner;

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
    this.#runner = new PlayRunner(this, this.#streams, timeline, options);
    options.audio?.prepare?.(this.timeline);
  }

  /** The timeline that it plays. */
  get timeline(): Timeline {
    return this.#runner.position.timeline;
  }

  /** The options that it was made with, and any that a tool has replaced through {@link takeControl}. */
  get options(): DirectorOptions {
    return this.#runner.options;
  }

  /** The id of the current play in its audio source, for `getSourcePlayPosition`. */
  get playingId(): number | undefined {
    return this.#runner.playingId;
  }

  /** The state now, without waiting for an update. */
  get state(): PlayState {
    return this.#runner.state;
  }

  /** The story time of the last update, or of a {@link seek} or {@link restore} since then. */
  get storyTime(): number {
    return this.#runner.position.storyTime;
  }

  /** The live dilation now, which {@link setDilation} sets. Between plays, it is the value that the next starts with. */
  get dilation(): number {
    const next = this.#runner.nextDilation;
    return this.#runner.play?.follower.liveDilation ?? (next.ramp > 0 ? next.value : next.target);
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
    return this.wait && this.#runner.flow.questions.secondsLeft;
  }

  /** The names of the choices that have led to the present position, in order. */
  get choices(): string[] {
    return this.#runner.position.choices;
  }

  /** The warnings that were still true at the last update, such as why there is no sound. The end of a play empties it. */
  get activeWarnings(): readonly Diagnostic<WarningCode>[] {
    return this.#streams.active.list.value;
  }

  /** True repeats the whole timeline, and a range repeats that part. Setting it to false lets play run on to the end. */
  get loop(): boolean | StoryRange {
    return this.#runner.loop;
  }

  /** Throws for a range that does not run forwards. */
  set loop(loop: boolean | StoryRange) {
    loopRange(loop, this.timeline.duration);
    this.#runner.command({ name: 'loop', loop }, () => this.#runner.setLoop(loop));
  }

  /**
   * Plays from the start, or from where {@link seek} or {@link restore} has just put it. During a play it resumes, and
   * returns that play's promise. The promise never rejects; after {@link dispose} it is `'stopped'` at once.
   *
   * @throws RangeError if one of the `choices` is not offered where it would be used, or if `after` would make the
   * director wait for itself.
   */
  play(options: PlayOptions = {}): Promise<Outcome> {
    return this.#runner.tools.settings.play?.(options) ?? this.#playOrResume(options);
  }

  /** Freezes the picture at once, and the sound as soon as the device allows. */
  pause(): void {
    this.#runner.command({ name: 'pause' }, () => this.#runner.play?.setPaused('game', true));
  }

  /** Goes on after {@link pause}. */
  resume(): void {
    this.#runner.command({ name: 'resume' }, () => this.#runner.play?.setPaused('game', false));
  }

  /**
   * Jumps to a story time, clamped to the timeline, and fires no cue on the way. The jump shows at the next update.
   * With no play under way, the scene keeps that pose until {@link play} starts from it or {@link stop} releases it.
   * The questions after that time are asked again, and those before it get the choices that lead there.
   */
  seek(seconds: number): void {
    checkFinite(seconds, 'The time to seek to');
    this.#runner.command({ name: 'seek', seconds }, () => {
      if (this.#runner.isDisposed) return;
      this.#runner.applyCorrection();
      this.#runner.position.seek(seconds, this.#runner.play && this.#streams.cues.current);
      this.#runner.followJump();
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
    this.#runner.command({ name: 'release', wait: name }, () => this.#runner.flow.release(name));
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
    this.#runner.command({ name: 'choose', choice }, () => this.#runner.flow.choose(choice, false));
  }

  /** Leaves a choice out of {@link Director.wait | wait} until {@link showChoice}, in every wait or only in the one named. */
  hideChoice(choice: string, wait?: string): void {
    checkChoice(this.timeline, choice, wait);
    this.#runner.command({ name: 'hideChoice', choice, wait }, () => this.#runner.flow.setHidden(choice, wait, true));
  }

  /** Undoes {@link hideChoice}. */
  showChoice(choice: string, wait?: string): void {
    checkChoice(this.timeline, choice, wait);
    this.#runner.command({ name: 'showChoice', choice, wait }, () => this.#runner.flow.setHidden(choice, wait, false));
  }

  /**
   * Returns a plain JSON snapshot, from which {@link restore} can go on, even in another page. A cue's handler may call
   * it.
   */
  save(): Snapshot {
    return save(this.#runner);
  }

  /**
   * Jumps to where a snapshot was saved, as {@link seek} does, with the same cues and waits ahead. The timeline may
   * be in another language, or have other takes: the place is then the same share of the way through the same line.
   *
   * @throws {@link SnapshotError} if it is damaged, or was saved in another cinematic.
   */
  restore(snapshot: Snapshot): void {
    restore(this.#runner, snapshot);
  }

  /**
   * Ends the play on its last pose, firing the state cues that were still ahead. If a wait with choices comes first, the
   * play goes on from that wait instead.
   */
  skip(): void {
    this.#runner.command({ name: 'skip' }, () => this.#runner.skip());
  }

  /**
   * Skips the rest of the line that is being spoken, firing the state cues on the way. It stops at a wait, and does
   * nothing between lines.
   */
  skipLine(): void {
    this.#runner.command({ name: 'skipLine' }, () => this.#runner.flow.skipLine());
  }

  /** Ends the play where it is, and stops the plays that are queued after it. The next one starts from the beginning. */
  stop(): void {
    this.#runner.stop();
  }

  /** Stops, and completes the streams. The audio source is left for other directors. */
  dispose(): void {
    this.#runner.dispose();
  }

  /**
   * Sets the live dilation, a length factor from 0.25 to 16 that multiplies the authored one, until the play ends.
   * `ramp` is in real seconds. Any other value becomes 1, with a warning.
   */
  setDilation(value: number, { ramp = 0 }: { readonly ramp?: number } = {}): void {
    checkSeconds(ramp, 'ramp');
    this.#runner.command({ name: 'setDilation', value, ramp }, () => {
      const warning = dilationWarning(value);
      const target = warning ? 1 : value;
      if (this.#runner.play) this.#runner.play.follower.setDilation(target, ramp);
      else this.#runner.nextDilation = { value: this.dilation, target, ramp };
      if (warning) this.#streams.warnings.add(toDiagnostic(warning));
      this.#streams.warnings.deliver();
    });
  }

  /** An RTPC that the document declares, or the built-in `dilation`. Any other name throws. */
  rtpc(name: string): Rtpc {
    return this.#runner.rtpcs.get(name);
  }

  /**
   * Plays one frame: polls the sound, moves and poses the picture, sets the time scale, fires the cues, and ends the
   * play if that was its last frame.
   *
   * @param nowMs The frame's timestamp, as `requestAnimationFrame` gives it. It is the only source of frame time.
   */
  update(nowMs: number): Frame {
    checkFinite(nowMs, 'The timestamp passed to update()');
    return this.#runner.update(nowMs);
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
    const { refreshInterval } = this.#runner.clock;
    const { rewound, path, pathTime } = this.#runner.position.playhead;
    const { cues, choices, wait } = this.#streams;
    const handled = { cue: cues.current, choice: choices.current, isAnnouncingWait: wait.isEmitting };
    return { ...handled, refreshInterval, rewound, path, pathTime, play: this.#runner.play?.status };
  }

  /** For tools and adapters: reports a warning on {@link warning$} at the next update, unless this play has had it. */
  warn(warning: Warning): void {
    this.#streams.warn(warning, this.#runner.play && 'play');
  }

  /** For tools, such as an editor or an exporter: changes how the director behaves until the control is released. */
  takeControl(settings: ControlSettings = {}): DirectorControl {
    return takeControl(this.#runner, settings, (options) => this.#playOrResume(options));
  }

  #playOrResume({ choices, after }: PlayOptions = {}): Promise<Outcome> {
    if (after !== undefined && !(after instanceof Director))
      throw new TypeError('The option "after" must be another Director, and not the promise that its play() returns.');
    return this.#runner.playOrResume(choices, after && after.#runner);
  }
}
