import type { Director } from '../runtime/index.js';
import type { LoadOptions } from './loading/load-source.js';
import type { ToolMixer } from './mixer.js';

/** The director's mixer, for tools. Undefined if the director's audio is not a mixer, or if there is no Web Audio. */
export function mixerOf({ options: { audio } }: Director): ToolMixer | undefined {
  try {
    return (audio as Partial<ToolMixer> | undefined)?.context && (audio as ToolMixer);
  } catch {
    return undefined; // Reading `context` throws without Web Audio.
  }
}

/** The load options of the director's mixer. Unlike `mixerOf`, this also works without Web Audio. */
export function loadOptionsOf({ options: { audio } }: Director): LoadOptions | undefined {
  return (audio as Partial<ToolMixer> | undefined)?.loadOptions;
}
