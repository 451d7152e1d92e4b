import { compileTimeline, defineTrack, Director, timelineFrom } from 'twopop';
import { renderAudio } from 'twopop/audio';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { gate, load } from '../frozen/gate.js';
import { rig } from '../support/play.js';
import { snapshot } from '../support/scene.js';

const flash = defineTrack({
  type: 'flash',
  schema: v.object({ type: v.literal('flash'), name: v.string(), at: v.union([v.number(), v.string()]) }),
  namedTimes: ({ name, at }) => [{ name, path: [], at, length: 0.5 }],
  compile: ({ at }, { time }) => ({ at: time(at, ['at']) }),
  bind: ({ at }, { bindNumber }) => bindNumber('light', (now) => Number(now >= at)),
});
const flashing = {
  version: 1,
  tracks: [
    { type: 'cue', cues: [{ at: 'bang.end+1', name: 'echo' }] },
    { type: 'flash', name: 'bang', at: 'hello.end' },
    { type: 'dialogue', lines: [{ id: 'hello', at: 1, duration: 2, text: 'Hello' }] },
  ],
};

test('a structured clone of a timeline with every kind of track sounds, poses and saves as the original does', async () => {
  const original = await gate('en');
  const copy = timelineFrom(structuredClone(original.timeline));
  // A loader adds these to a timeline. They are no part of its data.
  for (const [src, levels] of original.timeline.levels) copy.levels.set(src, levels);
  const second = await gate('en');
  const copied = { ...second, ...rig(copy, { bind: second.stage }), timeline: copy };
  expect(new Set(copy.tracks.map(({ type }) => type)).size).toBe(11);

  for (let time = 0; time <= copy.duration; time += 0.13) {
    const [expected, actual] = [original, copied].map((play) => {
      play.director.seek(time);
      play.step();
      return [snapshot(play.hero.parent, play.stage), play.face, play.director.save(), play.timeline.runningTime(time)];
    });
    expect(actual).toEqual(expected);
  }
  const bytesOf = async (timeline) =>
    Buffer.from((await renderAudio(timeline, { load, sampleRate: 8000 })).channels[0].buffer);
  expect((await bytesOf(copy)).equals(await bytesOf(original.timeline))).toBe(true);
});

test("a copy plays a game's own tracks once it is given their types", () => {
  const data = structuredClone(compileTimeline(flashing, { trackTypes: [flash] }));
  const bind = { light: 0 };
  const { director, step } = rig(timelineFrom(data, { trackTypes: [flash] }), { bind });
  director.seek(3.1);
  step();
  expect(bind.light).toBe(1);
  expect(() => timelineFrom(data)).toThrow(/"flash".*trackTypes/);
});

test('a copy that has not been through timelineFrom, or that has another layout, is refused with the fix', () => {
  const data = structuredClone(compileTimeline({ version: 1 }));
  expect(() => new Director(data)).toThrow('timelineFrom(copy)');
  expect(() => timelineFrom({ ...data, layout: data.layout + 1 })).toThrow('this release');
  expect(() => timelineFrom(JSON.parse(JSON.stringify(data)))).toThrow('structuredClone');
});

test("other times can be relative to an item of a game's own track, which becomes a marker", () => {
  const { cues, markers, duration } = compileTimeline(flashing, { trackTypes: [flash] });
  expect([cues[0].at, markers, duration]).toEqual([4.5, [{ name: 'bang', at: 3, end: 3.5 }], 4.5]);
});
