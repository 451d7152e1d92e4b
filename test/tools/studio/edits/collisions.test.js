import { expect, test } from 'vitest';
import { addTrack, trackTypesOf } from '../../../../lib/tools/studio/edits/add-track-or-item.ts';
import { cueTrack } from '../../../support/play.js';
import { timelineUser } from '../timeline-user.js';
import { SCENE_CONTENTS, textIn } from '../support.js';

const keysOf = (target, ...values) => ({
  type: 'property',
  target,
  keys: values.map((value, at) => ({ at: at + 1, value })),
});
const cutsOf = (...cameras) => ({ type: 'camera', cuts: cameras.map((camera, at) => ({ at: at + 1, camera })) });
const timesAnd = (field, { items }) => items.map(({ at, value }) => [at, value[field]]);

const EXCLUSIVE = [
  ['key', { tracks: [keysOf('a.b', 0.5, 2)] }, 'value', 0.5],
  ['cut', { tracks: [cutsOf('Wide', 'Close')] }, 'camera', 'Wide'],
  ['key', { dilation: [0.5, 2].map((speed, at) => ({ at: at + 1, speed })) }, 'speed', 0.5],
];

test.each(EXCLUSIVE)(
  'a %s that is dropped on another replaces it, and says so',
  async (noun, document, field, first) => {
    const user = await timelineUser({ fps: 30, ...document });
    user.drag(user.laneAt(-1).items[0], 1, 2);
    expect([timesAnd(field, user.laneAt(-1)), user.said.at(-1)]).toEqual([
      [[2, first]],
      expect.stringContaining(`in place of a ${noun}`),
    ]);
  },
);

test.each(EXCLUSIVE)(
  'a %s that is pasted on another replaces it, and says so',
  async (noun, document, field, first) => {
    const user = await timelineUser({ fps: 30, ...document });
    user.select(user.laneAt(-1).items[0]);
    user.player.seek(2);
    user.run('copy', 'paste');
    expect(timesAnd(field, user.laneAt(-1))).toEqual([
      [1, first],
      [2, first],
    ]);
    expect(user.said.at(-1)).toBe(`Done: Paste ${noun}, in place of a ${noun}.`);
  },
);

test.each(EXCLUSIVE)('a %s cannot be nudged onto another, or given its time', async (noun, document) => {
  const user = await timelineUser({ fps: 30, ...document });
  user.select(user.laneAt(-1).items[0]);
  user.run(...Array(30).fill('later'));
  user.set('at', 2);
  expect(user.laneAt(-1).items.map(({ value }) => value.at)).toEqual(['59f', 2]);
  expect(user.said).toEqual(Array(2).fill(expect.stringContaining(`There is another ${noun} at that time`)));
});

test('a key that is dropped on a frame replaces one that is drawn there, and with Alt it lies beside that', async () => {
  const user = await timelineUser({ fps: 23.976, tracks: [keysOf('a.b', 1, 2, 3)] });
  user.drag(user.laneAt(1).items[2], 3, 2.01, { noSnap: true });
  user.drag(user.laneAt(1).items[1], 2, 1);
  expect(user.laneAt(1).track.keys).toEqual([
    { at: 1.001, value: 2 },
    { at: 2.01, value: 3 },
  ]);
});

test('two keys that the author put at one time, to make a jump, stay together through a move and a paste', async () => {
  const keys = [0, 1].map((value) => ({ at: 1, value }));
  const user = await timelineUser({ fps: 30, tracks: [{ type: 'property', target: 'a.b', keys }] });
  user.drag(user.laneAt(1).items[1], 1, 1);
  user.select(...user.laneAt(1).items);
  user.drag(user.laneAt(1).items[1], 1, 2);
  user.run('copy', 'paste');
  expect(timesAnd('value', user.laneAt(1))).toEqual([
    [0, 0],
    [0, 1],
    [2, 0],
    [2, 1],
  ]);
});

test('a cut that is dragged to another track replaces a cut there, and none in its own track', async () => {
  const user = await timelineUser({ fps: 30, tracks: [cutsOf('A', 'B'), cutsOf('C', 'D')] });
  user.drag(user.laneAt(1).items[0], 1, 2, { into: user.laneAt(2) });
  expect([1, 2].map((lane) => timesAnd('camera', user.laneAt(lane)))).toEqual([
    [[2, 'B']],
    [
      [1, 'C'],
      [2, 'A'],
    ],
  ]);
});

test('in every type of lane, a second press of A adds nothing and says so', async () => {
  const user = await timelineUser({ fps: 24, duration: 9, tracks: [{ type: 'audio', clips: [{ src: 'a', at: 0 }] }] });
  for (const type of trackTypesOf(user.editor.state.value).filter((each) => each !== 'audio'))
    user.editor.edit('', (state) => addTrack(state, type, SCENE_CONTENTS));
  user.player.seek(5);
  for (const { id, type } of user.editor.state.value.lanes) {
    user.editor.select([], user.editor.state.value.lane(id));
    user.run('add');
    const once = textIn(user.editor);
    user.run('add');
    expect([textIn(user.editor), user.said.pop(), user.editor.selected.value.map(({ at }) => at)], type).toEqual([
      once,
      expect.stringContaining('Nothing was added'),
      [5],
    ]);
  }
});

