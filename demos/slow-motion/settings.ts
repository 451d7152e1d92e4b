import { element } from '../ui/element.js';
import type { Treatment } from './documents.js';

export interface Settings {
  readonly treatment: Treatment;
  readonly isMuffled: boolean;
}

const checked = (name: string): string => document.querySelector<HTMLInputElement>(`[name=${name}]:checked`)!.value;

/** Calls back with the mode, the hint and the muffling: now, and whenever one of them changes. */
export function watchSettings(onChange: (settings: Settings) => void): void {
  const read = (): void => {
    const mode = checked('mode');
    const content = (mode === 'stretch' && checked('content')) || undefined;
    (element('hints') as HTMLFieldSetElement).disabled = mode !== 'stretch';
    onChange({ treatment: { mode, content } as Treatment, isMuffled: (element('muffle') as HTMLInputElement).checked });
  };
  element('settings').addEventListener('change', read);
  read();
}

/** The action of each setting's key. */
export function settingKeys(): Record<string, () => void> {
  const inputs = [...element('settings').querySelectorAll<HTMLElement>('[aria-keyshortcuts]')];
  return Object.fromEntries(
    inputs.map((input) => [input.getAttribute('aria-keyshortcuts')!.toLowerCase(), () => input.click()]),
  );
}
