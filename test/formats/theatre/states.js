import theatre from '@theatre/core';
import fc from 'fast-check';
import { Remarks } from '../../../lib/formats/remarks.js';
import { theatreImporter } from '../../../lib/formats/theatre/read-theatre.js';
import { rig } from '../../support/play.js';

export const keyframe = (position, value, more) => ({
  id: 'k',
  position,
  value,
  connectedRight: true,
  handles: [0.5, 1, 0.5, 0],
  ...more,
});

/** `objects` is `{ Box: { 'position/x': keyframes } }`. */
export function sheetOf(objects, statics = {}, sequence = {}) {
  const tracksByObject = Object.entries(objects).map(([key, props]) => {
    const entries = Object.entries(props);
    const trackData = entries.map(([path, keyframes]) => [path, { type: 'BasicKeyframedTrack', keyframes }]);
    const ids = entries.map(([path]) => [JSON.stringify(path.split('/')), path]);
    return [key, { trackData: Object.fromEntries(trackData), trackIdByPropPath: Object.fromEntries(ids) }];
  });
  return {
    staticOverrides: { byObject: statics },
    sequence: {
      type: 'PositionalSequence',
      length: 10,
      subUnitsPerUnit: 30,
      tracksByObject: Object.fromEntries(tracksByObject),
      ...sequence,
    },
  };
}

export const projectOf = (sheetsById) => ({ sheetsById, definitionVersion: '0.4.0', revisionHistory: [] });
export const stateOf = (...sheet) => projectOf({ Scene: sheetOf(...sheet) });

export function read(state, options = {}) {
  const remarks = new Remarks();
  const document = theatreImporter.read(state, options, remarks);
  return { document, tracks: document.tracks, said: remarks.list.map(({ message }) => message).join('\n') };
}

const share = fc.integer({ min: 0, max: 100 }).map((percent) => percent / 100);
const between = (low, high) => share.map((part) => low + (high - low) * part);
const channel = fc.oneof(share, fc.constantFrom(0, 1));
export const VALUES = {
  number: between(-50, 50),
  color: fc.record({ r: channel, g: channel, b: channel, a: channel }, { noNullPrototype: true }),
  boolean: fc.boolean(),
  string: fc.constantFrom('#ff0000', 'open', ''),
};

/** A seeded state of `count` tracks. `reach` is how far a handle's x may lie outside 0 to 1. */
export function randomState({ seed, count, value, reach = 0, sorted = true }) {
  const [x, y] = [between(0 - reach, 1 + reach), between(-1, 2)];
  const frame = fc.record({
    position: fc.integer({ min: -2, max: 22 }).map((half) => half / 2),
    value,
    handles: fc.tuple(x, y, x, y),
    connectedRight: fc.constantFrom(true, true, true, true, false),
    type: fc.constantFrom('bezier', 'bezier', 'bezier', undefined, 'hold'),
  });
  const tracks = fc.sample(fc.array(frame, { minLength: 1, maxLength: 6 }), { seed, numRuns: count, unbiased: true });
  if (sorted) for (const keyframes of tracks) keyframes.sort((a, b) => a.position - b.position);
  return stateOf({ Box: Object.fromEntries(tracks.map((keyframes, index) => [`p${index}`, keyframes])) });
}

const isCompound = (value) => typeof value === 'object' && !('r' in value) && !('type' in value);
const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, convert(value)]));
const leavesOf = (value) => (typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [value]);

function typeOf(value) {
  if (isCompound(value)) return mapValues(value, typeOf);
  if (typeof value !== 'object') return value;
  return 'r' in value ? theatre.types.rgba() : theatre.types[value.type]('');
}

/** Each object's props as the game's code would declare them, with defaults that no track has. */
function defaultsOf({ staticOverrides, sequence }) {
  const objects = structuredClone(staticOverrides.byObject);
  for (const [key, { trackData, trackIdByPropPath }] of Object.entries(sequence.tracksByObject)) {
    for (const [written, id] of Object.entries(trackIdByPropPath)) {
      const path = [key, ...JSON.parse(written)];
      const holder = path.slice(0, -1).reduce((held, step) => (held[step] ??= {}), objects);
      if (trackData[id].keyframes.length > 0) holder[path.at(-1)] = trackData[id].keyframes[0].value;
    }
  }
  const blank = (value) => {
    if (isCompound(value)) return mapValues(value, blank);
    if (typeof value === 'object') return 'r' in value ? { r: -1, g: -1, b: -1, a: 1 } : { ...value, id: '?' };
    return { number: -999, boolean: !value, string: '?' }[typeof value];
  };
  return blank(objects);
}

/** Each leaf of `ours`, beside the same leaf of `theirs`. */
function pair(ours, theirs, pairs = []) {
  if (typeof ours !== 'object') pairs.push([ours, theirs]);
  else for (const name in ours) pair(ours[name], theirs[name], pairs);
  return pairs;
}

let projects = 0;

/**
 * Plays a state in Theatre.js and its import in a director. Gives each prop's worst error as a share of its range; a
 * colour's range is that of its widest channel, and a boolean or a string that differs counts as 1.
 */
export function errorsAgainstTheatre(state, instants = 1000) {
  const [[name, saved]] = Object.entries(state.sheetsById);
  const bind = defaultsOf(saved);
  const sheet = theatre.getProject(`Project ${projects++}`, { state }).sheet(name);
  const objects = Object.entries(bind).map(([key, props]) => [key, sheet.object(key, typeOf(props))]);
  // Theatre.js works everything out anew at each read unless someone is listening.
  const stops = objects.map(([, object]) => object.onValuesChange(() => {}, theatre.createRafDriver()));
  const { document } = read(state);
  const play = rig(document, { bind });

  const leaves = leavesOf(bind).map(() => ({ error: 0, low: Infinity, high: -Infinity }));
  for (let instant = 0; instant < instants; instant++) {
    const time = (document.duration * (instant + 0.37)) / instants;
    sheet.sequence.position = time;
    play.director.seek(time);
    play.step();
    const theirs = Object.fromEntries(objects.map(([key, object]) => [key, object.value]));
    pair(bind, theirs).forEach(([value, expected], index) => {
      const leaf = leaves[index];
      leaf.error = Math.max(leaf.error, typeof value === 'number' ? Math.abs(value - expected) : +(value !== expected));
      if (typeof expected !== 'number') return;
      [leaf.low, leaf.high] = [Math.min(leaf.low, expected), Math.max(leaf.high, expected)];
    });
  }
  stops.forEach((stop) => stop());
  if (play.warnings.length > 0) throw new Error(play.warnings[0].message);

  const widths = (value) =>
    isCompound(value)
      ? Object.values(value).flatMap(widths)
      : value.r === undefined
        ? leavesOf(value).map(() => 1)
        : [3, 1];
  return widths(bind).map((width) => {
    const group = leaves.splice(0, width);
    const range = Math.max(...group.map(({ low, high }) => high - low));
    // Theatre.js's trip through Oklab moves even a colour that stands still.
    const error = Math.max(...group.map((leaf) => leaf.error));
    return error < 5e-6 && !(range > 5e-3) ? 0 : error / (range > 0 ? range : 1);
  });
}
