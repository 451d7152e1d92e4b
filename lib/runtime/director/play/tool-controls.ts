import type { ControlSettings, DirectorControl } from '../control.js';
import type { DirectorOptions } from '../options.js';

/** The settings of the tools that have taken control of one director. */
export class ToolControls {
  /** The settings of all the tools, merged. Its `options` include the game's. */
  settings: ControlSettings & { readonly options: DirectorOptions };

  readonly #controls = new Map<DirectorControl, ControlSettings>();

  constructor(private readonly gameOptions: DirectorOptions) {
    this.settings = { options: gameOptions };
  }

  add(control: DirectorControl, settings: ControlSettings): void {
    this.#controls.set(control, settings);
    this.#merge();
  }

  remove(control: DirectorControl): void {
    this.#controls.delete(control);
    this.#merge();
  }

  #merge(): void {
    this.settings = { options: this.gameOptions };
    for (const settings of this.#controls.values()) {
      const options = settings.options ? { ...this.settings.options, ...settings.options } : this.settings.options;
      this.settings = { ...this.settings, ...settings, options };
    }
  }
}
