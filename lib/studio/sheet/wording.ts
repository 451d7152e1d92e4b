/** How times and items are put into words, on the sheet and for screen readers. */
import { speedText } from '../../time/speed-text.js';
import { formatTimecode } from '../../time/timecode.js';
import type { Edition } from '../edition/edition.js';
import type { Item } from '../edition/lane.js';
import type { Times } from '../edition/times.js';
import { speedOf } from '../edits/dilation.js';
import type { Unit } from './view.js';

export function timeText(seconds: number, unit: Unit, times: Times): string {
  if (unit === 'seconds') return `${Number(seconds.toFixed(3))} s`;
  const frame = times.frameAt(seconds);
  return unit === 'frames' ? `${frame}f` : formatTimecode(frame * times.frame, times.rate);
}

export function labelOf({ lane, value }: Item, { voice }: Edition): string {
  if (lane.isDilation) return speedText(speedOf(value));
  if (lane.type === 'camera') return typeof value.camera === 'string' ? value.camera : 'gameplay camera';
  const { name, text, clip, src, viseme, id } = value;
  const note = Array.isArray(value.note) ? value.note.join(' ') : value.note;
  const file = typeof src === 'string' ? src.replace(/^.*\//, '') : undefined;
  const said = voice.pick(text).value;
  const label: unknown = [name, said, id, clip, file, viseme, note, value.value].find(
    (each) => each !== undefined && each !== '',
  );
  return (typeof label === 'string' ? label : label === undefined ? '' : JSON.stringify(label)).replace(/\s+/g, ' ');
}

/** What the items of each type of lane are called. */
const NOUNS = new Map(
  Object.entries({
    audio: 'clip',
    animation: 'clip',
    dialogue: 'line',
    camera: 'cut',
    cue: 'cue',
    marker: 'marker',
    wait: 'wait',
    note: 'note',
    property: 'key',
    rtpc: 'key',
    mouth: 'key',
    dilation: 'key',
  }),
);

export function nounOf(type: string): string {
  return NOUNS.get(type) ?? 'item';
}

/** Such as `cue`, or `3 keys`. */
export function countOf(items: readonly Item[]): string {
  const nouns = new Set(items.map(({ lane, isRange }) => (lane.isDilation && isRange ? 'span' : nounOf(lane.type))));
  const [noun = 'item'] = nouns.size === 1 ? nouns : [];
  return items.length === 1 ? noun : `${items.length} ${noun}s`;
}
