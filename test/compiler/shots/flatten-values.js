/**
 * Works out, tick by tick, the value that overlapping tracks give one target.
 *
 * A curve has `before(tick)` and `at(tick)`, its values just before a tick and at it, and `ease(tick)`, its shape up to
 * the next tick. A layer is a curve that applies `from` one tick `to` another, and then leaves the value `last`.
 */
import { seconds, ticks } from '../../support/shots/random.js';
import { CLIPS } from '../../support/shots/test-set.js';

/** Each ease and its slope. All are cubics at most, so any part of one is exactly a Bezier ease. */
const EASES = {
  step: [() => 0, () => 0],
  linear: [(x) => x, () => 1],
  'quad-in': [(x) => x * x, (x) => 2 * x],
  'cubic-out': [(x) => 1 - (1 - x) ** 3, (x) => 3 * (1 - x) ** 2],
};
/** No document lasts until this tick. */
const HORIZON = 300;

export const constant = (value) => ({ before: () => value, at: () => value, ease: () => 'linear' });
const jumps = (curve, tick) => curve.before(tick) !== curve.at(tick);
const glides = (curve, tick) => curve.at(tick) !== curve.before(tick + 1);

export function curveOfKeys(keys) {
  /** The curve between the two keys around the tick from `tick` to the next. */
  const around = (tick) => {
    const index = keys.findLastIndex(({ at }) => ticks(at) <= tick);
    const [first, next] = [keys[index], keys[index + 1]];
    if (!first || !next) return { valueAt: () => (first ?? next).value, ease: 'linear' };
    const [ease, slope] = EASES[first.ease ?? 'linear'];
    const share = (time) => (time - ticks(first.at)) / (ticks(next.at) - ticks(first.at));
    const [a, b] = [share(tick), share(tick + 1)];
    const handle = (x) => (slope(x) * (b - a)) / (3 * (ease(b) - ease(a)));
    return {
      valueAt: (time) => first.value + (next.value - first.value) * ease(share(time)),
      ease: first.ease === 'step' ? 'linear' : [1 / 3, handle(a), 2 / 3, 1 - handle(b)],
    };
  };
  return {
    before: (tick) => around(tick - 1).valueAt(tick),
    at: (tick) => around(tick).valueAt(tick),
    ease: (tick) => around(tick).ease,
  };
}

/** The x of an arm, under clips that do not overlap. It is undefined before the first. */
export function curveOfClips(clips) {
  const valueAt = (tick, isBefore) => {
    const started = clips.findLast(({ at }) => ticks(at) <= tick - isBefore);
    if (!started) return undefined;
    const { clip, at, duration, offset } = started;
    const hasStopped = tick >= ticks(at + duration);
    const time = ticks(offset) + Math.min(ticks(duration), tick - ticks(at));
    // A loop shows its last pose just before it wraps, and also if it stops there.
    const wraps = Math.floor((time - Number(isBefore || hasStopped)) / CLIPS[clip]);
    return 1 + time - Math.max(0, wraps) * CLIPS[clip];
  };
  const startsAt = (tick) => clips.some(({ at }) => ticks(at) === tick);
  const lastAt = (tick) => valueAt(tick, !startsAt(tick));
  return {
    startsAt,
    lastAt,
    before: (tick) => valueAt(tick, true),
    at: (tick) => valueAt(tick, false),
    ease: () => 'linear',
  };
}

/** The part of a layer that a shot shows, in the parent's ticks. Undefined if it shows none. */
export function trimLayer(layer, { from, to, shift, showsEnd }) {
  if (layer.from > to || (layer.from === to && !showsEnd)) return undefined;
  return {
    ...layer,
    before: (tick) => layer.before(tick - shift),
    at: (tick) => layer.at(tick - shift),
    ease: (tick) => layer.ease(tick - shift),
    lastAt: (tick) => (layer.lastAt ?? layer.at)(tick - shift),
    startsAt: (tick) => (tick - shift < to || showsEnd) && layer.startsAt?.(tick - shift),
    from: Math.max(layer.from, from) + shift,
    to: Math.min(layer.to, to) + shift,
    last: layer.to <= to ? layer.last : showsEnd ? (layer.lastAt ?? layer.at)(to) : layer.before(to),
  };
}

/**
 * Plays the layers of one property from tick 0 up to `end`. A later layer wins. When a layer ends, those beneath it pause
 * until they next change, except for a game's own tracks. Returns the curve of each tick, and the state just before `end`.
 */
