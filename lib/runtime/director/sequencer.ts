import type { Timeline, Warning } from '../../core/index.js';
import { positionAfterCorrection, latestOf, type SavedPosition } from '../saving/corrected-timeline.js';
import type { ControlSettings, DirectorControl } from './control.js';
import { EventStreams } from './event-streams.js';
import { FrameClock } from './frame-clock.js';
import { FrameOutputs } from './frame-outputs.js';
import { createFrame, type Frame, type Outcome, type PlayState } from './frame.js';
import { UNDILATED } from './live-dilation.js';
import { type DirectorOptions, loopRange } from './options.js';
import { Playhead, type StoryRange } from './playhead.js';
import { Playthrough } from './playthrough.js';
import { Rtpcs } from './rtpcs.js';
import type { TimeScale } from './time-scale.js';

/** The private state of a director. It starts a play, steps it frame by frame, changes its timeline and ends it. */
export class Sequencer {
  readonly clock = new FrameClock();
  readonly streams = new EventStreams();
  readonly playhead: Playhead;
  readonly rtpcs: Rtpcs;
  playthrough: Playthrough | undefined;
  /** The game's options, with those of the tools laid over them. */
  options: DirectorOptions;
  /** The settings of all the tools that have control, merged. */
  toolSettings: ControlSettings = {};
  loop: boolean | StoryRange = false;
  /** The live dilation that the next play starts with. */
  nextDilation = UNDILATED;
  /** Whether a seek between plays has set where the next play starts. The scene shows that time. */
  isCued = false;
  isDisposed = false;

  readonly #outputs: FrameOutputs;
  readonly #frame = createFrame();
  readonly #controls = new Map<DirectorControl, ControlSettings>();
  #stateBetweenPlays: 'idle' | Outcome = 'idle';

  constructor(
    public timeline: Timeline,
    private readonly gameOptions: DirectorOptions,
    readonly timeScale: TimeScale,
  ) {
    this.options = gameOptions;
    this.playhead = new Playhead(timeline, (event) => this.streams.cues.add(event));
    this.rtpcs = new Rtpcs(timeline.rtpcs, (index, value) => this.playthrough?.playback?.setRtpc?.(index, value));
    this.#outputs = new FrameOutputs(this);
  }

  get state(): PlayState {
    return this.playthrough?.state ?? this.#stateBetweenPlays;
  }

  /** Emits the state on `state$` if it has changed. */
  publishState(): void {
    this.streams.state.set(this.state);
  }

  play(): Promise<Outcome> {
    this.streams.notify('onCommand', { name: 'play' });
    if (this.isDisposed) return Promise.resolve('stopped');
    this.playthrough?.setPaused('game', false);
    const { outcome } = this.playthrough ?? this.#start();
    this.publishState();
    return outcome;
  }

  setLoop(loop: boolean | StoryRange): void {
    this.playhead.setLoop(loopRange(loop, this.timeline.duration));
    this.loop = loop;
    this.playthrough?.syncPlayback(false);
  }

  update(nowMs: number, director: { readonly bypass: boolean }): Frame {
    const { playhead, streams, clock } = this;
    const frame = this.#frame;
    frame.delta = 0;
    if (this.toolSettings.allowsUpdate?.() === false) return frame;
    if (streams.observers.length > 0) streams.notify('onUpdate', nowMs);
    clock.tick(nowMs);
    this.applyCorrection();
    const play = this.playthrough;
    const wasWaiting = play?.state === 'waiting';
    frame.sync = 'locked';
    frame.driftSeconds = undefined;
    this.#outputs.startFrame();
    play?.cancelReminder();

    if (play && !play.isPaused) play.advance(frame, nowMs, director.bypass);
    if (!play || wasWaiting) frame.delta = clock.seconds * this.timeScale.value;
    frame.driver = director.bypass ? 'bypass' : (play?.follower.driver ?? (this.options.audio ? 'audio' : 'fallback'));
    const wasAtEnd = playhead.isAtEnd && this.state !== 'paused';
    if (play ?? this.isCued) {
      frame.storyTime = playhead.storyTime;
      this.#outputs.show(play);
    }

    streams.cues.deliver();
    this.publishWait();
    // A handler may have paused, seeked or started another play.
    if (play && play === this.playthrough && wasAtEnd && this.playhead.isAtEnd && !play.isPaused) {
      if (this.toolSettings.pausesAtEnd) play.setPaused('game', true);
      else this.end('finished');
    }

    this.playthrough?.reviewWarnings();
    streams.active.publish();
    this.publishState();
    frame.state = this.state;
    frame.timeScale = this.timeScale.value;
    streams.frames.add(frame);
    streams.frames.deliver();
    streams.warnings.deliver();
    streams.notify('onFrame', frame);
    return frame;
  }

