import type { MouthLevels, PcmAudio } from '../../core/index.js';
import { LevelMeter, LEVELS_PER_SECOND } from '../dsp/mouth-levels.js';
import type { PageResponse, PageRequest } from '../renderer/prefetch/page-requests.js';
import { PAGE_FRAMES } from '../renderer/sources/paged-source.js';
import type { Stream } from '../streaming/stream.js';
import { inSlices } from './time-slices.js';

const PAGES_PER_REQUEST = 4;

const known = new WeakMap<PcmAudio, Promise<MouthLevels>>();

/** Measures how far a mouth opens at each moment of a decoded file, once. */
export function levelsOf(data: PcmAudio): Promise<MouthLevels> {
  if (!known.has(data)) known.set(data, inSlices(measure(data)));
  return known.get(data)!;
}

function* measure({ channels, sampleRate }: PcmAudio): Generator<void, MouthLevels> {
  const { length } = channels[0]!;
  const meter = new LevelMeter(length, sampleRate);
  for (let start = 0; start < length; start += PAGE_FRAMES) {
    meter.add(
      channels.map((samples) => samples.subarray(start, start + PAGE_FRAMES)),
      start,
    );
    yield;
  }
  yield* computeAllOpenings(meter, length);
  return { perSecond: LEVELS_PER_SECOND, openings: meter.openings };
}

function* computeAllOpenings(meter: LevelMeter, length: number): Generator<void, void> {
  for (let start = 0; start <= length; start += PAGE_FRAMES) {
    meter.computeOpenings(start, PAGE_FRAMES);
    yield;
  }
}

/**
 * Measures the mouth levels of a stream in the background. Reads each page once, starting wherever a mouth needs
 * levels, and keeps no samples. A page's levels are first scaled to the loudness of the pages read so far, and at the
 * end to the loudness of the whole file.
 */
export function scanLevels(stream: Stream, signal: AbortSignal): MouthLevels {
  const meter = new LevelMeter(stream.length, stream.sampleRate);
  const count = Math.ceil(stream.length / PAGE_FRAMES);
  const unread = new Set(Array(count).keys());
  let next = 0;
  const want = (time: number): void => void (next = Math.floor((time * stream.sampleRate) / PAGE_FRAMES));
  const levels = { perSecond: LEVELS_PER_SECOND, openings: meter.openings, want };
  if (signal.aborted) return levels;
  const feed = stream.feed(false, () => undefined); // A play reports the same errors.

  const close = (): void => {
    signal.removeEventListener('abort', close);
    feed.port.onmessage = null;
    feed.close();
  };
  const requestPages = (): void => {
    const pages: number[] = [];
    for (let page = next; pages.length < Math.min(PAGES_PER_REQUEST, unread.size); page = (page + 1) % count)
      if (unread.has(page)) pages.push(page);
    next = pages[0] ?? 0;
    feed.port.postMessage({ pages, spent: [] } satisfies PageRequest);
  };
  feed.port.onmessage = ({ data }: MessageEvent<PageResponse>) => {
    if (!('page' in data) || !unread.delete(data.index)) return;
    meter.add(data.page, data.index * PAGE_FRAMES);
    meter.computeOpenings(data.index * PAGE_FRAMES, PAGE_FRAMES);
    if (unread.size > 0) requestPages();
    else {
      close();
      void inSlices(computeAllOpenings(meter, stream.length));
    }
  };
  signal.addEventListener('abort', close);
  requestPages();
  return levels;
}