function play(layers, initial, end) {
  const paused = new Set(layers.filter(({ startsPaused }) => startsPaused));
  const curves = [];
  let value = initial;
  const finish = (layer, playing) => {
    for (const other of playing.slice(0, playing.indexOf(layer))) if (!other.isOwn) paused.add(other);
  };
  for (let tick = 0; ; tick++) {
    const before = layers.filter(({ from, to }) => from < tick && tick <= to);
    for (const layer of before) {
      // A clip that starts moves its target, even to the pose in which the clip before it stopped.
      if (layer.to === tick && (layer.last !== layer.before(tick) || layer.startsAt?.(tick))) paused.delete(layer);
      if (!paused.has(layer)) value = layer.to === tick ? layer.last : layer.before(tick);
    }
    const ending = before.findLast((layer) => layer.to === tick && !paused.has(layer));
    const goingOn = before.filter((layer) => layer.to > tick || layer === ending);
    if (ending) finish(ending, goingOn);
    if (tick === end) return { curves, value, paused };

    const now = layers.filter(({ from, to }) => from <= tick && (tick < to || from === tick));
    for (const layer of now) if (layer.from < tick && jumps(layer, tick)) paused.delete(layer);
    for (const layer of now) {
      if (layer.startsPaused && layer.from === tick && jumps(layer, tick)) paused.delete(layer);
      if (layer.to !== tick || paused.has(layer)) continue;
      value = layer.last;
      finish(layer, now);
    }
    for (const layer of now) if (glides(layer, tick)) paused.delete(layer);
    curves.push(now.findLast((layer) => layer.to > tick && !paused.has(layer)) ?? constant(value));
  }
}

/** The layers of one property in one use of a shot. What was left behind before the trim lies beneath the others. */
export function trimLayers(layers, use) {
  const { value, paused } = play(layers, undefined, use.from);
  const isOver = ({ from, to }) => to <= use.from && from < use.from;
  const left = { ...layers[0], ...constant(value), from: use.from, to: use.from, last: value, startsPaused: false };
  const others = layers
    .filter((layer) => !isOver(layer))
    .map((layer) => ({ ...layer, startsPaused: paused.has(layer) }));
  const hasLeft = layers.some(isOver) && value !== undefined;
  return [...(hasLeft ? [left] : []), ...others].flatMap((layer) => trimLayer(layer, use) ?? []);
}

export function keysOfLayers(layers, end) {
  const { curves } = play(layers, 0, end + 1);
  return keysOf((tick) => curves[tick], end);
}

/** Two keys for each tick. `curveAt` gives the curve that applies from a tick to the next. */
export function keysOf(curveAt, end) {
  return Array.from({ length: end + 1 }, (_, tick) => {
    const curve = curveAt(tick);
    return [
      { at: seconds(tick), value: curve.at(tick), ease: curve.ease(tick) },
      { at: seconds(tick + 1), value: curve.before(tick + 1) },
    ];
  }).flat();
}

/** An RTPC follows the layer that started last. After that ends, the value holds until the curve beneath it changes. */
export function overlay(base, layers) {
  return [...layers]
    .sort((a, b) => a.from - b.from)
    .reduce((beneath, layer) => {
      const changesAt = (tick) =>
        glides(beneath, tick) || (tick > layer.from && (jumps(beneath, tick) || beneath.resumesAt?.(tick)));
      let resumes = layer.to;
      while (resumes < HORIZON && !changesAt(resumes)) resumes++;
      const held = constant(layer.last);
      const curveAt = (tick) => (tick < layer.from || tick >= resumes ? beneath : tick < layer.to ? layer : held);
      return {
        before: (tick) => curveAt(tick - 1).before(tick),
        at: (tick) => curveAt(tick).at(tick),
        ease: (tick) => curveAt(tick).ease(tick),
        // A lower curve changes here, even if it changes to the value that this layer has held.
        resumesAt: (tick) => tick === resumes || (tick > resumes && beneath.resumesAt?.(tick)),
      };
    }, base);
}

/** The layers of an RTPC in one use of a shot. Those that start before the trim become one. */
export function trimRtpcLayers(layers, use) {
  const early = layers.filter(({ from }) => from < use.from).sort((a, b) => a.from - b.from);
  const later = layers.filter(({ from }) => from >= use.from);
  if (early.length > 0) {
    const [first] = early;
    const curve = overlay(first.to < Infinity ? overlay(constant(first.last), [first]) : first, early.slice(1));
    const to = Math.max(use.from, ...early.map((layer) => layer.to));
    later.unshift({
      ...curve,
      resumesAt: undefined,
      from: use.from,
      to,
      last: to < Infinity ? curve.at(to) : undefined,
    });
  }
  return later.flatMap((layer) => trimLayer(layer, use) ?? []);
}
