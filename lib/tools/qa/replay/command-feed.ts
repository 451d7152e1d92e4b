import type { ChoiceEvent, Director } from '../../../runtime/index.js';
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
  /**
   * The tester's choices that have yet to be made on a simulated device. Its timing is only close to the tester's, so a
   * question may come a few frames after the command that answers it.
   */
  readonly #unmade: ChoiceEvent[] = [];

  constructor(private readonly audio: ReplayAudio) {
    const director = (this.#director = audio.director);
    const onEvent = (): void => this.#giveFromHandlers();
    director.cue$.subscribe(onEvent);
    director.choice$.subscribe(onEvent);
    director.wait$.subscribe(onEvent);
  }

  beforeUpdate({ commands = [], choices = [] }: TraceFrame, index: number): void {
    const isSimulated = this.audio.device !== undefined;
    this.#waiting = commands.filter(({ call }) => !isSimulated || call.name !== 'choose');
    if (isSimulated) this.#unmade.push(...choices.filter(({ timedOut }) => !timedOut));
    this.#makeChoices();
    while (this.#waiting[0]?.when === 'before') {
      const { call } = this.#waiting.shift()!;
      if (call.name === 'play') this.audio.play(index, { choices: call.choices });
      else giveCommand(this.#director, call);
    }
    this.#isUpdating = true;
  }

  /** Gives the commands that came from other handlers, and those whose event has not come in the replay. */
  afterUpdate(): void {
    while (this.#waiting.length > 0) giveCommand(this.#director, this.#waiting.shift()!.call);
    this.#isUpdating = false;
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
    const isNext = (command: TraceCommand): boolean => isDue(command) || command.when === 'before';
    for (let index; (index = this.#waiting.findIndex(isNext)) >= 0 && isDue(this.#waiting[index]!);)
      giveCommand(this.#director, this.#waiting.splice(index, 1)[0]!.call);
  }
}

export function giveCommand(director: Director, call: TraceCommand['call']): void {
  if (call.name === 'seek') director.seek(call.seconds);
  else if (call.name === 'play') void director.play({ choices: call.choices });
  else if (call.name === 'release') director.release(call.wait);
  else if (call.name === 'setDilation') director.setDilation(call.value, { ramp: call.ramp });
  else if (call.name === 'restore') director.restore(call.snapshot);
  else if ('choice' in call) director[call.name](call.choice, 'wait' in call ? call.wait : undefined);
  else if (call.name === 'loop') director.loop = call.loop;
  else if (call.name === 'hide' || call.name === 'show') {
    const control = director.takeControl();
    control.setHidden(call.name === 'hide');
    control.release();
  } else director[call.name]();
}
