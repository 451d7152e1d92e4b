import { mkdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileTimeline } from 'twopop';
import { replayTrace } from 'twopop/qa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BEEP, beepTrack, flashTrack, judgeFlashes, MARKUP, outOfSync } from '../../qa/flash-and-beep.js';
import { launchChromium } from '../../../support/browsers/chromium.js';
import { beepsIn, flashesIn, framesOf, hasFfmpeg, pictureAt, soundOf } from '../../../support/decoded-video.js';
import { largest, timelineOf } from '../../../support/play.js';
import { dialogue, waitTrack } from '../../../support/scripts.js';
import { documentOf, json, listing, text, twopop, workIn } from '../folder.js';

const disk = vi.hoisted(() => ({ room: Infinity }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const writeFileSync = (file, data, ...rest) => {
    if (typeof file === 'number' && (disk.room -= data.length) < 0)
      throw Object.assign(new Error(), { code: 'ENOSPC' });
    fs.writeFileSync(file, data, ...rest);
  };
  return { ...fs, writeFileSync };
});

const report = () => JSON.parse(text('out/report.json'));
const traceOf = (arm) => JSON.parse(text(`out/${arm}.trace.json`));
const PARTS = { sync: 'left', bypass: 'right' };

test.runIf(hasFfmpeg)(
  'ab: under stalls the flash stays on the beep in sync and drifts in bypass as the report says, and text stays text',
  async () => {
    const tracks = [
      { type: 'cue', cues: [{ at: 0.5, name: MARKUP }] },
      dialogue([{ at: 0.2, duration: 0.5, text: MARKUP }]),
    ];
    workIn({
      'a.json': documentOf({ name: MARKUP, duration: 6.6, dilation: [{ from: 3, to: 3.2, speed: 0.2 }], tracks }),
    });
    const { status, out, err } = await twopop('ab a.json -o out');
    expect([status, err, out]).toEqual([
      0,
      expect.stringMatching(/^Wrote out.index\.html/),
      expect.stringMatching(/bypass +\d/),
    ]);
    const found = report();
    const timeline = compileTimeline(JSON.parse(text('a.json')));
    const card = { length: 0.1, runningTime: (storyTime) => timeline.runningTime(storyTime) };

    const beepsByFile = Object.fromEntries(['sync', 'bypass', 'ab'].map((file) => [file, beepsIn(`out/${file}.webm`)]));
    for (const [arm, part] of Object.entries(PARTS)) {
      const cues = found[arm].cues.filter(({ name }) => name.startsWith('flash'));
      for (const [file, flashes] of [
        [arm, flashesIn(`out/${arm}.webm`)],
        ['ab', flashesIn('out/ab.webm', part)],
      ]) {
        const beeps = beepsByFile[file];
        expect([beeps.length, cues.length]).toEqual([7, 7]);
        const cards = cues.map(({ at }, index) => ({ at, heardAt: beeps[index] }));
        const judged = judgeFlashes(flashes, cards, traceOf(arm), card);
        console.info(
          `${file}.webm, ${arm}: ${judged.map(({ lateMs, errorMs }) => `${errorMs.toFixed(1)} past ${lateMs.toFixed(1)}`).join(', ')}`,
        );
        expect(cues.filter(({ inStall }) => !inStall).length).toBeGreaterThanOrEqual(3);
        expect(judged.filter(({ isRight }) => !isRight)).toEqual([]);
        expect(cues.map(({ lateMs }) => lateMs)).toEqual(judged.map(({ lateMs }) => expect.closeTo(lateMs, 0)));
        if (arm === 'sync') expect(outOfSync(judged)).toEqual([]);
        else expect(cues.findLast(({ inStall }) => !inStall).driftMs).toBeLessThan(-200);
      }
    }
    expect(found.sync.cues.find(({ name }) => name === 'flash 2').inStall).toBe(true);
    expect(found.bypass.maxDriftMs).toBeGreaterThan(Math.max(200, found.sync.maxDriftMs));

    const { frames } = await replayTrace(text('out/sync.trace.json'), timeline);
    const slips = Array.from(frames, ({ frame, recorded }) => frame.storyTime - recorded.pictureTime);
    expect([slips.length > 20, largest(slips)]).toEqual([true, expect.closeTo(0, 9)]);

    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const requests = [];
    page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
    await page.goto(pathToFileURL(resolve('out/index.html')).href);
    expect(await page.title()).toBe(`A/B of ${MARKUP}`);
    expect(await page.locator('h1').textContent()).toBe(found.verdict.headline);
    expect(await page.getByRole('cell', { name: MARKUP, exact: true }).count()).toBe(2);
    expect([
      await page.locator('img, script').count(),
      await page.locator('svg .r37').count(),
      requests.length,
    ]).toEqual([0, 2, 1]);
    await expect
      .poll(() => page.locator('video').evaluate(({ videoWidth }) => videoWidth), { timeout: 30_000 })
      .toBe(1280);
  },
);

