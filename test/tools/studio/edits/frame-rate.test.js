import { clipTimeAt, clipWeightAt, defineTrack } from 'twopop';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { changeFrameRate } from '../../../../lib/tools/studio/edits/frame-rate.ts';
import { cueTrack } from '../../../support/play.js';
import { timelineUser } from '../timeline-user.js';
import { documentIn, editorOf, textIn, WRITTEN } from '../support.js';

const time = v.union([v.number(), v.string()]);
const shake = defineTrack({
  type: 'shake',
  schema: v.object({ type: v.literal('shake'), hits: v.array(v.object({ at: time, decay: time, label: v.string() })) }),
  compile: ({ hits }, context) =>
    hits.map(({ at, decay, label }) => [context.time(at, []), context.length(decay, []), label]),
});
const clip = {
  src: '7f',
  gap: '1f',
  offset: '2f',
  duration: '31f',
  fadeIn: '4f',
  fadeOut: '5f',
  visemes: [{ at: '7f', viseme: 'D' }],
};

/** Every field that holds a time or a length, and texts that only look like one. */
const EVERY_TIME = {
  fps: 29.97,
  name: '7f',
  duration: '00:01:00;02',
  rtpcs: [{ name: 'fear', min: 0, max: 1, default: 0 }],
  dilation: [
    { from: '241f', to: '00:00:09:07', speed: 0.5, ramp: ['3f', 0.2] },
    { from: 'take-2.end+1f', to: 'take-2.end+11f', speed: 0.5, ramp: '5f' },
    { at: '601f', speed: 2 },
  ],
  tracks: [
    {
      type: 'audio',
      duck: { attack: '4f', release: '13f' },
      clips: [
        {
          src: 'a',
          at: '1f',
          to: '91f',
          offset: '2f',
          fadeIn: '3f',
          fadeOut: '4f',
          attacks: ['5f', 1],
          loop: { from: '6f', to: '37f' },
        },
      ],
    },
    {
      type: 'dialogue',
      lines: [
        { id: 'take', at: '31f', text: { en: '7f', to: '7f' }, audio: { en: [clip, clip], to: clip } },
        { id: 'take-2', at: 'take-30f', duration: '00:00:01:01', text: '', audio: clip },
      ],
    },
    { type: 'marker', markers: [{ name: 'word', at: { en: 'take+50%', to: 'take+00:00:00:07' }, duration: '7f' }] },
    {
      type: 'property',
      target: 'a.b',
      keys: [
        { at: '7f', value: '7f' },
        { at: 1.5, value: '8f' },
      ],
    },
    { type: 'rtpc', rtpc: 'fear', keys: [{ at: '7f', value: 1 }] },
    { type: 'mouth', target: 'a.c', keys: [{ at: '7f', viseme: 'D' }] },
    {
      type: 'animation',
      clips: [{ clip: 'Run', at: '7f', duration: '22f', offset: '1f', fadeIn: '2f', fadeOut: '3f' }],
    },
    { type: 'camera', cuts: [{ at: '7f', camera: '7f', blend: '8f' }] },
    { type: 'cue', cues: [{ at: 'word.end-1f', name: '7f', data: { at: '7f' } }] },
    { type: 'wait', waits: [{ at: '701f', to: '731f', name: 'a' }] },
    { type: 'note', instrument: 'a', notes: [{ at: '7f', duration: '8f' }] },
    { type: 'shake', hits: [{ at: '7f', decay: '8f', label: '7f' }] },
  ],
};

/** All that plays, to the tenth of a microsecond. */
function playedBy(editor) {
  const { duration, map, tracks, markers, waits, animations } = editor.state.value.timeline;
  const [{ placements }] = animations;
  const clip = { placement: placements[0], length: 2 };
  const poses = [0.25, 0.5, 0.9].map((at) => [clipTimeAt(clip, at), clipWeightAt(clip, at)]);
  // A compiled wait also holds its times as they are written, so the waits are taken from the timeline.
  const compiled = tracks.map(({ type, compiled }) => (type === 'wait' ? waits : compiled));
  return JSON.stringify([duration, map.segments, compiled, markers, poses], (_, value) =>
    typeof value === 'number' ? Number(value.toFixed(7)) : value,
  );
}

test.each(['en', 'to'])(
  'in the language "%s", nothing moves in time through any changes of the FPS',
  async (language) => {
    const editor = await editorOf(EVERY_TIME, { language, trackTypes: [shake] });
    const before = playedBy(editor);
    for (const fps of [24, 59.94, 25, 23.976, 60, 12.5, undefined, 30]) {
      expect(editor.edit('', (state) => changeFrameRate(state, fps))).toBeUndefined();
      expect([documentIn(editor).fps, editor.state.value.errors, playedBy(editor)]).toEqual([fps, [], before]);
    }
  },
);

test('times keep their forms where the new rate allows it, and a change back restores the text', async () => {
  const editor = await editorOf(WRITTEN);
  editor.edit('', (state) => changeFrameRate(state, 60));
  expect(documentIn(editor).dilation[0]).toMatchObject({ from: '480f', to: '00:00:09:00', ramp: ['6f', 0.2] });
  for (const fps of [25, 30]) editor.edit('', (state) => changeFrameRate(state, fps));
  expect(textIn(editor)).toBe(WRITTEN);
});

test('a field that twopop does not know keeps its text, even if that looks like frames', async () => {
  const cues = [{ at: '7f', name: 'a', mood: '7f' }];
  const editor = await editorOf({ fps: 30, 'x-tool': { at: '7f' }, tracks: [{ type: 'cue', cues }] });
  editor.edit('', (state) => changeFrameRate(state, 60));
  expect(documentIn(editor)).toMatchObject({ 'x-tool': { at: '7f' }, tracks: [{ cues: [{ at: '14f', mood: '7f' }] }] });
});

test.each([0, 'fast', 5000])('an FPS of %j is refused', async (fps) => {
  const editor = await editorOf({ fps: 30, tracks: [cueTrack(1)] });
  expect(editor.edit('', (state) => changeFrameRate(state, fps))).toMatch(/Write a frame rate/);
});

test('a clip that was copied before the FPS changed is pasted at its length', async () => {
  const user = await timelineUser({
    fps: 30,
    tracks: [{ type: 'audio', clips: [{ src: 'a', at: 0, duration: '45f' }] }],
  });
  user.select(...user.laneAt(1).items);
  user.run('copy');
  user.editor.edit('', (state) => changeFrameRate(state, 60));
  user.player.seek(5);
  user.run('paste');
  expect(user.laneAt(1).items[1]).toMatchObject({ at: 5, end: 6.5 });
});
