import { BehaviorSubject, Subject } from 'rxjs';
import { FOREIGN_TIMESTAMP_MS, hostOf, mixerOf } from '../../audio/index.js';
import {
  type ChoiceEvent,
  type ClockAnswer,
  type Director,
  type DirectorCommand,
  DISPLAY_LEAD_REFRESHES,
  type Frame,
  HeardTime,
  type Path,
  watchVisibility,
} from '../../runtime/index.js';
import { handlersIn } from './trace/running-handlers.js';
import type { TraceClock, TraceCommand, TraceCue, TraceFrame, TraceWarning } from './trace/trace-types.js';

type WritableFrame = { -readonly [Key in keyof TraceFrame]: TraceFrame[Key] };

/** A frame that the game has drawn, and the browser is about to show. */
export interface DrawnFrame {
  readonly frame: TraceFrame;
  /** The page time at which the frame began. */
  readonly beganMs: number;
  /** The seconds from `beganMs` until the frame is on the screen. */
  readonly lead: number;
}

/** A position on a path through a timeline's branches. */
export interface PathPosition {
  readonly path: Path;
  readonly pathTime: number;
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
  playback: TraceClock | undefined;
  latest: TraceFrame | undefined;
  /** Where the latest frame was posed. The game's handlers may have moved the director since. */
  shown: PathPosition;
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
    director.choice$.subscribe((choice) => this.pending.choices.push({ ...choice }));
    this.shown = director.status;
    director.observe({
      onCommand: (command) => this.#addCommand(toJson(command)),
      onTurn: (turn) => this.#addCommand({ name: 'takeTurn', ...turn }),
      onWarning: ({ code, message }) => this.pending.warnings.push({ code, message }),
      onUpdate: (nowMs) => {
        this.updating$.next();
        this.#pageMs = nowMs;
        this.#answer = undefined;
        this.#liveDilation = director.status.play ? director.dilation : 1;
        this.isUpdating = true;
      },
      onPoll: (answer) => {
        const play = director.status.play!;
        const { wraps, seeks, stops, positionIsProof } = play.playback!;
        const takesJumps = director.timeline.branches && play.takesJumps;
        if (!this.playback || answer.status !== 'lost')
          this.playback = { wraps, seeks, stops, positionIsProof, takesJumps };
        this.#answer = answer;
      },
      onMove: () => (this.shown = director.status),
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
    const { status } = this.director;
    const { cue } = status;
    const inUpdate = cue ? { name: cue.name, at: cue.at } : 'during';
    const when = this.isUpdating ? inUpdate : 'before';
    const handlers = handlersIn(status);
    // `when` tells of a cue's handler in an update already.
    this.pending.commands.push(
      handlers.length > Number(typeof when === 'object') ? { call, when, handlers } : { call, when },
    );
  }

  #emitUpdated({ storyTime, state, driver, sync, driftSeconds }: Frame): void {
    const { director, pending } = this;
    const { branches } = this.shown.path.story;
    const { pathTime } = this.shown;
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
      pathTime: branches && pathTime,
      ...this.#heardTimes(driftSeconds),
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
      choices: unlessEmpty(pending.choices),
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

  /** Converts the clock source's position. The picture is `driftSeconds` ahead of it. */
  #heardTimes(driftSeconds: number | undefined): Pick<TraceFrame, 'heardTime' | 'heardPathTime'> {
    const { path, pathTime } = this.shown;
    if (driftSeconds === undefined || this.#answer?.position === undefined) return { heardTime: undefined };
    const { position, liveDilation } = this.#answer;
    if (!path.story.branches) return { heardTime: position };
    if (this.playback!.takesJumps) return { heardTime: path.storyTime(position), heardPathTime: position };
    // Any other source is sent to each jump as the picture takes it, so its place on the path follows from the drift.
    const { map } = path.timeline;
    return {
      heardTime: position,
      heardPathTime: map.storyTime(Math.max(0, map.runningTime(pathTime) - driftSeconds / liveDilation)),
    };
  }

  /**
   * Emits `drawn$`, after correcting the frame's drift if it was drawn late. A frame that misses a display refresh is
   * shown at a later one, and the sound has moved on by then.
   */
  #emitDrawn(): void {
    this.#beforePaint!.disconnect();
    const { frame, beganMs } = this.#undrawn!;
    const { options, status } = this.director;
    const { path } = this.shown;
    const refresh = status.refreshInterval;
    const overdue = Math.max(0, Math.floor((this.#now() - beganMs) / 1000 / refresh)) * refresh;
    if (overdue > 0) frame.overdueMs = overdue * 1000;
    if (overdue > 0 && frame.heardTime !== undefined) {
      frame.driftMs! -= overdue * 1000;
      const { map } = path.timeline;
      const heard = map.runningTime(frame.heardPathTime ?? frame.heardTime) + overdue / frame.answer!.liveDilation;
      frame.heardTime = map.storyTime(heard);
      if (path.story.branches)
        [frame.heardPathTime, frame.heardTime] = [frame.heardTime, path.storyTime(frame.heardTime)];
    }
    const lead = frame.answer?.lead ?? options.displayLead ?? DISPLAY_LEAD_REFRESHES * refresh;
    this.drawn$.next({ frame, beganMs, lead: lead + overdue });
  }
}

function noEvents(): { commands: TraceCommand[]; cues: TraceCue[]; choices: ChoiceEvent[]; warnings: TraceWarning[] } {
  return { commands: [], cues: [], choices: [], warnings: [] };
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
