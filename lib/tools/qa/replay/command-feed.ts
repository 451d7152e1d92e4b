import type { ChoiceEvent, Director, DirectorControl } from '../../../runtime/index.js';
import { handlersIn } from '../trace/running-handlers.js';
import type { TraceCommand, TraceFrame } from '../trace/trace-types.js';
import type { ReplayAudio } from './replay-audio.js';

/** Two cues within this many seconds count as one, because decoders disagree on a file's length by a few samples. */
const SAME_TIME = 0.002;

/** Gives a replay's director the commands of each frame, at the moments and from the handlers that the game did. */
export class CommandFeed {
  readonly #director: Director;
  /** The commands of the present frame that have not been given yet. */
  #waiting: TraceCommand[] = [];
  #isUpdating = false;
  /** The tester's picture time in the frame before. */
  #pictureTime = NaN;
  /** The tester's choices that have yet to be made on a simulated device. */
  readonly #unmade: ChoiceEvent[] = [];

  constructor(private readonly audio: ReplayAudio) {
    const director = (this.#director = audio.director);
    const onEvent = (): void => this.#giveFromHandlers();
    director.cue$.subscribe(onEvent);
    director.choice$.subscribe(onEvent);
    director.wait$.subscribe(onEvent);
  }

  beforeUpdate(frame: TraceFrame, index: number): void {
    this.#waiting = this.audio.device ? this.#allowForTiming(frame) : [...(frame.commands ?? [])];
    this.#pictureTime = frame.pictureTime;
    this.#makeChoices();
    while (this.#waiting[0]?.when === 'before') {
      const { call } = this.#waiting.shift()!;
      if (call.name === 'play' && !call.isQueued) this.audio.play(index, { choices: call.choices });
      else giveCommand(this.#director, call);
    }
    this.#isUpdating = true;
  }

  /** Gives the commands that came from other handlers, and those whose event has not come in the replay. */
  afterUpdate(): void {
    while (this.#waiting.length > 0) giveCommand(this.#director, this.#waiting.shift()!.call);
    this.#isUpdating = false;
  }

  /**
   * The commands of a frame for a simulated device. Its timing is only close to the tester's, so a wait may come a few
   * frames after the command that ends it. A choice is therefore kept until then, and a release names its wait.
   */
  #allowForTiming({ commands = [], choices = [], pictureTime }: TraceFrame): TraceCommand[] {
    const { timeline, wait: present } = this.#director;
    this.#unmade.push(...choices.filter(({ timedOut }) => !timedOut));
    return commands.flatMap((command) => {
      const { call, when } = command;
      if (call.name === 'choose') return [];
      // The play before is not replayed, so its sound cannot start this one's.
      if (call.name === 'takeTurn') return { ...command, call: { ...call, isSoundScheduled: false } };
      if (call.name !== 'release' || call.wait !== undefined || present) return command;
      const time = when === 'before' ? this.#pictureTime : pictureTime;
      const wait = timeline.waits.find(({ at, end }) => at - SAME_TIME <= time && time <= end + SAME_TIME);
      return wait && !wait.choices ? { ...command, call: { ...call, wait: wait.name } } : command;
    });
  }

  #makeChoices(): void {
    const director = this.#director;
    const isOffered = ({ name, wait }: ChoiceEvent): boolean =>
      director.wait?.name === wait && director.wait.choices?.some((choice) => choice.name === name) === true;
    for (let index; (index = this.#unmade.findIndex(isOffered)) >= 0;)
      director.choose(this.#unmade.splice(0, index + 1).at(-1)!.name);
  }

  #giveFromHandlers(): void {
    const { status } = this.#director;
    const running = JSON.stringify(handlersIn(status));
    const isDue = ({ when, handlers = typeof when === 'object' ? [`cue ${when.name}`] : [] }: TraceCommand): boolean =>
      JSON.stringify(handlers) === running &&
      (when !== 'before') === this.#isUpdating &&
      (typeof when !== 'object' || Math.abs(when.at - status.cue!.at) < SAME_TIME);
    // Only the commands from other handlers in the update may be passed over. They are given after the update.
    const isNext = (command: TraceCommand): boolean => command.when !== 'during' || command.handlers !== undefined;
    for (let index; (index = this.#waiting.findIndex(isNext)) >= 0 && isDue(this.#waiting[index]!);)
      giveCommand(this.#director, this.#waiting.splice(index, 1)[0]!.call);
  }
}

export function giveCommand(director: Director, call: TraceCommand['call']): void {
  const asTool = (give: (control: DirectorControl) => unknown): void => {
    const control = director.takeControl();
    give(control);
    control.release();
  };
  if (call.name === 'seek') director.seek(call.seconds);
  else if (call.name === 'play')
    asTool((control) => control[call.isQueued ? 'queue' : 'play']({ choices: call.choices }));
  else if (call.name === 'takeTurn') asTool((control) => control.takeTurn(call));
  else if (call.name === 'release') director.release(call.wait);
  else if (call.name === 'setDilation') director.setDilation(call.value, { ramp: call.ramp });
  else if (call.name === 'restore') director.restore(call.snapshot);
  else if ('choice' in call) director[call.name](call.choice, 'wait' in call ? call.wait : undefined);
  else if (call.name === 'loop') director.loop = call.loop;
  else if (call.name === 'hide' || call.name === 'show') asTool((control) => control.setHidden(call.name === 'hide'));
  else director[call.name]();
}
