/** Edits of the dilation, which has spans of slow motion and keys of a speed curve. */
import { type Fields, idOf, revise } from '../../../compiler/index.js';
import { MAX_DILATION, MIN_DILATION } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Edge, Item } from '../document/lane.js';
import { anchorAt, tieItems } from './relative-times/tie-to-anchor.js';
import { addItems, type Change, reviseItem } from './basic-edits.js';

/** The speed of a new span: slow enough to hear, with room to drag it both ways. */
const FIRST_SPEED = 0.25;

export function speedOf({ speed, dilation }: Fields): number {
  return typeof speed === 'number' ? speed : typeof dilation === 'number' ? 1 / dilation : 1;
}

/** A span's ramps, in story seconds. */
export function rampsOf({ times }: DocumentState, { ramp }: Fields): [rampIn: number, rampOut: number] {
  const [rampIn = 0, rampOut = rampIn] = [ramp].flat().map((written) => times.read(written) ?? 0);
  return [rampIn, rampOut];
}

/**
 * Adds a span over [from, to), shortened so that it overlaps no neighbour. With `follows`, a span that starts or ends
 * on the edge of a line or a marker is tied to that edge.
 */
export function addSpan(state: DocumentState, from: number, to: number, { follows = false } = {}): Change {
  const spans = state.dilation.items.filter(({ isRange }) => isRange);
  const floor = spans.reduce((most, { end }) => (end <= from ? Math.max(most, end) : most), 0);
  const ceiling = spans.reduce((least, { at }) => (at >= from ? Math.min(least, at) : least), Infinity);
  const [start, end] = [Math.max(floor, Math.min(from, to)), Math.min(ceiling, Math.max(from, to))];
  const span = { from: state.times.write(start), to: state.times.write(end), speed: FIRST_SPEED };
  const document = addItems(state.document, state.dilation, [[span, start]]);
  // Both ends are tied to one anchor. With two anchors, a new take could put the end before the start.
  const anchor =
    follows && end > start ? ((start > 0 ? anchorAt(state, start) : undefined) ?? anchorAt(state, end)) : undefined;
  return {
    document: anchor ? tieItems(state.with(document), new Set([idOf(span)]), anchor) : document,
    selects: [span],
  };
}

/** Adds a key that ramps to the next key. */
export function addSpeedKey(state: DocumentState, at: number, speed: number): Change {
  return addKey(state, at, { speed: roundSpeed(speed), ease: 'linear' });
}

/** Adds a key with the speed that the existing keys give at `at`. Spans are ignored. */
export function addKeyOnCurve(state: DocumentState, at: number): Change {
  const keys = state.dilation.items.filter(({ isRange }) => !isRange);
  const { timeline } = state.with(revise(state.document, { dilation: keys.map(({ value }) => value) }));
  const earlier = keys.filter((key) => key.at <= at);
  const ease = earlier.length === keys.length ? 'linear' : earlier.at(-1)?.value.ease;
  // The timeline's dilation includes that of the shots, which the key must not repeat.
  const ofShots =
    timeline.shots.length > 0 ? state.with(revise(state.document, { dilation: [] })).timeline.dilationAt(at) : 1;
  return addKey(state, at, { speed: Number((ofShots / timeline.dilationAt(at)).toPrecision(4)), ease });
}

function addKey({ document, dilation, times }: DocumentState, at: number, fields: Fields): Change {
  const key = revise({ at: times.write(at) }, fields);
  return { document: addItems(document, dilation, [[key, at]]), selects: [key] };
}

/** Sets the speed of a key or a span, as `speed` or as `dilation`, whichever the entry has. */
export function withSpeed(entry: Fields, speed: number): Fields {
  const rounded = roundSpeed(speed);
  return revise(entry, 'dilation' in entry ? { dilation: Number((1 / rounded).toPrecision(3)) } : { speed: rounded });
}

export function setRamp(state: DocumentState, span: Item, edge: Edge, seconds: number): Fields {
  const ramps = rampsOf(state, span.value);
  const side = edge === 'start' ? 0 : 1;
  ramps[side] = Math.max(0, Math.min(span.end - span.at - ramps[1 - side]!, seconds));
  return reviseItem(state.document, span, { ramp: writeRamps(state, span.value, ramps) });
}

/** A span's `ramp`, scaled down if the two ramps together do not fit in `length`. */
export function fitRamps(state: DocumentState, span: Fields, length: number): unknown {
  const [rampIn, rampOut] = rampsOf(state, span);
  const share = length / (rampIn + rampOut);
  return share >= 1 || span.ramp === undefined ? span.ramp : writeRamps(state, span, [rampIn * share, rampOut * share]);
}

function writeRamps({ times }: DocumentState, { ramp }: Fields, ramps: readonly [number, number]): unknown {
  const [oldIn, oldOut = oldIn] = [ramp].flat();
  const [rampIn, rampOut] = [oldIn, oldOut].map((old, side) => times.rewrite(old, ramps[side]!));
  if (ramps[0] === 0 && ramps[1] === 0) return undefined;
  return rampIn === rampOut ? rampIn : [rampIn, rampOut];
}

/** Rounds to two significant figures, within the range of the time stretcher. */
function roundSpeed(speed: number): number {
  return Math.min(1 / MIN_DILATION, Math.max(1 / MAX_DILATION, Number(speed.toPrecision(2))));
}
