import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { AnimationClip, NumberKeyframeTrack, Object3D, PerspectiveCamera, Scene } from 'three';
import { bindScene } from 'twopop/three';
import { describe, expect, test } from 'vitest';
import { setKeys } from '../../../../lib/tools/studio/edits/keys/set-keys.ts';
import { editTime } from '../../../../lib/tools/studio/playback/playhead-edit-time.ts';
import { rig, timelineOf } from '../../../support/play.js';
import { mono, render } from '../../../support/render.js';
import { timelineUser } from '../timeline-user.js';
import { editorOf, textIn } from '../support.js';

const SAMPLE_RATE = 8000;
const FILE = mono(Array(4 * SAMPLE_RATE).fill(0.5), SAMPLE_RATE);
/** In frames: the length of each item that has one. */
const LENGTH = 14;
/** It makes running time differ from story time for all that follows. */
const SLOW_START = { from: 0.1, to: 0.337, speed: 0.7 };
/** Relative times are given from this marker, which lies between two frames at every rate. */
const ANCHOR = { type: 'marker', markers: [{ name: 'anchor', at: 0.4321 }] };

const clipOf = (mode) => ({
  track: (item) => ({ type: 'audio', mode, clips: [item] }),
  item: { src: 'a' },
  isRange: true,
  isSound: true,
});
const keysOf = (fields) => (item) => ({ ...fields, keys: [{ at: 0, value: 0, ease: 'step' }, item] });

/** Each kind has a track for its item, and `read`s from a game what that item changes. */
const KINDS = {
  cue: { track: (item) => ({ type: 'cue', cues: [item] }), item: { name: 'a' }, read: ({ game }) => game.cues.length },
  key: {
    track: keysOf({ type: 'property', target: 'Door.position.y' }),
    item: { value: 1 },
    read: ({ door }) => door.position.y,
  },
  'RTPC key': {
    track: keysOf({ type: 'rtpc', rtpc: 'fear' }),
    item: { value: 1 },
    read: ({ game }) => game.director.rtpc('fear').value,
  },
  'mouth key': {
    track: (item) => ({ type: 'mouth', shapes: { D: 'Door.position.y' }, keys: [{ at: 0, viseme: 'X' }, item] }),
    item: { viseme: 'D' },
    // A shape is half made at its key.
    read: ({ door }) => door.position.y > 0.5 - 1e-7,
  },
  cut: {
    track: (item) => ({ type: 'camera', cuts: [{ at: 0, camera: 'Wide' }, item] }),
    item: { camera: 'Close' },
    read: ({ stage }) => stage.camera.name,
  },
  wait: {
    track: (item) => ({ type: 'wait', waits: [item] }),
    item: { name: 'a' },
    read: ({ game }) => game.director.state,
  },
  marker: {
    track: (item) => ({ type: 'marker', markers: [item] }),
    item: { name: 'a' },
    isLocalized: true,
    probe: ({ markers: [{ name }] }) => ({ type: 'cue', cues: [{ at: name, name }] }),
    read: ({ game }) => game.cues.length,
  },
  line: {
    track: (item) => ({ type: 'dialogue', lines: [item] }),
    item: { text: 'Run!' },
    isRange: true,
    read: ({ lines }) => lines.length,
  },
  'animation clip': {
    track: (item) => ({ type: 'animation', clips: [item] }),
    item: { clip: 'Run', fadeOut: 0 },
    isRange: true,
    read: ({ door }) => door.position.x,
  },
  note: {
    track: (item) => ({ type: 'note', instrument: 'a', notes: [item] }),
    item: { note: 'C4' },
    isRange: true,
    // A director hands its notes to an instrument ahead of time, so the note's own times are compared with the frame's.
    read: ({ game: { director, last } }) =>
      director.timeline.notes.some(({ at, end }) => at <= last.storyTime + 1e-9 && last.storyTime + 1e-9 < end),
  },
  'speed key': { item: { speed: 0.5 }, read: ({ game }) => game.last.timeScale },
  span: { item: { speed: 0.5 }, isRange: true, isSpan: true, read: ({ game }) => game.last.timeScale },
  'audio clip': clipOf('varispeed'),
  'real-time clip': clipOf('realtime'),
};

