import { decodeFile } from '../decode-file.js';
import { element } from '../ui/element.js';
import { watchForFiles } from '../ui/file-drop.js';
import { clearWarnings, warnOfFile } from '../ui/warnings.js';
import type { Sound } from './audition.js';

async function fetchSound(name: string): Promise<Blob> {
  const response = await fetch(new URL(`audio/${name}`, document.baseURI));
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  return response.blob();
}

/**
 * Calls back with the first of the page's own sounds, then with each that the user asks for. One that cannot be
 * decoded is refused with a warning, and whatever was playing plays on.
 */
export function watchForSounds(take: (sound: Sound, isAskedFor: boolean) => void): void {
  const buttons = [...element('sounds').querySelectorAll('button')];
  const caption = element('file-name');
  let description = '';
  let requests = 0;

  async function open(source: File | HTMLButtonElement, isAskedFor: boolean): Promise<void> {
    const name = source instanceof File ? source.name : source.value;
    const request = ++requests;
    caption.textContent = `Opening ${name}…`;
    try {
      const audio = await decodeFile(source instanceof File ? source : await fetchSound(name));
      // A long file may finish decoding after a short one that was asked for later.
      if (request !== requests) return;
      clearWarnings();
      take({ name, audio }, isAskedFor);
      description = name;
      for (const button of buttons) button.ariaPressed = String(button === source);
    } catch (error) {
      warnOfFile(name, error);
    }
    if (request === requests) caption.textContent = caption.title = description;
  }

  for (const button of buttons) button.addEventListener('click', () => void open(button, true));
  watchForFiles((file) => void open(file, true));
  void open(buttons[0]!, false);
}
