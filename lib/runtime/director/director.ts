import type { Observable } from 'rxjs';
import {
  checkFinite,
  checkTimeline,
  type Diagnostic,
  EPSILON,
  type Line,
  type Timeline,
  toDiagnostic,
  type Wait,
  type Warning,
  type WarningCode,
} from '../../core/index.js';
import { latestOf } from '../saving/corrected-timeline.js';
import type { Snapshot } from '../saving/snapshot-format.js';
import { readSnapshot, refuse, writeSnapshot } from '../saving/snapshot.js';
import type { ControlSettings, DirectorControl } from './control.js';
import type { CueEvent } from './cue-cursor.js';
import type { Frame, Outcome, PlayState } from './frame.js';
import { dilationWarning, rampTo } from './live-dilation.js';
import type { DirectorCommand, DirectorObserver, DirectorStatus } from './observer.js';
import { checkOptions, checkSeconds, type DirectorOptions, loopRange } from './options.js';
import { Playhead, type StoryRange } from './playhead.js';
import type { Rtpc } from './rtpcs.js';
import { Sequencer } from './sequencer.js';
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
  /** {@link state}: on subscription, then at each change. */
  readonly state$: Observable<PlayState>;
  /** {@link subtitles}: on subscription, then at each change. */
  readonly subtitles$: Observable<readonly Line[]>;
  /** {@link wait}: on subscription, then at each change. */
  readonly wait$: Observable<Wait | undefined>;
  /** Each warning, once in a play. The cinematic plays on. With no subscriber, warnings go to the console. */
  readonly warning$: Observable<Diagnostic<WarningCode>>;
  /** {@link activeWarnings}: on subscription, then at each change. */
  readonly activeWarnings$: Observable<readonly Diagnostic<WarningCode>[]>;

  readonly #sequencer: Sequencer;

  constructor(timeline: Timeline, options: DirectorOptions = {}) {
    checkTimeline(timeline);
    checkOptions(options);
    this.timeScale = options.timeScale ?? new TimeScale();
    const { streams } = (this.#sequencer = new Sequencer(latestOf(timeline), options, this.timeScale));
    this.frame$ = streams.frames.observable;
    this.cue$ = streams.cues.observable;
    this.state$ = streams.state.observable;
    this.subtitles$ = streams.subtitles.observable;
    this.wait$ = streams.wait.observable;
    this.warning$ = streams.warnings.observable;
    this.activeWarnings$ = streams.active.list.observable;
    options.audio?.prepare?.(this.timeline);
  }

  /** The timeline that it plays. */
  get timeline(): Timeline {
    return this.#sequencer.timeline;
  }

  /** The options that it was made with, and any that a tool has replaced through {@link takeControl}. */
  get options(): DirectorOptions {
    return this.#sequencer.options;
  }

  /** The id of the current play in its audio source, for `getSourcePlayPosition`. */
  get playingId(): number | undefined {
    return this.#sequencer.playthrough?.playback?.id;
  }

  /** The state now, without waiting for an update. */
  get state(): PlayState {
    return this.#sequencer.state;
  }

  /** The story time of the last update, or of a {@link seek} or {@link restore} since then. */
  get storyTime(): number {
    return this.#sequencer.playhead.storyTime;
  }

  /** The live dilation now, which {@link setDilation} sets. Between plays, it is the value that the next starts with. */
  get dilation(): number {
    const { playthrough, nextDilation: next } = this.#sequencer;
    return playthrough?.follower.liveDilation ?? (next.ramp > 0 ? next.value : next.target);
  }

  /** The lines on screen, in the order in which they started. */
  get subtitles(): readonly Line[] {
    return this.#sequencer.streams.subtitles.value;
  }

  /** The wait that the story is at or in, or undefined. */
  get wait(): Wait | undefined {
    return this.#sequencer.streams.wait.value;
  }

  /** The warnings that were still true at the last update, such as why there is no sound. The end of a play empties it. */
  get activeWarnings(): readonly Diagnostic<WarningCode>[] {
    return this.#sequencer.streams.active.list.value;
  }

  /** True repeats the whole timeline, and a range repeats that part. Setting it to false lets play run on to the end. */
  get loop(): boolean | StoryRange {
    return this.#sequencer.loop;
  }

  /** Throws for a range that does not run forwards. */
  set loop(loop: boolean | StoryRange) {
    loopRange(loop, this.timeline.duration);
    this.#command({ name: 'loop', loop }, (sequencer) => sequencer.setLoop(loop));
  }

  /**
   * Plays from the start, or from where {@link seek} or {@link restore} has just put it. During a play it resumes, and
   * returns that play's promise. The promise never rejects; after {@link dispose} it is `'stopped'` at once.
   */
  play(): Promise<Outcome> {
    return this.#sequencer.toolSettings.play?.() ?? this.#sequencer.play();
  }

  /** Freezes the picture at once, and the sound as soon as the device allows. */
  pause(): void {
    this.#command({ name: 'pause' }, ({ playthrough }) => playthrough?.setPaused('game', true));
  }

  /** Goes on after {@link pause}. */
  resume(): void {
    this.#command({ name: 'resume' }, ({ playthrough }) => playthrough?.setPaused('game', false));
  }

  /**
   * Jumps to a story time, clamped to the timeline, and fires no cue on the way. It shows at the next update. With no
   * play under way, the scene keeps that pose until {@link play} goes on from it or {@link stop} lets go.
   */
  seek(seconds: number): void {
    checkFinite(seconds, 'The time to seek to');
    this.#command({ name: 'seek', seconds }, (sequencer) => {
      if (sequencer.isDisposed) return;
      sequencer.applyCorrection();
      // If a cue's handler seeks ahead, the other cues of that frame are about to be delivered, and must not fire twice.
      const cue = sequencer.playthrough && sequencer.streams.cues.current;
      sequencer.playhead.seek(seconds, cue !== undefined && seconds + EPSILON >= cue.at);
      sequencer.followJump();
    });
  }

  /**
   * Lets the story go on from the wait that it is at; a range plays to its end first. With a name, it releases only
   * that wait, and may do so before the story gets there. A name that no wait has throws.
   */
  release(wait?: string): void {
    // A game may use this method as an event listener, and then the argument is an event.
    const name = typeof wait === 'string' ? wait : undefined;
    if (name !== undefined) this.#sequencer.playhead.waits.check(name);
    this.#command({ name: 'release', wait: name }, (sequencer) => {
      const { playhead, playthrough } = sequencer;
      // A key press must not release a wait that the player has not been shown yet.
      if (name === undefined && (!playhead.wait || playhead.wait !== this.wait)) return;
      playhead.release(name, playthrough !== undefined);
      playthrough?.syncPlayback(false);
      sequencer.publishWait();
    });
  }

  /** All that is needed to go on from here in another page, as plain JSON. It can be called from a cue's handler. */
  save(): Snapshot {
    const { timeline, playhead, playthrough, isCued, state, streams, loop, nextDilation, rtpcs } = this.#sequencer;
    const isAtStart = !isCued && (state === 'idle' || state === 'stopped');
    const position = isAtStart
      ? new Playhead(timeline, () => undefined).save([])
      : playhead.save(streams.cues.undelivered);
    const dilation = playthrough?.liveDilation ?? nextDilation;
    return writeSnapshot({ ...position, loop, dilation, rtpcs: rtpcs.overrides }, timeline);
  }

  /**
   * Jumps to where a snapshot was saved, as {@link seek} does, with the same cues and waits ahead. The timeline may
   * be in another language, or have other takes: the place is then the same share of the way through the same line.
   *
   * @throws {@link SnapshotError} if it is damaged, or was saved in another cinematic.
   */
  restore(snapshot: Snapshot): void {
    this.#sequencer.applyCorrection();
    const saved = readSnapshot(snapshot, this.timeline);
    if (this.#sequencer.isDisposed) return;
    try {
      loopRange(saved.loop, this.timeline.duration);
    } catch {
      refuse('Its loop lies outside this timeline. Play this one from the start.');
    }
    this.#command({ name: 'restore', snapshot }, (sequencer) => {
      sequencer.setLoop(saved.loop);
      sequencer.playhead.restore(saved, sequencer.streams.cues.undelivered);
      if (sequencer.playthrough) sequencer.playthrough.dilate(saved.dilation);
      else sequencer.nextDilation = saved.dilation;
      sequencer.followJump();
      sequencer.rtpcs.overrides = saved.rtpcs;
    });
  }

  /** Ends the play on its last pose, firing the state cues that were still ahead. */
  skip(): void {
    this.#command({ name: 'skip' }, (sequencer) => sequencer.skip());
  }

  /** Ends the play where it is. The next one starts from the beginning. */
  stop(): void {
    this.#command({ name: 'stop' }, (sequencer) => sequencer.end('stopped'));
  }

  /** Stops, and completes the streams. The audio source is left for other directors. */
  dispose(): void {
    this.#sequencer.isDisposed = true;
    this.stop();
    this.#sequencer.streams.close();
    this.#sequencer.rtpcs.close();
  }

  /**
   * Sets the live dilation, a length factor from 0.25 to 16 that multiplies the authored one, until the play ends.
   * `ramp` is in real seconds. Any other value becomes 1, with a warning.
   */
  setDilation(value: number, { ramp = 0 }: { readonly ramp?: number } = {}): void {
    checkSeconds(ramp, 'ramp');
    this.#command({ name: 'setDilation', value, ramp }, (sequencer) => {
      const warning = dilationWarning(value);
      const dilation = warning ? 1 : value;
      if (sequencer.playthrough) sequencer.playthrough.follower.setDilation(dilation, ramp);
      else sequencer.nextDilation = rampTo(sequencer.nextDilation, dilation, ramp);
      if (warning) sequencer.streams.warnings.add(toDiagnostic(warning));
      sequencer.streams.warnings.deliver();
    });
  }

  /** An RTPC that the document declares, or the built-in `dilation`. Any other name throws. */
  rtpc(name: string): Rtpc {
    return this.#sequencer.rtpcs.get(name);
  }

  /**
   * Plays one frame: polls the sound, moves and poses the picture, sets the time scale, fires the cues, and ends the
   * play if that was its last frame.
   *
   * @param nowMs The frame's timestamp, as `requestAnimationFrame` gives it. It is the only source of frame time.
   */
  update(nowMs: number): Frame {
    return this.#sequencer.update(checkFinite(nowMs, 'The timestamp passed to update()'), this);
  }

  /** For tools and adapters: reports commands, plays, frames and warnings until the returned function is called. */
  observe(observer: DirectorObserver): () => void {
    const { streams } = this.#sequencer;
    streams.observers = [...streams.observers, observer];
    return () => void (streams.observers = streams.observers.filter((other) => other !== observer));
  }

  /** For tools and adapters: the details of the play now. Each read makes a new object. */
  get status(): DirectorStatus {
    const { streams, clock, playhead, playthrough } = this.#sequencer;
    const { refreshInterval } = clock;
    return { cue: streams.cues.current, refreshInterval, rewound: playhead.rewound, play: playthrough?.status };
  }

  /** For tools and adapters: reports a warning on {@link warning$} at the next update, unless this play has had it. */
  warn(warning: Warning): void {
    const { streams, playthrough } = this.#sequencer;
    streams.warn(warning);
    if (playthrough) streams.active.add('play', warning);
  }

  /** For tools, such as an editor or an exporter: changes how the director behaves until the control is released. */
  takeControl(settings: ControlSettings = {}): DirectorControl {
    return this.#sequencer.takeControl(settings);
  }

  /** Reports a command to the observers, carries it out, and emits the state that results. */
  #command(command: DirectorCommand, carryOut: (sequencer: Sequencer) => void): void {
    this.#sequencer.streams.notify('onCommand', command);
    carryOut(this.#sequencer);
    this.#sequencer.publishState();
  }
}
