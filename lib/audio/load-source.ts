import type { AudioData, Soundtrack } from '../mixer/soundtrack.js';
import { reasonOf, type Warning } from '../time/warning.js';
import type { Timeline } from '../timeline/timeline.js';
import { toPlayable } from './audio-data.js';
import { decodeAudio } from './decode.js';

/** Serves a clip's `src` from anywhere: as decoded samples, or as the bytes of a file. */
export type AudioLoader = (
  src: string,
) => Promise<AudioData | ArrayBuffer | Uint8Array> | AudioData | ArrayBuffer | Uint8Array;

/** Where audio files come from. */
export interface LoadOptions {
  /** What a relative `src` is relative to, in a document given as an object. By default, the page. */
  readonly baseUrl?: string | URL;
  /** Serves each `src` in place of `fetch`, for bundled or generated sound. */
  readonly load?: AudioLoader;
}

/** A file's samples, or why there are none. */
export type Loaded = { readonly data: AudioData } | { readonly fault: Warning };

/** What `loadTimeline` decoded in order to measure it, so that nothing is fetched twice. */
export const measured = new WeakMap<Timeline, ReadonlyMap<string, AudioData>>();

/** Resolves against `base`, and that against the page. */
export function resolveUrl(url: string | URL, base?: string | URL): string {
  const page = typeof document === 'undefined' ? undefined : document.baseURI;
  return new URL(url, base === undefined ? page : new URL(base, page)).href;
}

/** Fetches a file, or throws with the reason. */
export async function fetchFile(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  return response;
}

/** Whether a server gave its index page, as development servers do for a file that is missing. */
export function isWebPage(bytes: ArrayBuffer | Uint8Array): boolean {
  return /^\s*<(!doctype )?html/i.test(new TextDecoder().decode(bytes.slice(0, 100)));
}

export const WEB_PAGE = 'the server answered with a web page, as many do in place of a 404';

/** Loads and decodes one file. It never rejects. */
export async function loadSource(src: string, { baseUrl, load }: LoadOptions, signal?: AbortSignal): Promise<Loaded> {
  let content: AudioData | ArrayBuffer | Uint8Array;
  try {
    content = await (load ? load(src) : (await fetchFile(resolveUrl(src, baseUrl), signal)).arrayBuffer());
    if (isBytes(content) && isWebPage(content)) throw new Error(WEB_PAGE);
  } catch (cause) {
    const message = `The audio file "${src}" could not be fetched: ${reasonOf(cause)}. Check the path, and that the file is served.`;
    return { fault: { code: 'fetch-failed', message, cause } };
  }
  try {
    return { data: toPlayable(isBytes(content) ? await decodeAudio(content) : content) };
  } catch (cause) {
    const message = `The audio file "${src}" could not be decoded: ${reasonOf(cause)}. Check that it is whole, and in a format such as WAV, FLAC, Ogg or MP3.`;
    return { fault: { code: 'decode-failed', message, cause } };
  }
}

/** Starts loading each file that the tracks name, unless it is `known` or was decoded with the timeline. */
export function loadSources(
  timeline: Timeline,
  tracks: Timeline['audio'],
  options: LoadOptions,
  known = new Map<string, Promise<Loaded>>(),
): Map<string, Promise<Loaded>> {
  for (const { src } of tracks.flatMap((track) => track.clips)) {
    const data = measured.get(timeline)?.get(src);
    if (!known.has(src)) known.set(src, data ? Promise.resolve({ data }) : loadSource(src, options));
  }
  return known;
}

export function toSoundtrack(
  { duration, map, rtpcs }: Timeline,
  stems: Timeline['audio'],
  sources: Soundtrack['sources'],
): Soundtrack {
  return { duration, segments: map.segments, stems, rtpcs, params: [], sources };
}

function isBytes(content: unknown): content is ArrayBuffer | Uint8Array {
  return content instanceof ArrayBuffer || content instanceof Uint8Array;
}
