import { make } from './dom.js';

/** Each holds its files in memory. */
const ENTRIES_KEPT = 5;

/** The files that the overlay has made, as links to download them by. The newest come first. */
export class Shelf {
  readonly element = make('section', { id: 'files' });

  /** Gives the link of each file. */
  add(caption: string, files: readonly File[]): HTMLAnchorElement[] {
    const links = files.map((file) => make('a', { href: URL.createObjectURL(file), download: file.name }, file.name));
    this.element.prepend(make('div', {}, make('p', {}, caption), make('div', { className: 'row' }, ...links)));
    this.keep(ENTRIES_KEPT);
    return links;
  }

  keep(count: number): void {
    for (const entry of Array.from(this.element.children).slice(count)) {
      entry.querySelectorAll('a').forEach(({ href }) => URL.revokeObjectURL(href));
      entry.remove();
    }
  }
}
