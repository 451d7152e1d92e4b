import { MAX_DILATION, MIN_DILATION } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import { type Fields, idOf, revise } from '../text/fields.js';
import { anchorAt, tieItems } from './anchors.js';
import { addItems, type Change, reviseItems } from './items.js';
import type { Edge } from './move.js';

/** That of a new span: slow enough to hear, and with room both ways. */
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
 * A span over [from, to), which stops short of the spans on either side of `from`. If it `follows`, and an end of it lies
 * on one of a line or a marker, the whole span is timed from there.
 */
export function addSpan(edition: DocumentState, from: number, to: number, { follows = false } = {}): Change {
  const spans = edition.dilation.items.filter(({ isRange }) => isRange);
  const floor = spans.reduce((most, { end }) => (end <= from ? Math.max(most, end) : most), 0);
  const ceiling = spans.reduce((least, { at }) => (at >= from ? Math.min(least, at) : least), Infinity);
  const [start, end] = [Math.max(floor, Math.min(from, to)), Math.min(ceiling, Math.max(from, to))];
  const span = { from: edition.times.fresh(start), to: edition.times.fresh(end), speed: FIRST_SPEED };
  const document = addItems(edition.document, edition.dilation, [[span, start]]);
  // Each end from a name of its own would turn the span inside out when the two change places.
  const anchor =
    follows && end > start ? ((start > 0 ? anchorAt(edition, start) : undefined) ?? anchorAt(edition, end)) : undefined;
  return {
    document: anchor ? tieItems(edition.with(document), new Set([idOf(span)]), anchor) : document,
    selects: [span],
  };
}

/** A key that ramps to the next. */
export function addSpeedKey(edition: DocumentState, at: number, speed: number): Change {
  const key = { at: edition.times.fresh(at), speed: roundSpeed(speed), ease: 'linear' };
  return { document: addItems(edition.document, edition.dilation, [[key, at]]), selects: [key] };
}

/** A key on the curve that the other keys make, whatever span lies over it. */
export function addKeyOnCurve(edition: DocumentState, at: number): Change {
  const keys = edition.dilation.items.filter(({ isRange }) => !isRange);
  const { timeline } = edition.with(revise(edition.document, { dilation: keys.map(({ value }) => value) }));
  const isLast = keys.every((key) => key.at <= at);
  const ease = isLast ? 'linear' : keys.filter((key) => key.at <= at).at(-1)?.value.ease;
  const key = revise(
    { at: edition.times.fresh(at), speed: Number((1 / timeline.dilationAt(at)).toPrecision(4)) },
    { ease },
  );
  return { document: addItems(edition.document, edition.dilation, [[key, at]]), selects: [key] };
}

/** An entry at another speed, in the unit that it is written in. */
export function withSpeed(entry: Fields, speed: number): Fields {
  const rounded = roundSpeed(speed);
  return revise(entry, 'dilation' in entry ? { dilation: Number((1 / rounded).toPrecision(3)) } : { speed: rounded });
}

export function setRamp(edition: DocumentState, span: Item, edge: Edge, seconds: number): Fields {
  const ramps = rampsOf(edition, span.value);
  const side = edge === 'start' ? 0 : 1;
  ramps[side] = Math.max(0, Math.min(span.end - span.at - ramps[1 - side]!, seconds));
  const ramp = writeRamps(edition, span.value, ramps);
  return reviseItems(edition.document, [{ item: span, value: revise(span.value, { ramp }) }]);
}

/** A span's `ramp`, shortened if it has to be for a new length. */
export function fitRamps(edition: DocumentState, span: Fields, length: number): unknown {
  const [rampIn, rampOut] = rampsOf(edition, span);
  const share = length / (rampIn + rampOut);
  return share >= 1 || span.ramp === undefined
    ? span.ramp
    : writeRamps(edition, span, [rampIn * share, rampOut * share]);
}

function writeRamps({ times }: DocumentState, { ramp }: Fields, ramps: readonly [number, number]): unknown {
  const [oldIn, oldOut = oldIn] = [ramp].flat();
  const [rampIn, rampOut] = [oldIn, oldOut].map((old, side) => times.like(old, ramps[side]!));
  if (ramps[0] === 0 && ramps[1] === 0) return undefined;
  return rampIn === rampOut ? rampIn : [rampIn, rampOut];
}

/** To two figures, and within what the stretcher can do. */
function roundSpeed(speed: number): number {
  return Math.min(1 / MIN_DILATION, Math.max(1 / MAX_DILATION, Number(speed.toPrecision(2))));
}
