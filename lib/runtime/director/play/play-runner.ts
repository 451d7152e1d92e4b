import type { StoryRange, Timeline, Warning } from '../../../core/index.js';
import { inAdvance } from '../../paths/legs.js';
import { latestOf, positionAfterCorrection, type SavedPosition } from '../../saving/corrected-timeline.js';
import { UNDILATED } from '../check-dilation.js';
import type { EventStreams } from '../event-streams.js';
import { FrameClock } from '../frame-clock.js';
import { createFrame, type Frame, type Outcome, type PlayState } from '../frame.js';
import type { DirectorCommand } from '../observer.js';
import { type DirectorOptions, loopRange } from '../options.js';
import { Playthrough } from '../playthrough.js';
import { Rtpcs } from '../rtpcs.js';
import { StoryFlow } from '../story-flow.js';
import { StoryPosition } from '../story-position.js';
import { StoryTimeApplier } from '../story-time-applier.js';
import type { TimeScale } from '../time-scale.js';
import { PlayQueue, type Turn } from './play-queue.js';
import { ToolControls } from './tool-controls.js';

/** What a runner reads of its director. */
interface DirectorView {
  readonly timeScale: TimeScale;
  readonly bypass: boolean;
}

/** Starts, updates and ends the plays of one director. The director checks the game's arguments, and then calls this. */
export class PlayRunner {
  readonly clock = new FrameClock();
  readonly position: StoryPosition;
  readonly flow: StoryFlow;
  readonly rtpcs: Rtpcs;
  readonly tools: ToolControls;
  readonly queue = new PlayQueue<PlayRunner>(this);
  play: Playthrough | undefined;
  loop: boolean | StoryRange = false;
  /** The live dilation that the next play starts with. */
  nextDilation = UNDILATED;
  /** Whether a seek between plays has set where the next play starts. The scene shows that time. */
  hasStartPosition = false;
  isDisposed = false;

  readonly #frame = createFrame();
  readonly #applier: StoryTimeApplier;
  #stateBetweenPlays: 'idle' | Outcome = 'idle';
  #isUpdating = false;
  /**
   * The timestamp of the update that another director has run for this one, when its own play finished. If the game then
   * updates this director for the same frame, it gets that update's result.
   */
  #joinedAtMs: number | undefined;

