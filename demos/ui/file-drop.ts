import { element } from './element.js';

/** Calls back with each file that is dropped anywhere on the page, or chosen with the picker. */
export function watchForFiles(take: (file: File) => void): void {
  const picker = element('file') as HTMLInputElement;
  const veil = element('drop-veil');
  picker.disabled = false;
  picker.addEventListener('change', () => {
    const file = picker.files?.[0];
    picker.value = ''; // or choosing the same file again would be no change
    if (file) take(file);
  });

  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    veil.hidden = false;
  });
  addEventListener('dragleave', (event) => {
    if (!event.relatedTarget) veil.hidden = true;
  });
  addEventListener('drop', (event) => {
    event.preventDefault();
    veil.hidden = true;
    const file = event.dataTransfer?.files[0];
    if (file) take(file);
  });
}
