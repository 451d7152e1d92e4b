/** What a game plays of a document, read from its compiled timeline and not from anything of the studio's. */
import { clipTimeAt, clipWeightAt, compileTimeline } from 'twopop';
import * as v from 'valibot';
import { expect } from 'vitest';
import { placementEnd } from '../../../../lib/core/timeline/scene-tracks.ts';
import { filmSet } from '../film-set.js';
import { gameOn, secondsIn } from '../open-session.js';

/** A game's own type of track. */
export const SPARKS = {
  type: 'sparks',
  schema: v.looseObject({}),
  compile: ({ bursts = [] }, context) =>
    context.times(bursts, ['bursts']).map((at, index) => ({ at, count: bursts[index].count })),
};

const { animations } = filmSet();
const lengthOf = (clip) => animations.find(({ name }) => name === clip)?.duration ?? 0;

/** For each type, the list that a track has in the document, and its events in a compiled track. */
const EVENTS = {
  audio: [
    'clips',
    ({ clips, mute }) =>
      clips.map(({ at, duration, offset, src, gainDb, loop }) => {
        const length = duration ?? (loop ? Infinity : Math.max(0, secondsIn(src) - offset));
        return { at, end: at + length, src, offset, gainDb, mute, loops: Boolean(loop) };
      }),
  ],
  dialogue: [
    'lines',
    ({ spokenLines }) =>
      spokenLines.map(({ line: { at, end, text, id, speaker }, clips: [clip] }) => ({
        at,
        end,
        text,
        id,
        speaker,
        src: clip?.src,
        offset: clip?.offset,
      })),
  ],
  marker: ['markers', ({ markers }) => markers.map(({ at, end, name }) => ({ at, end, name }))],
  wait: ['waits', (waits) => waits.map(({ at, end, name }) => ({ at, end, name }))],
  cue: ['cues', (cues) => cues.map(({ at, name, kind }) => ({ at, name, kind }))],
  note: ['notes', (notes) => notes.map(({ at, end, pitches }) => ({ at, end, pitches }))],
  camera: ['cuts', (cuts) => cuts.map(({ at, camera, lookAt, blend }) => ({ at, camera, lookAt, blend }))],
  rtpc: ['keys', ({ keys, rtpc }) => keys.map(({ x, y }) => ({ at: x, value: y, rtpc }))],
  mouth: ['keys', ({ visemes }) => Array.from(visemes?.times ?? [], (at) => ({ at }))],
  sparks: ['bursts', (bursts) => bursts],
  property: [
    'keys',
    ({ times = [], numbers, width, target, eases } = {}) =>
      Array.from(times, (at, index) => ({
        at,
        target,
        value: [...numbers.subarray(index * width, (index + 1) * width)],
        isEased: (eases[index] ?? 'linear') !== 'linear',
      })),
  ],
  sequence: ['clips', (clips) => clips.map(({ at, end, src }) => ({ at, end, src }))],
  jump: ['jumps', (jumps) => jumps.map(({ at, goTo }) => ({ at, goTo }))],
  animation: [
    'clips',
    ({ placements }) =>
      placements.map((placement) => {
        const length = lengthOf(placement.clip);
        const at = firstTime((time) => clipWeightAt({ placement, length }, time) > 0);
        return {
          at,
          end: placementEnd(placement, length),
          clip: placement.clip,
          pose: clipTimeAt({ placement, length }, 0),
        };
      }),
  ],
};

function firstTime(hasStarted) {
  let [low, high] = [0, 1000];
  while (high - low > 1e-8)
    [low, high] = hasStarted((low + high) / 2) ? [low, (low + high) / 2] : [(low + high) / 2, high];
  return high;
}