  constructor(
    private readonly director: DirectorView,
    readonly streams: EventStreams,
    timeline: Timeline,
    options: DirectorOptions,
  ) {
    this.tools = new ToolControls(options);
    this.position = new StoryPosition(latestOf(timeline), (event) => streams.cues.add(event));
    this.rtpcs = new Rtpcs(this.position.timeline.rtpcs, (index, value) => {
      this.play?.playback?.setRtpc?.(index, value);
    });
    this.#applier = new StoryTimeApplier(this, this.position.playhead, this.rtpcs, streams);
    this.flow = new StoryFlow(this.position, this.#applier, streams, () => this.play);
  }

  get options(): DirectorOptions {
    return this.tools.settings.options;
  }

  get playingId(): number | undefined {
    return this.play?.playback?.id;
  }

  get state(): PlayState {
    return this.play?.state ?? this.#stateBetweenPlays;
  }

  /** Whether the last play has ended, and no other has begun. */
  get isOver(): boolean {
    return this.isDisposed || (!this.play && this.#stateBetweenPlays !== 'idle');
  }

  /** Reports a command to the observers, carries it out, and emits the state that results. */
  command(command: DirectorCommand, carryOut: () => void): void {
    this.#joinedAtMs = undefined;
    this.streams.notify('onCommand', command);
    carryOut();
    this.publishState();
  }

  publishState(): void {
    this.streams.state.set(this.state);
  }

  /** With `after`, a new play is queued: behind another director's play, or until a tool calls `takeTurn`. */
  playOrResume(choices: readonly string[] = [], after?: PlayRunner | 'tool'): Promise<Outcome> {
    const leader = after === 'tool' ? undefined : after;
    if (leader) this.queue.check(leader.queue);
    const isQueued = !this.play && after !== undefined && !leader?.isOver;
    const answers = inAdvance(choices);
    if (!this.play && !this.isDisposed) {
      this.applyCorrection();
      if (!this.hasStartPosition) this.position.restart();
    }
    const path = answers.length > 0 ? this.position.pathWith(answers) : undefined;
    const command = { name: 'play', ...(path && { choices: [...choices] }), ...(isQueued && { isQueued }) } as const;
    this.streams.notify('onCommand', command);
    if (this.isDisposed) return Promise.resolve('stopped');
    if (path) this.flow.answerInAdvance(path);
    this.play?.setPaused('game', false);
    if (isQueued) this.queue.waitFor(leader?.queue);
    const { outcome } = this.play ?? this.#start(isQueued);
    this.publishState();
    return outcome;
  }

  /** Lets a queued play start. */
  takeTurn(turn: Turn): void {
    const { play } = this;
    if (!play?.isQueued) return;
    this.queue.waitFor(undefined);
    this.streams.notify('onTurn', turn);
    this.#applier.isQueued = false;
    play.takeTurn(turn);
    this.#applier.pose();
  }

  /** See `Director.update`. */
  update(nowMs: number): Frame {
    const { streams, clock, flow, director } = this;
    const { playhead } = this.position;
    const frame = this.#frame;
    if (nowMs === this.#joinedAtMs) return frame;
    frame.delta = 0;
    if (this.tools.settings.allowsUpdate?.() === false) return frame;
    this.#isUpdating = true;
    if (streams.observers.length > 0) streams.notify('onUpdate', nowMs);
    clock.tick(nowMs);
    this.applyCorrection();
    const { play } = this;
    const isQueued = play?.isQueued === true;
    const wasWaiting = play?.state === 'waiting';
    frame.driver = director.bypass ? 'bypass' : (play?.follower.driver ?? (this.options.audio ? 'audio' : 'fallback'));
    frame.sync = 'locked';
    frame.driftSeconds = undefined;
    this.#applier.startFrame();
    play?.cancelReminder();
    if (play && !play.isPaused && !isQueued) play.advance(frame, nowMs, director.bypass);
    if (!play || wasWaiting) frame.delta = clock.seconds * director.timeScale.value;
    if (play && playhead.wait) flow.countWaiting(play, wasWaiting ? frame.delta : 0);
    if (streams.observers.length > 0) streams.notify('onMove', undefined);
    const wasAtEnd = playhead.isAtEnd && this.state !== 'paused' && !isQueued;
    if (play ?? this.hasStartPosition) {
      this.position.writeStoryTime(frame);
      if (!isQueued) this.#applier.show(play);
    }
    streams.cues.deliver();
    flow.checkTimeout();
    flow.publishWait();

    // A handler may have paused, seeked or started another play.
    if (play && play === this.play && wasAtEnd && this.position.playhead.isAtEnd && !play.isPaused) {
      if (this.tools.settings.pausesAtEnd) play.setPaused('game', true);
      else this.#end('finished', nowMs);
    }
    this.play?.reviewWarnings();
    streams.active.publish();
    this.publishState();
    frame.state = streams.state.value;
    frame.timeScale = director.timeScale.value;
    streams.frames.add(frame);
    streams.frames.deliver();
    streams.warnings.deliver();
    if (streams.observers.length > 0) streams.notify('onFrame', frame);
    this.#isUpdating = false;
    if (this.isDisposed) streams.dismissObservers();
    return frame;
  }

  skip(): void {
    if (!this.play || this.flow.skipToQuestion()) return;
    const { playhead } = this.position;
    const { loop } = playhead.path;
    playhead.skipTo(loop ? Math.max(loop.firstJump, playhead.pathTime) : Infinity, true);
    this.#frame.storyTime = this.position.storyTime;
    this.#applier.isQueued = false;
    this.#applier.pose();
    this.#end('skipped');
  }

  stop(): void {
    this.command({ name: 'stop' }, () => this.#end('stopped'));
  }

  dispose(): void {
    this.isDisposed = true;
    this.stop();
    this.streams.close();
    this.rtpcs.close();
    // If a handler has called this, the observers still get the frame that is under way.
    if (!this.#isUpdating) this.streams.dismissObservers();
  }

  setLoop(loop: boolean | StoryRange): void {
    this.position.setLoop(loopRange(loop, this.position.timeline.duration));
    this.loop = loop;
    this.play?.syncPlayback(false);
  }

  /** Call this after the playhead has jumped. It sends the sound there, or has the next play start there. */
  followJump(): void {
    this.hasStartPosition = !this.play;
    this.clock.start();
    this.play?.syncPlayback(true);
  }

  /**
   * Changes to the recompiled timeline, if a file whose length was guessed has arrived. Does nothing in a cue handler.
   */
  applyCorrection(): void {
    const { play, position } = this;
    const { timeline } = position;
    const corrected = latestOf(timeline);
    // A clock source without `takeOver` would have to restart its sound, so its play keeps the times that it began with.
    if (corrected === timeline || this.streams.cues.current || (play?.playback && !play.playback.takeOver)) return;
    const saved = positionAfterCorrection(position.save([]), timeline, corrected, play?.hasStarted ?? false);
    this.setTimeline(corrected, false, saved);
    if (this.loop === true) this.setLoop(true);
  }

  /** Changes to another timeline, and goes on from `saved` if given. `warn` is told of targets that are not found. */
  setTimeline(
    timeline: Timeline,
    soundsAlike: boolean,
    saved?: SavedPosition,
    warn?: (warning: Warning) => void,
  ): void {
    const { position } = this;
    // The sound of a timeline with branches is that of its path, which is made anew.
    soundsAlike &&= !timeline.branches && !position.timeline.branches;
    position.setTimeline(timeline, soundsAlike);
    if (saved) position.restore(saved, []);
    this.#applier.setTimeline(soundsAlike, warn);
    if (!soundsAlike && this.play) {
      this.play.reopenSound(saved !== undefined, this.rtpcs);
      this.#scheduleNext();
    }
    if (this.play ?? this.hasStartPosition) this.#applier.pose();
  }

  #start(isQueued: boolean): Playthrough {
    const { director, streams } = this;
    // A seek before the play bound the scene as it was then, so the targets are looked up again.
    if (this.hasStartPosition) this.#applier.release();
    this.hasStartPosition = false;
    this.#joinedAtMs = undefined;
    const play = new Playthrough(this.options, this.position.playhead, this.clock, streams, director.timeScale);
    this.play = play;
    play.isQueued = this.#applier.isQueued = isQueued;
    streams.notify('onPlay', play.playback);
    if (this.nextDilation !== UNDILATED) play.follower.dilationRamp = this.nextDilation;
    this.nextDilation = UNDILATED;
    this.rtpcs.resend();
    this.#applier.startPlay();
    play.start(this.queue.leader?.play?.playback, () => this.publishState());
    this.#scheduleNext();
    return play;
  }

  /** Tells the plays that wait for this one which sound they follow. */
  #scheduleNext(): void {
    for (const { play } of this.queue.next) play?.scheduleAfter(this.play?.playback);
  }

  /**
   * Ends the play, whatever the cause. The game is back at its own speed before it is told the outcome. `nowMs` is the
   * timestamp of the update in which it finishes.
   */
  #end(outcome: Outcome, nowMs?: number): void {
    const { play, streams, queue } = this;
    const { leader, next } = queue;
    const wasShown = play !== undefined || this.hasStartPosition;
    const isLastShown = next.length === 0 && !play?.isQueued;
    if (this.hasStartPosition) this.nextDilation = UNDILATED;
    this.play = undefined;
    this.hasStartPosition = this.#applier.isQueued = false;
    queue.waitFor(undefined);
    // The queue is settled before any handler runs, because a handler may play this director again.
    const waiting = next.map((runner) => ({ runner, queued: runner.play }));
    for (const runner of next) {
      if (leader && outcome !== 'stopped') runner.#moveBehind(leader);
      else runner.queue.waitFor(undefined);
    }
    if (play && isLastShown && (outcome === 'finished' || play.outcome.isAwaited)) this.#applier.keepLastShot(outcome);
    this.#applier.release();
    if (play) this.#stateBetweenPlays = outcome;
    this.rtpcs.show(undefined);
    if (wasShown) streams.forgetWarnings();
    play?.close(outcome);
    this.flow.questions.restart(0);
    streams.clearShown();
    if (play) {
      streams.cues.deliver();
      streams.warnings.deliver();
      this.publishState();
      play.settle(outcome);
    }
    for (const { runner, queued } of waiting) {
      // A handler may have ended that play already.
      if (runner.play !== queued) continue;
      if (outcome === 'stopped') runner.stop();
      else if (!leader) runner.#follow(play!, nowMs);
    }
  }

  #moveBehind(leader: PlayRunner): void {
    this.queue.waitFor(leader.queue);
    this.play!.scheduleAfter(leader.play?.playback);
  }

  /** Starts the queued play, because `ended` has been skipped, or has finished in the update at `nowMs`. */
  #follow(ended: Playthrough, nowMs: number | undefined): void {
    const hasFinished = nowMs !== undefined;
    const isSoundScheduled = hasFinished && (this.play!.playback?.confirmStart?.() ?? false);
    this.takeTurn({ lateSeconds: hasFinished ? ended.secondsPastEnd : 0, isSoundScheduled });
    if (hasFinished) {
      // The game may already have updated this director in this frame, and the frame must show this play in any case.
      this.update(nowMs);
      this.#joinedAtMs = nowMs;
    } else this.publishState();
  }
}