/** Each puts the selected item's start, or the edge that it returns, on frame `n`. `at` gives the time of a frame. */
const WAYS = {
  drag({ user, item, at, n, slip }) {
    const grip = (item.at + item.end) / 2;
    user.drag(item, grip, grip + at(n + slip) - item.at);
  },
  nudge({ user, start, n }) {
    for (let frame = start; frame !== n; frame += Math.sign(n - start)) user.run(n > start ? 'later' : 'earlier');
  },
  paste({ user, at, n, slip }) {
    user.run('cut');
    user.player.seek(at(n + Math.abs(slip)));
    user.run('paste');
  },
  duplicate({ user, item }) {
    user.run('duplicate');
    user.select(item);
    user.run('remove');
  },
  'add during play'({ user, kind, item, at, n, slip }) {
    user.player.seek(at(n));
    user.playFor(1000 * at(Math.abs(slip)));
    user.run(kind.isSpan ? 'slow' : 'add');
    const added = user.editor.selected.value;
    const { value } = added[0];
    user.select(item);
    user.run('remove');
    user.select(...user.editor.state.value.itemsWith(new Set(added.map(({ id }) => id))));
    for (const [field, wanted] of Object.entries(kind.item))
      if (value[field] !== wanted && field !== 'name') user.set(field, wanted);
  },
  'key after play'({ user, at, n, slip }) {
    user.run('remove');
    user.player.seek(at(n));
    user.playFor(1000 * at(Math.abs(slip)));
    user.run('stop');
    const time = editTime(user.session);
    user.session.do('', (state) => setKeys(state, time, [['Door.position.y', 1]]));
  },
  'trim the start'({ user, item, at, n, slip }) {
    user.drag(item, item.at - 0.005, at(n + slip) - 0.005);
  },
  'trim the end'({ user, item, at, n, slip }) {
    user.drag(item, item.end + 0.005, at(n + slip) + 0.005);
    return 'end';
  },
  'trim the end to the playhead'({ user, at, n, slip }) {
    user.player.seek(at(n + Math.abs(slip)));
    user.run('trimEnd');
    return 'end';
  },
};

/** The frame that a way is to reach from the frame `start`, or undefined if the way is not for that kind. */
function goalOf(way, name, start, distance, rate) {
  const { isRange } = KINDS[name];
  if (way === 'key after play' && name !== 'key') return undefined;
  if (way === 'duplicate') return start + (isRange ? LENGTH : Math.round(rate / 2));
  if (!way.startsWith('trim')) return start + distance;
  const inside = 4 + (Math.abs(distance) % (LENGTH - 7));
  return isRange ? start + inside : undefined;
}

/** A frame in each form that a document can have it. */
function formsOf(frame, fps, rate, kind, name) {
  const whole = Math.round(rate);
  const two = (count) => String(Math.floor(count)).padStart(2, '0');
  const relative = `anchor+${frame / rate - ANCHOR.markers[0].at}`;
  const inFrames = [`${frame}f`, `00:00:${two(frame / whole)}:${two(frame % whole)}`];
  if (name === 'real-time clip') return [relative, timelineOf({ dilation: [SLOW_START] }).runningTime(frame / rate)];
  const forms = [frame / rate, Number((frame / rate).toFixed(6)), relative, ...(fps ? inFrames : [])];
  return kind.isLocalized ? [...forms, { en: 1, de: relative }, { de: frame / rate }] : forms;
}

function documentOf(fps, kind, at, end, length) {
  const extent = kind.isSpan ? { from: at, to: end } : { at, ...(kind.isRange && { duration: length }) };
  const item = { ...extent, ...kind.item };
  return {
    fps,
    duration: 16,
    rtpcs: [{ name: 'fear', min: 0, max: 1, default: 0 }],
    dilation: [SLOW_START, ...(kind.track ? [] : [item])],
    tracks: [ANCHOR, ...(kind.track ? [kind.track(item)] : [])],
  };
}

