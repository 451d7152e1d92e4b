import { BehaviorSubject, Subject } from 'rxjs';
import { FOREIGN_TIMESTAMP_MS, hostOf, mixerOf } from '../../audio/index.js';
import {
  type ClockAnswer,
  type Director,
  type DirectorCommand,
  DISPLAY_LEAD_REFRESHES,
  type Frame,
  HeardTime,
  type PlaybackInfo,
  watchVisibility,
} from '../../runtime/index.js';
import type { TraceCommand, TraceCue, TraceFrame, TraceWarning } from './trace/trace-types.js';

type WritableFrame = { -readonly [Key in keyof TraceFrame]: TraceFrame[Key] };

/** A frame that the game has drawn, and the browser is about to show. */
export interface DrawnFrame {
  readonly frame: TraceFrame;
  /** The page time at which the frame began. */
  readonly beganMs: number;
  /** The seconds from `beganMs` until the frame is on the screen. */
  readonly lead: number;
}

/** The most commands that are kept between two frames. A hidden tab may have no frames for hours. */
const MOST_COMMANDS = 1000;

const monitors = /* @__PURE__ */ new WeakMap<Director, FrameMonitor>();

/** The one monitor of a director. `caller` names the public function, for the error message. */
export function monitorOf(director: Director, caller: string): FrameMonitor {
  if (!(director as Partial<Director> | undefined)?.observe) throw new TypeError(`${caller} needs a Director.`);
  if (!monitors.has(director)) monitors.set(director, new FrameMonitor(director));
  return monitors.get(director)!;
}

/** Observes a director, and turns each of its updates into a frame of a trace. */
export class FrameMonitor {
  /** Emits before each update. */
  readonly updating$ = new Subject<void>();
  /** Emits after each update. The frame's drift is corrected later if the frame is drawn too late. */
  readonly updated$ = new Subject<TraceFrame>();
  /** In a page, emits after all of the game's callbacks for a frame, while a WebGL canvas still holds its picture. */
  readonly drawn$ = new Subject<DrawnFrame>();
  /** Emits when so many commands have come between two frames that they are dropped. */
  readonly overflowed$ = new Subject<void>();
  /** Whether an A/B or an export has control of the director. */
  readonly hasJob$ = new BehaviorSubject(false);
  /** The capabilities of the latest play's clock source, such as whether it can loop or seek. */
  playback: PlaybackInfo | undefined;
  latest: TraceFrame | undefined;
  /** Whether an update is running. A command that comes meanwhile is from one of the game's handlers. */
  isUpdating = false;
  /** What has happened since the last frame. The next frame carries it. */
  pending = noEvents();

