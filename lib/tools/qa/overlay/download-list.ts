/** The overlay's list of files. Each entry has a caption and links to download by, and the newest comes first. */
import { button, make } from './dom.js';

/** The most entries to keep that are already downloaded or were made automatically. Their files use memory. */
const SPARE_ENTRIES_KEPT = 5;

/** Whether `parent` holds a file that the tester asked for and has not downloaded yet. */
export function hasUnsavedFiles(parent: Element): boolean {
  return parent.querySelector('a.unsaved') !== null;
}

/** Adds an entry. The overlay makes `automatic` files unasked, so they may be dropped before they are downloaded. */
export function addDownloads(
  list: HTMLElement,
  caption: string,
  files: readonly File[],
  kind?: 'automatic' | 'failure',
): void {
  const links = files.map((file) => {
    const className = kind === 'automatic' ? '' : 'unsaved';
    const link = make('a', { href: URL.createObjectURL(file), download: file.name, className }, file.name);
    link.addEventListener('click', () => Object.assign(link, { title: 'Downloaded', className: 'downloaded' }));
    return link;
  });
  const discard = button('Discard', 'Delete these files from the list', () => removeEntry(entry));
  const heading = make('p', { className: kind === 'failure' ? 'bad' : '' }, caption);
  const entry = make('div', {}, heading, make('div', { className: 'row' }, ...links, discard));
  list.prepend(entry);
  const spare = [...list.children].filter((other) => !hasUnsavedFiles(other));
  spare.slice(SPARE_ENTRIES_KEPT).forEach(removeEntry);
}

function removeEntry(entry: Element): void {
  for (const { href } of entry.querySelectorAll('a')) URL.revokeObjectURL(href);
  entry.remove();
}