test('C adds a second cue at one time only once the first has been named', async () => {
  const user = await timelineUser({ duration: 9 });
  user.run('cue', 'cue');
  user.set('name', 'glass');
  user.run('cue');
  expect(timesAnd('name', user.laneAt(1))).toEqual([
    [0, 'glass'],
    [0, 'cue'],
  ]);
});

test.each([[cueTrack(1)], [keysOf('a.b', 1)], [{ type: 'audio', clips: [{ src: 'a', at: 1 }] }]])(
  'a paste of %j onto itself is refused',
  async (track) => {
    const user = await timelineUser({ tracks: [track] });
    user.select(...user.laneAt(1).items);
    user.player.seek(1);
    user.run('copy', 'paste');
    expect([user.editor.past.value, user.said.at(-1)]).toEqual([[], expect.stringContaining('at that time already')]);
  },
);

test.each([
  [keysOf('Door.position', [1, 2, 3]), keysOf('Door.rotation', [0, 0, 0]), 1],
  [keysOf('Door.position', [1, 2, 3]), keysOf('Door.scale'), 1],
  [keysOf('Door.position.x', 1), keysOf('Door.rotation.x', 0), 1],
  [keysOf('Door.rotation', [1, 2, 3]), keysOf('Lid.rotation', [0, 0, 0, 1]), 1],
  [keysOf('Door.state', 'open'), keysOf('Lid.state', true), 1],
  [{ type: 'rtpc', rtpc: 'a', keys: [{ at: 1, value: 1 }] }, { type: 'rtpc', rtpc: 'b', keys: [] }, 1],
  [keysOf('Door.position', [1, 2, 3]), keysOf('Lid.1.position', [0, 0, 0]), 2],
  [keysOf('Door.position.x', 1), keysOf('Lid.position.x'), 2],
])('a key of %j that is pasted with %j chosen goes into lane %i', async (from, chosen, lane) => {
  const rtpcs = ['a', 'b'].map((name) => ({ name, min: 0, max: 1, default: 0 }));
  const user = await timelineUser({ rtpcs, tracks: [from, chosen] });
  user.select(...user.laneAt(1).items);
  user.run('copy', 'laneDown');
  user.player.seek(5);
  user.run('paste');
  expect([1, 2].filter((index) => user.laneAt(index).items.some(({ at }) => at === 5))).toEqual([lane]);
  expect(user.said.at(-1)).toBe(lane === 1 ? `Done: Paste key into ${from.target ?? from.rtpc}.` : 'Done: Paste key.');
});

test('keys whose track is gone are not pasted into a track of another property', async () => {
  const user = await timelineUser({ tracks: [keysOf('Door.position', [1, 2, 3]), keysOf('Door.rotation', [0, 0, 0])] });
  user.select(...user.laneAt(1).items);
  user.run('copy', 'removeTrack');
  user.editor.select([], user.laneAt(1));
  user.run('paste');
  expect([user.laneAt(1).items.length, user.said.at(-1)]).toEqual([1, expect.stringContaining('that keys "position"')]);
});

test.each([
  ['end', 5, 7],
  ['start', 1, 0.5],
])("a drag of a clip's %s past its file says why it stops", async (edge, from, to) => {
  const user = await timelineUser({ fps: 30, tracks: [{ type: 'audio', clips: [{ src: 'a', at: 1 }] }] });
  user.drag(user.laneAt(1).items[0], from, to);
  expect([user.editor.past.value, user.said.at(-1)]).toEqual([
    [],
    expect.stringContaining(`30f to 150f. The clip ${edge}s with its file`),
  ]);
});

test('a trim to the playhead puts the end of each selected clip there', async () => {
  const user = await timelineUser({
    fps: 30,
    tracks: [{ type: 'audio', clips: [0, 1].map((at) => ({ src: 'a', at })) }],
  });
  user.select(...user.laneAt(1).items);
  user.player.seek(3);
  user.run('trimEnd');
  expect(user.laneAt(1).items.map(({ end }) => end)).toEqual([3, 3]);
});

test.each([
  ['trimEnd', cueTrack(1), 'Only an item with a length'],
  ['trimEnd', { type: 'audio', clips: [{ src: 'a', at: 1 }] }, 'That would leave nothing'],
  ['earlier', cueTrack(0), 'before the start'],
  ['play', cueTrack(0), 'nothing to play'],
])('the command %s on %j is refused with its reason', async (command, track, reason) => {
  const user = await timelineUser({ tracks: [track] });
  user.select(...user.laneAt(1).items);
  user.run(command);
  expect([user.editor.past.value, user.said]).toEqual([[], [expect.stringContaining(reason)]]);
});

test('a key that is dropped on another replaces it, even with an attack of another lane in reach', async () => {
  const sound = { type: 'audio', clips: [{ src: 'a.wav', at: 0, attacks: [1.02] }] };
  const user = await timelineUser({ fps: 60, tracks: [sound, keysOf('a.b', 0.5, 2)] });
  user.drag(user.laneAt(-1).items[1], 2, 1);
  expect(timesAnd('value', user.laneAt(-1))).toEqual([[1, 2]]);
});
