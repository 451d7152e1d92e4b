import { parse } from 'jsonc-parser';
import type { CinematicDocument, Director, Timeline } from 'twopop';
import { loadTimeline } from 'twopop/audio';
import { type Dub, withDub } from './dub.js';
import { particleTrack } from './particles/particle-track.js';

const DOCUMENT_URL = new URL('sync-test.jsonc', document.baseURI).href;
/** The shot that has the first line, as the document names it. */
const FIRST_SHOT = 'shots/briefing.jsonc';

/** One version of the film. They all come from one document, so a snapshot of any fits every other. */
export interface Version {
  readonly language: string;
  readonly subtitleLanguage: string;
  readonly dub: Dub | undefined;
}

/** Opens the editor on the shot with a name, or on the whole film if that is empty. Under `npm start`, it saves to that file. */
export async function editFilm(
  director: Director,
  { language, subtitleLanguage }: Version,
  picture: HTMLElement,
  shot: string,
): Promise<void> {
  const { mountStudio } = await import('twopop/studio');
  const url = shot === '' ? DOCUMENT_URL : new URL(`shots/${encodeURIComponent(shot)}.jsonc`, DOCUMENT_URL);
  await mountStudio(director, url, { language, subtitleLanguage, trackTypes: [particleTrack], picture });
}

export async function loadFilm({ dub, ...languages }: Version): Promise<Timeline> {
  const options = { ...languages, trackTypes: [particleTrack] };
  if (!dub) return loadTimeline(DOCUMENT_URL, options);
  const shot = parse(await (await fetch(new URL(FIRST_SHOT, DOCUMENT_URL))).text()) as CinematicDocument;
  return loadTimeline(DOCUMENT_URL, { ...options, documents: { [FIRST_SHOT]: withDub(shot, dub) } });
}
