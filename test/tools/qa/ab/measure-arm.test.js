import { expect, test } from 'vitest';
import { alignToSound } from '../../../../lib/tools/qa/ab/align-videos.ts';
import { measureArm } from '../../../../lib/tools/qa/ab/measure-arm.ts';
import { verdictOf } from '../../../../lib/tools/qa/ab/verdict.ts';
import { stallsFor } from '../../../../lib/tools/qa/faults/stalls.ts';
import { monitorOf } from '../../../../lib/tools/qa/frame-monitor.ts';
import { cueTrack } from '../../../support/play.js';
import { dialogue, waitTrack } from '../../../support/scripts.js';
import { clockFile, mixerRig, TestDevice } from '../../../support/virtual-device.js';

const FIELDS = { duration: 6, tracks: [cueTrack(1, 2.3, 5), dialogue([{ at: 4, duration: 1, text: 'Run!' }])] };

/** One play on the virtual device, with each frame stamped by the page clock. */
async function arm({
  bypass = false,
  fields = FIELDS,
  script = (rig) => (rig.run(2), rig.step(800)),
  ...options
} = {}) {
  const rig = mixerRig(fields, options);
  const frames = [];
  monitorOf(rig.director).updated$.subscribe((frame) =>
    frames.push({ frame, seconds: frame.pageMs / 1000 - 5, isKept: true }),
  );
  rig.director.bypass = bypass;
  script(await rig.begin());
  rig.finish();
  const { timeline } = rig.director;
  return { frames, timeline, report: measureArm(frames, timeline) };
}

test('a stall of 800 ms costs the bypass what game time does not admit, and a cue inside it is set apart', async () => {
  const [sync, bypass] = [(await arm()).report, (await arm({ bypass: true })).report];
  const lost = expect.closeTo(800 - 1000 / 3, 0);
  expect([sync.maxDriftMs, sync.shareWithinR37, bypass.maxDriftMs, -bypass.endDriftMs]).toEqual([0, 1, lost, lost]);
  expect(sync.stalls).toEqual([[2, 2.8]]);
  expect(sync.cues.map(({ inStall }) => inStall)).toEqual([false, true, false]);
  const frames = ({ lateMs }) => Math.floor(lateMs / (1000 / 60));
  expect([...sync.cues, ...sync.lines].map(frames)).toEqual([0, 27, 0, 0]);
  expect([bypass.cues[2], bypass.lines[0]].map(frames)).toEqual([28, 28]);
  expect(verdictOf(sync, bypass)).toMatchObject({ kind: 'holds', text: expect.stringContaining('ended 467 ms late') });
});

test('with no stalls, the bypass does not drift', async () => {
  const { report } = await arm({ bypass: true, script: () => undefined });
  expect([report.stalls, report.maxDriftMs]).toEqual([[], expect.closeTo(0, 0)]);
});

test.each([
  ['every frame', () => 42],
  ['four frames in five', (index) => (index % 5 ? 83 : 0)],
  ['one frame in five', (index) => (index % 5 ? 0 : 83)],
])('a game that draws %s too slowly is called slow, and its drift counts', async (_, overdueOf) => {
  const { frames, timeline } = await arm({ script: () => undefined });
  const late = frames.map(({ frame, ...recorded }, index) => {
    const overdueMs = overdueOf(index);
    const driftMs = frame.driftMs === undefined ? undefined : frame.driftMs - overdueMs;
    return { ...recorded, seconds: recorded.seconds + overdueMs / 1000, frame: { ...frame, overdueMs, driftMs } };
  });
  const report = measureArm(late, timeline);
  expect([report.maxDriftMs > 40, report.heldFrames.count, verdictOf(report, report).kind]).toEqual([true, 0, 'slow']);
});

test('a lost device is a fallback with its cause, and the verdict points at the audio', async () => {
  const script = (rig) => (rig.run(2), (rig.device.state = 'suspended'), rig.run(1), (rig.device.state = 'running'));
  const { report } = await arm({ script });
  expect(report.fallbacks).toEqual([
    { from: expect.closeTo(2, 0.5), to: expect.closeTo(3.1, 0.3), cause: expect.stringContaining('suspended') },
  ]);
  expect(verdictOf(report, report)).toMatchObject({ kind: 'fallback', text: expect.stringContaining('suspended') });
});

test('a picture that gets ahead of its sound is no verdict for the assets', async () => {
  const { report } = await arm({ script: (rig) => (rig.run(2), (rig.mixer.audioOffset = 0.15)) });
  expect([report.maxDriftMs, verdictOf(report, report).kind]).toEqual([expect.closeTo(133, -1), 'drifts']);
});

test('with nothing heard there is no drift to state, and with one file missing the verdict names that', async () => {
  const silent = (await arm({ device: new TestDevice({ blocked: true }) })).report;
  expect([silent.maxDriftMs, silent.cues[0].lateMs]).toEqual([null, null]);
  expect(verdictOf(silent, silent)).toMatchObject({ kind: 'no-sound', text: expect.stringContaining('autoplay') });

  const clips = ['clock', 'gone'].map((src) => ({ src, at: 0 }));
  const { report } = await arm({
    clips,
    load: (src) => (src === 'gone' ? Promise.reject(new Error('404')) : clockFile(9)),
  });
  expect(verdictOf(report, report)).toMatchObject({ kind: 'fallback', text: expect.stringContaining('"gone"') });
});

test('a line that a cue jumps over is not reported as late', async () => {
  const lines = [2, 4.5].map((at) => ({ at, duration: 0.5, text: `At ${at}` }));
  const script = ({ director }) => director.cue$.subscribe(() => director.seek(4));
  const { report } = await arm({ fields: { duration: 6, tracks: [cueTrack(1), dialogue(lines)] }, script });
  expect([report.lines.map(({ name }) => name), report.maxDriftMs]).toEqual([['At 4.5'], 0]);
});

test('two plays that start and leave a wait at other times are brought to one soundtrack', async () => {
  const fields = {
    duration: 6,
    dilation: [{ from: 4, to: 4.2, speed: 0.25 }],
    tracks: [waitTrack({ name: 'door', at: 3 })],
  };
  const script = (seconds) => (rig) => (rig.run(1), rig.step(900), rig.run(seconds), rig.director.release());
  const lead = await arm({ fields, script: script(2) });
  const other = await arm({ fields, script: script(3.3), bypass: true, device: new TestDevice({ latency: 0.3 }) });
  const times = alignToSound(lead.frames, other.frames, lead.timeline);
  for (const story of [0.5, 2.5, 3.5, 4.1, 5.5]) {
    const firstHeard = ({ frames }) => frames.findIndex(({ frame }) => frame.heardTime >= story);
    expect(Math.abs(times[firstHeard(other)] - lead.frames[firstHeard(lead)].seconds)).toBeLessThan(1 / 60);
  }
});

test('a seed decides the stalls, which never overlap, and even a short play gets one that game time loses to', () => {
  expect(stallsFor(7, 60)).toEqual(stallsFor(7, 60));
  expect(stallsFor(7, 60)).not.toEqual(stallsFor(8, 60));
  for (let seed = 0; seed < 200; seed++) {
    const stalls = stallsFor(seed, 2 + seed / 4);
    const ends = stalls.map(({ atMs, lengthMs }) => atMs + lengthMs);
    expect(stalls[0].lengthMs).toBeGreaterThan(500);
    expect(stalls.filter(({ atMs }, index) => atMs < ends[index - 1])).toEqual([]);
    expect(ends.at(-1)).toBeLessThan((2 + seed / 4) * 1000);
  }
});