/** Each track's events are in order of time. An event `follows` if one of its times is given from a line or a marker. */
export function eventsOf(timeline, document) {
  const isRelative = (time) => typeof time === 'object' || (typeof time === 'string' && /^[a-z]/i.test(time));
  return timeline.tracks.flatMap(({ type, compiled }, track) => {
    const [list, read] = EVENTS[type];
    const written = document.tracks[track][list] ?? [];
    const follows = (item) => [item.at, item.to].some(isRelative);
    // These two are compiled in order of time, so their events cannot be matched with what is written.
    const isSorted = type === 'property' || type === 'animation';
    return read(compiled)
      .map((event, index) => ({
        ...event,
        type,
        track,
        follows: isSorted ? written.some(follows) : follows(written[index]),
      }))
      .sort((a, b) => a.at - b.at);
  });
}

export function played(text, language) {
  const document = JSON.parse(text);
  const audioLengths = Object.fromEntries(
    [...text.matchAll(/"([^"]*\.wav)"/g)].map(([, src]) => [src, secondsIn(src)]),
  );
  const timeline = compileTimeline(document, { language, audioLengths, animations, trackTypes: [SPARKS] });
  let game, set;
  const pose = (time) => (game ??= gameOn((set = filmSet()), timeline)).at(time);
  return {
    document,
    timeline,
    events: eventsOf(timeline, document),
    /** Every tenth of a second, away from the frames on which spans start and end. */
    speeds: Array.from({ length: 150 }, (_, step) => [
      0.1 * step + 0.0037,
      1 / timeline.dilationAt(0.1 * step + 0.0037),
    ]),
    inLanguage: (other) => played(text, other),
    /** The place and the direction of the picture's camera. */
    view: (time) =>
      [...pose(time).matrixWorld.elements].map((number, index, all) =>
        index < 12 ? number / Math.hypot(all[0], all[1], all[2]) : number,
      ),
    /** The numbers that a target holds in the posed scene. */
    read(target, time) {
      pose(time);
      const [name, ...steps] = target.split('.');
      const value = steps.reduce((holder, step) => holder[step], set.find(name));
      return value.toArray?.().filter(Number.isFinite) ?? [value];
    },
  };
}

const rounded = (_, value) => (typeof value === 'number' ? Math.round(value * 2e4 + 0.123) : value);
const textOf = (value) => JSON.stringify(value, rounded);
export const near = (numbers, digits = 3) => [numbers].flat().map((number) => expect.closeTo(number, digits));

/** The events as texts, for a comparison that ignores their order and the rounding of times. */
export function listOf(events, { mayFollow = false } = {}) {
  return events.map((event) => textOf({ ...event, follows: undefined, ...(mayFollow && { at: 0, end: 0 }) })).sort();
}

/**
 * Expects that the `removed` events are gone, that there is one like each of the `added`, and that all else is as it
 * was. With `movesFollowers`, what is timed from a line or a marker may have moved.
 */
export function expectEvents(
  before,
  after,
  { removed = [], added = [], movesFollowers = false, changesSpeed = false },
) {
  const kept = before.events.filter((event) => !removed.includes(event));
  const old = new Set(listOf(kept));
  // What is new comes first, so that an old event is not taken for an added one.
  const rest = after.events.toSorted((a, b) => old.has(listOf([a])[0]) - old.has(listOf([b])[0]));
  for (const wanted of added) {
    const fields = Object.keys(wanted).filter((name) => name !== 'follows');
    const index = rest.findIndex((event) => fields.every((name) => textOf(event[name]) === textOf(wanted[name])));
    const inTrack = JSON.stringify(after.events.filter(({ track }) => track === wanted.track));
    expect(index, `${JSON.stringify(wanted)} is not among ${inTrack}`).toBeGreaterThanOrEqual(0);
    rest.splice(index, 1);
  }
  expect(listOf(rest, { mayFollow: movesFollowers })).toEqual(listOf(kept, { mayFollow: movesFollowers }));
  if (movesFollowers)
    expect(listOf(rest)).toEqual(expect.arrayContaining(listOf(kept.filter(({ follows }) => !follows))));
  if (!changesSpeed) expect(textOf(after.speeds)).toBe(textOf(before.speeds));
}
