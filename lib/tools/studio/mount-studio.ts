import { fetchText, type LoadTimelineOptions, resolveSource } from '../../audio/index.js';
import type { CinematicDocument, StoredBy, TrackType } from '../../compiler/index.js';
import { reasonOf } from '../../core/index.js';
import { fileNameOf, printDocument } from '../../formats/index.js';
import type { Director } from '../../runtime/index.js';
import { readDraft, replaceDraft } from './storage/indexed-db.js';
import { DownloadStore } from './storage/download-store.js';
import { moveDraft } from './storage/move-draft-to-server-id.js';
import { openSource } from './storage/open-document.js';
import { fingerprintOf } from './storage/revision.js';
import { ServerStore } from './storage/server-store.js';
import type { Store } from './storage/file-store.js';

/** Settings for {@link mountStudio}: the options that `loadTimeline` was given, and `picture`. All are optional. */
export interface StudioOptions<
  Types extends readonly TrackType[] = readonly TrackType[],
> extends LoadTimelineOptions<Types> {
  /** The element to scale to fit between the studio's panels, or false for none. By default, the largest canvas. */
  readonly picture?: HTMLElement | false;
}

/** The editor on a page. */
export interface Studio {
  /** The editor's element. It covers the window, and the game shows through its middle. */
  readonly element: HTMLElement;
  /**
   * Closes the editor. The director plays on from the playhead with the edits, and unsaved work is kept for next time.
   */
  dispose(): void;
}

let mounted: Promise<Studio> | undefined;

/**
 * Opens the editor over the running game, on the director's own scene and sound. Leave the game's loop running. It
 * saves through the Vite plug-in of `twopop/vite`, or else as a download. A page has one studio, so a later call closes the
 * earlier one.
 *
 * @param document What `loadTimeline` or `compileTimeline` was given: an address, or the document itself.
 * @example
 * ```ts
 * if (location.search.includes('studio')) await (await import('twopop/studio')).mountStudio(director, '/intro.json');
 * ```
 */
export function mountStudio<const Types extends readonly TrackType[] = []>(
  director: Director,
  document: string | URL | CinematicDocument<StoredBy<Types>>,
  options: StudioOptions<Types> = {},
): Promise<Studio> {
  const before = mounted;
  return (mounted = (async () => {
    (await before?.catch(() => undefined))?.dispose();
    return mount(director, document, options);
  })());
}

async function mount(director: Director, given: unknown, options: StudioOptions): Promise<Studio> {
  if (typeof document === 'undefined') throw new Error('mountStudio needs a page. Without a game, run twopop studio.');
  if (!(director as Partial<Director> | undefined)?.takeControl)
    throw new TypeError('mountStudio needs a Director first.');
  const isAddress = typeof given === 'string' || given instanceof URL;
  if (!isAddress && (typeof given !== 'object' || given === null || 'runningTime' in given))
    throw new TypeError('mountStudio needs the address of the document, or the document itself, as loadTimeline does.');

  const file = isAddress ? await fetchText(given, options) : undefined;
  const { store, serverError } = file
    ? await storeAt(new URL(file.address), file.text)
    : { store: await storeOf(given as CinematicDocument, director) };
  const source = await openSource(store);
  const { renderStudio } = await import('./ui/render-studio.js');
  const address = (src: string): string => resolveSource(src, file?.address, options);
  const trackTypes =
    options.trackTypes ?? director.timeline.trackTypes.filter((type): type is TrackType => 'compile' in type);
  const [largest] = [...document.querySelectorAll('canvas')].sort((a, b) => b.width * b.height - a.width * a.height);
  const { picture = largest } = options;
  // The studio knows the lengths of the scene's clips, but the game's own load may not.
  const gameLacksAnimations = options.animations === undefined && !director.timeline.knowsAnimations;
  const settings = { director, store, source, address, options: { ...options, trackTypes, gameLacksAnimations } };
  const { session, ...studio } = await renderStudio(settings, { gamePicture: picture || undefined });
  if (serverError !== undefined)
    session.notices.add(`A save is a download, because the server refuses this file. ${serverError}`);
  return studio;
}

/** Saves through the Vite plug-in, or as a download if there is no plug-in or the plug-in refuses the file. */
async function storeAt(url: URL, text: string): Promise<{ readonly store: Store; readonly serverError?: string }> {
  let serverError: string | undefined;
  const onServer = await ServerStore.open(url).catch((cause: unknown) => void (serverError = reasonOf(cause)));
  const address = url.origin + url.pathname + url.search;
  // If the browser allows no storage, there is no draft to move, so errors are ignored.
  if (onServer) await moveDraft(address, onServer, { readDraft, replaceDraft }).catch(() => undefined);
  return { store: onServer ?? (await DownloadStore.open(address, fileNameOf(url.pathname), text)), serverError };
}

/**
 * Opens the store for a document that was given as an object. The id is made from the document's JSON, because its
 * printed text may differ between releases.
 */
function storeOf(document: CinematicDocument, { timeline }: Director): Promise<Store> {
  const id = `${location.pathname} ${fingerprintOf(JSON.stringify(document))}`;
  return DownloadStore.open(id, `${timeline.name ?? 'cinematic'}.json`, printDocument(document));
}
