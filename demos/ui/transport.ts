import type { Director, Frame, PlayState, Timeline } from 'twopop';
import { element, setText } from './element.js';

/** How far an arrow key moves, in seconds of running time. */
const ARROW_SECONDS = 1;
/** A short timeline takes at least this many presses to cross. */
const FEWEST_ARROW_STEPS = 20;

export function clock(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
}

/** A wait is part of a play: it can be paused, and the scrubber holds it. */
const isRunning = (state: PlayState | undefined): boolean =>
  state === 'playing' || state === 'waiting' || state === 'loading';

/** The stretches of running time that are slowed down. */
function slowSpans(timeline: Timeline): { from: number; to: number }[] {
  const step = 0.02;
  const spans: { from: number; to: number }[] = [];
  let wasSlow = false;
  for (let time = 0; time < timeline.runningTime(timeline.duration); time += step) {
    const isSlow = timeline.dilationAt(timeline.storyTime(time)) > 1;
    if (isSlow && !wasSlow) spans.push({ from: time, to: time });
    if (isSlow) spans.at(-1)!.to = time + step;
    wasSlow = isSlow;
  }
  return spans;
}

/** Play, pause, skip and the scrubber. The scrubber is in running time, so slow motion is as wide as it is long. */
export class Transport {
  readonly #play = element('play') as HTMLButtonElement;
  readonly #poster = element('poster') as HTMLButtonElement;
  readonly #scrubber = element('scrubber') as HTMLInputElement;
  readonly #time = element('time');
  #director: Director | undefined;
  /** Whether a drag has paused a play that should go on when it ends. */
  #isHeld = false;
  /** Whether the scrubber has posed the scene with no play under way. */
  #isCued = false;

  constructor() {
    const scrubber = this.#scrubber;
    this.#play.addEventListener('click', () => this.toggle());
    this.#poster.addEventListener('click', () => {
      this.toggle();
      this.#play.focus({ preventScroll: true });
    });
    scrubber.addEventListener('input', () => this.#seek(scrubber.valueAsNumber));
    scrubber.addEventListener('pointerdown', () => {
      this.#isHeld = isRunning(this.#director?.state);
      if (this.#isHeld) this.#director?.pause();
    });
    for (const type of ['pointerup', 'pointercancel']) {
      addEventListener(type, () => {
        if (this.#isHeld) this.#director?.resume();
        this.#isHeld = false;
      });
    }
  }

  control(director: Director): void {
    const { timeline } = director;
    const length = timeline.runningTime(timeline.duration);
    this.#director = director;
    this.#scrubber.max = String(length);
    this.#play.disabled = this.#scrubber.disabled = false;
    element('length').textContent = clock(length);

    const mark = (kind: string, from: number, to: number, text = ''): HTMLElement => {
      const span = Object.assign(document.createElement('span'), { className: kind, textContent: text });
      span.style.left = `${(100 * from) / length}%`;
      span.style.width = `${(100 * (to - from)) / length}%`;
      return span;
    };
    element('marks').replaceChildren(
      ...slowSpans(timeline).map(({ from, to }) => mark('slow', from, to, 'slow motion')),
      ...timeline.waits.map(({ at, end }) => mark('wait', timeline.runningTime(at), timeline.runningTime(end))),
      ...timeline.waits
        .flatMap(({ choices = [] }) => choices)
        .map(({ name, goTo }) => mark('branch', timeline.runningTime(goTo), timeline.runningTime(goTo), name)),
      ...timeline.lines.map(({ speaker = '', at, end }) =>
        mark(`line ${speaker.toLowerCase()}`, timeline.runningTime(at), timeline.runningTime(end)),
      ),
    );
  }

  toggle(): void {
    const director = this.#director;
    if (isRunning(director?.state)) {
      director?.pause();
      return;
    }
    this.#isCued = false;
    void director?.play();
  }

  skip(): void {
    const director = this.#director;
    // Only a play can be skipped, and the button should get further from anywhere, even from a question.
    void director?.play();
    if (director?.wait?.default) director.choose(director.wait.default);
    director?.skip();
    this.#isCued = false;
  }

  skipLine(): void {
    this.#director?.skipLine();
  }

  nudge(direction: 1 | -1): void {
    this.#scrubber.valueAsNumber +=
      direction * Math.min(ARROW_SECONDS, Number(this.#scrubber.max) / FEWEST_ARROW_STEPS);
    this.#seek(this.#scrubber.valueAsNumber);
  }

  show({ state, storyTime }: Frame, timeline: Timeline): void {
    const running = timeline.runningTime(storyTime);
    const isPlaying = isRunning(state) || this.#isHeld;
    if (isPlaying || state === 'paused') this.#isCued = false;
    this.#scrubber.valueAsNumber = running;
    this.#scrubber.ariaValueText = `${Math.round(running)} seconds`;
    setText(this.#time, clock(running));
    this.#play.ariaLabel = isPlaying ? 'Pause' : 'Play';
    this.#poster.hidden = isPlaying || state === 'paused' || this.#isCued;
    setText(element('poster-label'), state === 'idle' ? 'Play with sound' : 'Play again');
  }

  #seek(runningTime: number): void {
    const director = this.#director;
    director?.seek(director.timeline.storyTime(runningTime));
    this.#isCued = true;
  }
}