test.runIf(hasFfmpeg)(
  'ab: with no stalls the bypass hardly drifts, a misplaced key is as late in both arms, and a wait is passed',
  async () => {
    const beeps = [0.5, 1.2, 1.9, 2.6];
    // The second flash is keyed 200 ms after its beep.
    const keys = [0.5, 1.4, 1.9, 2.6];
    const tracks = [beepTrack(beeps), flashTrack(keys), waitTrack({ name: 'door', at: 2.3 })];
    workIn({ 'sub/a.json': documentOf({ duration: 3, tracks }), 'sub/beep.wav': BEEP });
    const result = await json('ab sub/a.json -o out --no-stalls --max-drift-ms 500');
    expect(result).toMatchObject({ status: 0, ok: true, sync: { maxDriftMs: report().sync.maxDriftMs } });

    // The bypass may drift only by what this machine did to it: long frames, frames drawn late, and a device that stalled.
    const { bypass, stalls } = report();
    const { frames } = traceOf('bypass');
    const lostMs = bypass.stalls.reduce((sum, [from, to]) => sum + Math.max(0, (to - from) * 1000 - 333), 0);
    const overdueMs = largest(frames.map((frame) => frame.overdueMs ?? 0));
    const lags = frames.flatMap(({ pageMs, contextTime }) => (contextTime ? pageMs - contextTime * 1000 : []));
    expect(stalls).toEqual([]);
    expect(bypass.maxDriftMs).toBeLessThan(100 + lostMs + overdueMs + Math.max(...lags) - Math.min(...lags));
    const heard = beepsIn('out/ab.webm');
    for (const [arm, part] of Object.entries(PARTS)) {
      const cards = keys.map((at, index) => ({ at, heardAt: heard[index] + at - beeps[index] }));
      const judged = judgeFlashes(flashesIn('out/ab.webm', part), cards, traceOf(arm));
      console.info(
        `${arm}: drift ${report()[arm].maxDriftMs}; flashes ${judged.map(({ lateMs, errorMs }) => `${errorMs.toFixed(1)} past ${lateMs.toFixed(1)}`).join(', ')}`,
      );
      const wrong = arm === 'sync' ? outOfSync(judged) : judged.filter(({ isRight }) => !isRight);
      const drifted = arm === 'bypass' ? bypass.maxDriftMs : 0;
      expect([heard.length, wrong, judged[1].lateMs > -20 - drifted]).toEqual([4, [], true]);
    }
  },
);

