import { parse } from 'jsonc-parser';
import type { CinematicDocument, Director, Timeline } from 'twopop';
import { loadTimeline } from 'twopop/audio';
import { type Dub, withDub } from './dub.js';
import { particleTrack } from './particles/particle-track.js';

const DOCUMENT_URL = new URL('sync-test.jsonc', document.baseURI).href;

/** One version of the film. They all come from one document, so a snapshot of any fits every other. */
export interface Version {
  readonly language: string;
  readonly subtitleLanguage: string;
  readonly dub: Dub | undefined;
}

/** Opens the editor over the film. Under `npm start`, it saves to the film's own file. */
export async function editFilm(
  director: Director,
  { language, subtitleLanguage }: Version,
  picture: HTMLElement,
): Promise<void> {
  const { mountStudio } = await import('twopop/studio');
  await mountStudio(director, DOCUMENT_URL, { language, subtitleLanguage, trackTypes: [particleTrack], picture });
}

export async function loadFilm({ dub, ...languages }: Version): Promise<Timeline> {
  const options = { ...languages, trackTypes: [particleTrack] };
  if (!dub) return loadTimeline(DOCUMENT_URL, options);
  const script = parse(await (await fetch(DOCUMENT_URL)).text()) as CinematicDocument;
  return loadTimeline(withDub(script, dub), { ...options, baseUrl: DOCUMENT_URL });
}