  #answer: ClockAnswer | undefined;
  #pageMs = 0;
  #liveDilation = 1;
  #undrawn: { readonly frame: WritableFrame; readonly beganMs: number } | undefined;
  readonly #context: AudioContext | undefined;
  readonly #heard: HeardTime | undefined;
  readonly #now: () => number;
  /**
   * A ResizeObserver is used because only its callback runs after all `requestAnimationFrame` callbacks and before the
   * paint.
   */
  readonly #beforePaint =
    typeof ResizeObserver === 'undefined' ? undefined : new ResizeObserver(() => this.#emitDrawn());

  constructor(readonly director: Director) {
    const context = (this.#context = mixerOf(director)?.context);
    const host = context ? hostOf(context) : performance;
    this.#now = () => host.now();
    this.#heard = context && new HeardTime(context, { now: this.#now });

    director.cue$.subscribe(({ name, at, lateSeconds }) =>
      this.pending.cues.push({ name, at, lateMs: lateSeconds * 1000 }),
    );
    director.observe({
      onCommand: (command) => this.#addCommand(toJson(command)),
      onWarning: ({ code, message }) => this.pending.warnings.push({ code, message }),
      onUpdate: (nowMs) => {
        this.updating$.next();
        this.#pageMs = nowMs;
        this.#answer = undefined;
        this.#liveDilation = director.status.play ? director.dilation : 1;
        this.isUpdating = true;
      },
      onPoll: (answer) => {
        const { wraps, seeks, stops, positionIsProof } = director.status.play!.playback!;
        if (!this.playback || answer.status !== 'lost') this.playback = { wraps, seeks, stops, positionIsProof };
        this.#answer = answer;
      },
      onFrame: (frame) => this.isUpdating && this.#emitUpdated(frame),
      onDispose: director.options.pauseWhenHidden
        ? watchVisibility((isHidden) => this.#addCommand({ name: isHidden ? 'hide' : 'show' }))
        : undefined,
    });
  }

  #addCommand(call: TraceCommand['call']): void {
    if (this.pending.commands.length >= MOST_COMMANDS && !this.isUpdating) {
      this.pending = noEvents();
      this.overflowed$.next();
    }
    const { cue } = this.director.status;
    const inUpdate = cue ? { name: cue.name, at: cue.at } : 'during';
    this.pending.commands.push({ call, when: this.isUpdating ? inUpdate : 'before' });
  }

  #emitUpdated({ storyTime, state, driver, sync, driftSeconds }: Frame): void {
    const { director, pending } = this;
    const context = this.#context;
    const pageMs = this.#pageMs;
    const nowMs = this.#now();
    const beganMs = Math.abs(pageMs - nowMs) < FOREIGN_TIMESTAMP_MS ? pageMs : nowMs;
    const contextTime = this.#heard?.at(beganMs);
    const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
    // The end of a play resets the live dilation, so the last frame has the value from before its update.
    const liveDilation = director.status.play ? director.dilation : this.#liveDilation;
    const frame = (this.latest = {
      pageMs,
      pictureTime: storyTime,
      heardTime: driftSeconds === undefined ? undefined : this.#answer?.position,
      driftMs: driftSeconds === undefined ? undefined : driftSeconds * 1000,
      overdueMs: undefined,
      state,
      driver,
      sync,
      dilation: director.timeline.dilationAt(storyTime) * liveDilation,
      contextTime,
      latencyMs: contextTime && (context!.currentTime - contextTime) * 1000 - (this.#now() - beganMs),
      contextState: context?.state === 'running' ? undefined : context?.state,
      cues: unlessEmpty(pending.cues),
      warnings: unlessEmpty(pending.warnings),
      commands: unlessEmpty(pending.commands),
      answer: this.#answer,
    });
    this.isUpdating = false;
    this.pending = noEvents();
    this.#undrawn = { frame, beganMs };
    // A ResizeObserver that starts to observe an element is called back in the same frame.
    this.#beforePaint?.disconnect();
    this.#beforePaint?.observe(document.documentElement);
    this.updated$.next(frame);
  }

  /**
   * Emits `drawn$`, after correcting the frame's drift if it was drawn late. A frame that misses a display refresh is
   * shown at a later one, and the sound has moved on by then.
   */
  #emitDrawn(): void {
    this.#beforePaint!.disconnect();
    const { frame, beganMs } = this.#undrawn!;
    const { timeline, options, status } = this.director;
    const refresh = status.refreshInterval;
    const overdue = Math.max(0, Math.floor((this.#now() - beganMs) / 1000 / refresh)) * refresh;
    if (overdue > 0) frame.overdueMs = overdue * 1000;
    if (overdue > 0 && frame.heardTime !== undefined) {
      frame.driftMs! -= overdue * 1000;
      frame.heardTime = timeline.storyTime(
        timeline.runningTime(frame.heardTime) + overdue / frame.answer!.liveDilation,
      );
    }
    const lead = frame.answer?.lead ?? options.displayLead ?? DISPLAY_LEAD_REFRESHES * refresh;
    this.drawn$.next({ frame, beganMs, lead: lead + overdue });
  }
}

function noEvents(): { commands: TraceCommand[]; cues: TraceCue[]; warnings: TraceWarning[] } {
  return { commands: [], cues: [], warnings: [] };
}

/** A copy of a command that JSON can hold, and that the game cannot change afterwards. */
function toJson(command: DirectorCommand): DirectorCommand {
  if (command.name === 'loop') return { ...command, loop: copyLoop(command.loop) };
  if (command.name === 'restore') return { ...command, snapshot: { ...command.snapshot } };
  // JSON has no NaN. A dilation of 0 has the same effect, as both are out of range.
  return command.name === 'setDilation' && !Number.isFinite(command.value) ? { ...command, value: 0 } : command;
}

export function copyLoop(loop: Director['loop'] | undefined): Director['loop'] {
  return loop && loop !== true ? { from: loop.from, to: loop.to } : Boolean(loop);
}