test('ab: a missing file fails --max-drift-ms and is named, and a full disk leaves what was there', async () => {
  workIn({ 'a.json': documentOf({ duration: 0.3, tracks: [beepTrack([0])] }) });
  const { status, err } = await twopop('ab a.json -o out --max-drift-ms 40 --height 64');
  expect([status, err]).toEqual([1, expect.stringMatching(/beep\.wav[^]*--max-drift-ms cannot be met/)]);
  expect(text('out/index.html')).toContain('beep.wav');

  const before = [listing(), text('out/report.json')];
  disk.room = readFileSync('out/index.html').length * 1.2;
  onTestFinished(() => void (disk.room = Infinity));
  expect(await twopop('ab a.json -o out --height 64')).toMatchObject({
    status: 1,
    err: expect.stringMatching(
      /^twopop: warning: .*"beep\.wav".*\ntwopop: error: out.\S+ cannot be written: the disk is full\. Make room.*\n$/,
    ),
  });
  expect([listing(), text('out/report.json')]).toEqual(before);
});

test.runIf(hasFfmpeg)(
  'video: it has exactly the expected frames, and at dilation 10 the impact is on its sound',
  async () => {
    const dilation = [{ from: 0.4, to: 0.6, dilation: 10, ramp: 0.02 }];
    const tracks = [
      beepTrack([0.5], 'stretch'),
      flashTrack([0.5], 0.02),
      dialogue([{ at: 0.7, duration: 0.2, text: 'Run!' }]),
      waitTrack({ name: 'door', at: 0.2 }),
    ];
    const fields = { fps: 29.97, duration: 1, dilation, tracks };
    workIn({ 'a.json': documentOf(fields), 'beep.wav': BEEP });
    expect(await twopop('video a.json -o a.webm --height 180')).toMatchObject({ status: 0, err: 'Wrote a.webm.\n' });

    const timeline = timelineOf(fields, { audioLengths: { 'beep.wav': 0.05 } });
    const fps = 30000 / 1001;
    const frameAt = (storyTime) => Math.ceil(timeline.runningTime(storyTime) * fps);
    const frames = framesOf('a.webm');
    expect(frames.length).toBe(frameAt(1));
    expect(largest(frames.map(({ seconds }, index) => seconds - index / fps))).toBeLessThan(0.00051);
    const lit = frames.flatMap(({ light }, index) => (light > 0.6 ? index : []));
    expect([lit[0], lit.at(-1) + 1, lit.length]).toEqual([frameAt(0.5), frameAt(0.52), frameAt(0.52) - frameAt(0.5)]);

    const [beep] = beepsIn('a.webm');
    console.info(`the sound of the impact is off by ${((beep - timeline.runningTime(0.5)) * 1000).toFixed(2)} ms`);
    expect(Math.abs(beep - timeline.runningTime(0.5))).toBeLessThan(0.002);
    expect(soundOf('a.webm').samples.length / 48000).toBeCloseTo(timeline.runningTime(1), 1);

    const hasSubtitle = (index) =>
      pictureAt('a.webm', index)
        .subarray(320 * 155, 320 * 167)
        .some((level) => level > 180);
    expect([frameAt(0.7) - 1, frameAt(0.7), frameAt(0.9) - 1, frameAt(0.9)].map(hasSubtitle)).toEqual([
      false,
      true,
      true,
      false,
    ]);
  },
);

test.runIf(hasFfmpeg)("video: it plays on the document's own scene, whose files may lie anywhere", async () => {
  const corners = Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0);
  const gltf = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'Sail', mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ emissiveFactor: [1, 1, 1] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: '../data/sail%20one.bin', byteLength: 36 }],
  };
  const keys = [
    { at: 0, value: false },
    { at: 0.5, value: true },
  ];
  workIn({
    'cut scenes/a.json': documentOf({
      scene: '../sets/é.gltf',
      duration: 1,
      tracks: [{ type: 'property', target: 'Sail.visible', keys }],
    }),
    'sets/é.gltf': gltf,
    'data/sail one.bin': new Uint8Array(corners.buffer),
  });
  mkdirSync('out');
  expect(await twopop(['video', 'cut scenes/a.json', ...'-o out/a.webm --height 90 --fps 4'.split(' ')])).toMatchObject(
    { status: 0 },
  );
  const lights = framesOf('out/a.webm').map(({ light }) => light);
  expect(lights.map((light) => light > lights[0] + 0.03)).toEqual([false, false, true, true]);
});
