import { LevelMeter, LEVELS_PER_SECOND } from '../dsp/levels.js';
import type { Delivery, Order } from '../mixer/page-demand.js';
import { type Page, PAGE_FRAMES } from '../mixer/paged-source.js';
import type { AudioData } from '../mixer/soundtrack.js';
import type { Levels } from '../timeline/mouth.js';
import { inSlices } from './slices.js';
import type { Stream } from './stream.js';

const PAGES_ORDERED = 4;
/** A stream's levels are worked out anew when this many pages have been read, and each time that they have doubled. */
const FIRST_PAGES = 8;

const known = new WeakMap<AudioData, Promise<Levels>>();

/** The levels of a whole file, worked out once. */
export function levelsOf(data: AudioData): Promise<Levels> {
  if (!known.has(data)) known.set(data, inSlices(measure(data)));
  return known.get(data)!;
}

function* measure({ channels, sampleRate }: AudioData): Generator<void, Levels> {
  const { length } = channels[0]!;
  const meter = new LevelMeter(length, sampleRate);
  for (let start = 0; start < length; start += PAGE_FRAMES) {
    meter.add(channels.map((samples) => samples.subarray(start, start + PAGE_FRAMES)));
    yield;
  }
  return { perSecond: LEVELS_PER_SECOND, openings: meter.openings() };
}

/** Reads a stream through once, keeping none of its samples. The levels that it gives grow as it goes. */
export function scanLevels(stream: Stream, signal: AbortSignal): Levels {
  const levels = { perSecond: LEVELS_PER_SECOND, openings: new Float32Array() as Float32Array };
  if (signal.aborted) return levels;
  const meter = new LevelMeter(stream.length, stream.sampleRate);
  const count = Math.ceil(stream.length / PAGE_FRAMES);
  const arrived = new Map<number, Page>();
  const feed = stream.feed(false, () => undefined); // a play reports the same faults
  let next = 0;
  let reportAt = FIRST_PAGES;

  const close = (): void => {
    signal.removeEventListener('abort', close);
    feed.port.onmessage = null;
    feed.close();
  };
  const order = (): void => {
    const pages = Array.from({ length: Math.min(PAGES_ORDERED, count - next) }, (_, index) => next + index);
    feed.port.postMessage({ pages, spent: [] } satisfies Order);
  };
  feed.port.onmessage = ({ data }: MessageEvent<Delivery>) => {
    if ('page' in data) arrived.set(data.index, data.page);
    for (let page; (page = arrived.get(next)); arrived.delete(next++)) meter.add(page);
    if (next >= Math.min(count, reportAt)) {
      levels.openings = meter.openings();
      reportAt *= 2;
    }
    if (next < count) order();
    else close();
  };
  signal.addEventListener('abort', close);
  order();
  return levels;
}