/** Plays from three frames before `n`, a frame at a time, and gives the frames on which what the kind reads changes. */
function framesOfChanges(timeline, kind, at, n) {
  const door = Object.assign(new Object3D(), { name: 'Door' });
  const cameras = ['Wide', 'Close'].map((name) => Object.assign(new PerspectiveCamera(), { name }));
  const animations = [new AnimationClip('Run', 2, [new NumberKeyframeTrack('Door.position[x]', [0, 2], [1, 1])])];
  const stage = bindScene(new Scene().add(door, ...cameras), { animations });
  const world = { door, stage, game: rig(timeline, { bind: stage }), lines: [] };
  const { director } = world.game;
  director.subtitles$.subscribe((lines) => (world.lines = lines));
  director.seek(at(n - 3));
  world.game.start();
  const changes = [];
  for (let frame = n - 2, last = kind.read(world); frame <= n + 1; frame++) {
    world.game.step(1000 * (timeline.runningTime(at(frame)) - timeline.runningTime(at(frame - 1))));
    if (kind.read(world) !== last) changes.push(frame);
    last = kind.read(world);
  }
  director.dispose();
  return changes;
}

describe.each([
  [23.976, 24000 / 1001],
  [24, 24],
  [25, 25],
  [30, 30],
  [60, 60],
  [undefined, 60],
])('at an fps of %s', (fps, rate) => {
  const at = (frame) => frame / rate;
  const draw = fc.record({
    start: fc.integer({ min: 60, max: 200 }),
    distance: fc.oneof(fc.integer({ min: -22, max: -2 }), fc.integer({ min: 2, max: 22 })),
    form: fc.nat(),
    /** The share of a frame by which the pointer or the playhead misses it. */
    slip: fc.integer({ min: -40, max: 40 }).map((percent) => percent / 100),
  });

  test.each(Object.keys(KINDS))(
    'every %s that is put on frame n, in any way, takes effect on frame n',
    async (name) => {
      const kind = KINDS[name];
      const options = { language: kind.isLocalized ? 'de' : undefined };
      const ways = Object.keys(WAYS);
      const seed = Math.round(rate * 1000) + Object.keys(KINDS).indexOf(name);
      const numRuns = Number(process.env.TWOPOP_FUZZ ?? 1) * 2 * ways.length;
      for (const [index, { start, distance, form, slip }] of fc
        .sample(draw, { seed, numRuns, unbiased: true })
        .entries()) {
        const way = ways[index % ways.length];
        const n = goalOf(way, name, start, kind.isSpan && way.startsWith('add') ? 40 : distance, rate);
        if (n === undefined) continue;
        const [from, to] = [start, start + LENGTH].map((frame) => {
          const forms = formsOf(frame, fps, rate, kind, name);
          return forms[form % forms.length];
        });
        const user = await timelineUser(documentOf(fps, kind, from, to, at(LENGTH)), options);
        const item = user.laneAt(kind.track ? -1 : 0).items.at(-1);
        user.select(item);
        const edge = WAYS[way]({ user, kind, item, at, start, n, slip });

        const text = textIn(user.editor);
        const story = `${way} from ${JSON.stringify(from)} to frame ${n}: ${user.said.join(' ')}\n${text}`;
        const reopened = await editorOf(text, options);
        const [shown] = reopened.state.value.lanes.at(kind.track ? -1 : 0).items.slice(-1);
        expect(edge === 'end' ? shown.end : shown.at, story).toBeCloseTo(at(n), 9);

        const saved = parse(text);
        if (kind.isSound) {
          const [samples] = await render(saved, { a: FILE }, { sampleRate: SAMPLE_RATE });
          const isHeard = (sample) => sample > 0.25;
          const found = edge === 'end' ? samples.findLastIndex(isHeard) + 1 : samples.findIndex(isHeard);
          const wanted = reopened.state.value.timeline.runningTime(at(n)) * SAMPLE_RATE;
          expect(Math.abs(found - wanted), story).toBeLessThan(2);
          continue;
        }
        if (kind.probe) saved.tracks.push(kind.probe(saved.tracks.at(-1)));
        const timelines = [timelineOf(saved, options), ...(kind.probe ? [] : [user.editor.state.value.timeline])];
        for (const timeline of timelines) expect(framesOfChanges(timeline, kind, at, n), story).toEqual([n]);
      }
    },
  );
});