  /** Changes to the corrected timeline, if a file whose length was guessed has arrived. It waits while cues are handled. */
  applyCorrection(): void {
    const { timeline, playthrough: play } = this;
    const corrected = latestOf(timeline);
    // A clock source without `takeOver` would have to restart its sound, so its play keeps the times that it began with.
    if (corrected === timeline || this.streams.cues.current || (play?.playback && !play.playback.takeOver)) return;
    const position = positionAfterCorrection(this.playhead.save([]), timeline, corrected, play?.hasStarted ?? false);
    this.#setTimeline(corrected, false, this.streams.warnOfScene, position);
    if (this.loop === true) this.setLoop(true);
  }

  /** Call it after the playhead has jumped. It sends the sound there, or has the next play start there. */
  followJump(): void {
    this.isCued = !this.playthrough;
    this.clock.start();
    this.playthrough?.syncPlayback(true);
  }

  publishWait(): void {
    if (this.state !== 'loading') this.streams.wait.set(this.playthrough && this.playhead.wait);
  }

  skip(): void {
    if (!this.playthrough) return;
    this.playhead.skip();
    this.#frame.storyTime = this.playhead.storyTime;
    this.#outputs.pose();
    this.end('skipped');
  }

  /** Ends the play, whatever the cause. The game is back at its own speed before it is told the outcome. */
  end(outcome: Outcome): void {
    const { playthrough: play, streams, isCued } = this;
    this.playthrough = undefined;
    this.isCued = false;
    if (isCued) this.nextDilation = UNDILATED;
    if (play && (outcome === 'finished' || play.outcome.isAwaited)) this.#outputs.keepLastShot(outcome);
    this.#outputs.release();
    if (play) this.#stateBetweenPlays = outcome;
    this.rtpcs.show(undefined);
    if (play ?? isCued) streams.forgetWarnings();
    if (play) this.playhead.waits.forgetReleasesBefore(Infinity);
    play?.close();
    streams.clearShown();
    if (!play) return;
    streams.cues.deliver();
    streams.warnings.deliver();
    this.publishState();
    play.settle(outcome);
  }

  takeControl(settings: ControlSettings): DirectorControl {
    const { playhead, streams } = this;
    const control: DirectorControl = {
      play: () => this.play(),
      interrupt: () => {
        const settle = this.playthrough?.settle;
        if (this.playthrough) this.playthrough.settle = () => undefined;
        streams.notify('onCommand', { name: 'stop' });
        this.end('stopped');
        return (outcome) => settle?.(outcome);
      },
      setTimeline: (timeline, { soundsAlike = false, onWarning = streams.warnOfScene } = {}) =>
        this.#setTimeline(timeline, soundsAlike, onWarning),
      scrubPicture: (storyTime) => playhead.seek(storyTime),
      scrubSound: (from, to) => {
        const playback = this.state === 'paused' ? this.playthrough!.playback : undefined;
        playback?.setLoop(undefined, to);
        playback?.seek(from);
        playback?.play();
      },
      endScrub: () => {
        const playback = this.playthrough?.playback;
        if (this.state === 'paused') playback?.pause();
        playback?.setLoop(playhead.loop, playhead.stop);
      },
      restoreWaits: () => {
        playhead.waits.forgetReleasesBefore(Infinity);
        playhead.waits.seek(playhead.storyTime);
      },
      setHidden: (isHidden) => this.playthrough?.setHidden(isHidden),
      explainMissingSound: (reason) => this.playthrough?.explainMissingSound(reason),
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
    this.toolSettings = {};
    this.options = this.gameOptions;
    for (const settings of this.#controls.values()) {
      this.toolSettings = { ...this.toolSettings, ...settings };
      if (settings.options) this.options = { ...this.options, ...settings.options };
    }
  }

  #start(): Playthrough {
    this.applyCorrection();
    // A seek before the play bound the scene as it was then, so the targets are looked up again.
    if (this.isCued) this.#outputs.release();
    else this.playhead.seek(0);
    this.isCued = false;

    const play = (this.playthrough = new Playthrough(this));
    this.streams.notify('onPlay', play.playback);
    if (this.nextDilation !== UNDILATED) play.dilate(this.nextDilation);
    this.nextDilation = UNDILATED;
    this.rtpcs.resend();
    this.#outputs.startPlay();
    play.start();
    return play;
  }

  /** `warn` is told of the targets that are not found. A correction gives the `position` to go on from. */
  #setTimeline(
    timeline: Timeline,
    soundsAlike: boolean,
    warn: (warning: Warning) => void,
    position?: SavedPosition,
  ): void {
    this.timeline = timeline;
    this.#outputs.setTimeline(soundsAlike, warn);
    this.playhead.setTimeline(timeline, soundsAlike);
    if (position) this.playhead.restore(position, []);
    this.rtpcs.declare(timeline.rtpcs);
    if (!soundsAlike) this.playthrough?.setTimeline(position !== undefined);
    if (this.playthrough ?? this.isCued) this.#outputs.pose();
    if (!position) this.publishState();
  }
}
