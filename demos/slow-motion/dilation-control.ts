import { element, setText } from '../ui/element.js';

const PRESETS = [0.25, 0.5, 1, 2, 4, 10, 16];
const BULLET_TIME = 10;
/** Ramps, in real seconds: just enough to join the steps of a drag, and long enough to hear for a jump. */
const DRAG_RAMP = 0.05;
const JUMP_RAMP = 0.3;

/** The slider, which is in octaves of dilation, its presets, and the button that overrules them while it is held. */
export class DilationControl {
  readonly #slider = element('dilation') as HTMLInputElement;
  readonly #bulletTime = element('bullet-time');
  readonly #presets = PRESETS.map((dilation) => this.#createPreset(dilation));
  #chosen = 2 ** this.#slider.valueAsNumber;
  #isHeld = false;

  constructor(private readonly onChange: (dilation: number, ramp: number) => void) {
    const slider = this.#slider;
    element('presets').append(...this.#presets);
    slider.addEventListener('input', () => this.#choose(Number((2 ** slider.valueAsNumber).toPrecision(3)), DRAG_RAMP));
    this.#watchHold();
    this.#apply(0);
  }

  #createPreset(dilation: number): HTMLButtonElement {
    const [min, max] = [Number(this.#slider.min), Number(this.#slider.max)];
    const button = Object.assign(document.createElement('button'), { textContent: String(dilation) });
    button.ariaLabel = `Dilation ${dilation}`;
    button.style.left = `${(100 * (Math.log2(dilation) - min)) / (max - min)}%`;
    button.addEventListener('click', () => this.#choose(dilation, JUMP_RAMP));
    return button;
  }

  #watchHold(): void {
    const button = this.#bulletTime;
    const holds = ({ key, target }: KeyboardEvent): boolean =>
      key.toLowerCase() === 'b' || (target === button && (key === ' ' || key === 'Enter'));
    button.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      button.setPointerCapture(event.pointerId);
      this.#hold(true);
    });
    // A long touch would otherwise open a menu.
    button.addEventListener('contextmenu', (event) => event.preventDefault());
    addEventListener('keydown', (event) => {
      if (holds(event) && !event.ctrlKey && !event.metaKey && !event.altKey) this.#hold(true);
    });
    addEventListener('keyup', (event) => {
      if (holds(event)) this.#hold(false);
    });
    // Once the focus has gone, the key's release is never seen.
    for (const type of ['pointerup', 'pointercancel', 'blur']) button.addEventListener(type, () => this.#hold(false));
    addEventListener('blur', () => this.#hold(false));
  }

  #hold(isHeld: boolean): void {
    if (isHeld === this.#isHeld) return;
    this.#isHeld = isHeld;
    this.#apply(JUMP_RAMP);
  }

  #choose(dilation: number, ramp: number): void {
    this.#chosen = dilation;
    this.#apply(ramp);
  }

  #apply(ramp: number): void {
    const dilation = this.#isHeld ? BULLET_TIME : this.#chosen;
    this.#slider.valueAsNumber = Math.log2(dilation);
    this.#slider.ariaValueText = `${dilation} times as long`;
    this.#bulletTime.ariaPressed = String(this.#isHeld);
    this.#presets.forEach((button, index) => (button.ariaPressed = String(PRESETS[index] === dilation)));
    setText(element('dilation-value'), String(dilation));
    this.onChange(dilation, ramp);
  }
}
