import { parse } from 'jsonc-parser';
import { PerspectiveCamera, Scene } from 'three';
import { bindScene } from 'twopop/three';
import { expect, test } from 'vitest';
import { documentOf, text, workIn } from '../../cli/folder.js';
import { rig, timelineOf } from '../../../support/play.js';
import { eventually, serve, useChromium } from '../page-setup.js';

const { visit } = useChromium();

async function open(document) {
  workIn({ 'a.json': documentOf(document) });
  const designer = await visit((await serve()).url);
  const saved = async () => (await designer.save(), parse(text('a.json')));
  const chooseDocument = () => designer.keys('Escape', 'Escape', 'Escape');
  return { ...designer, saved, chooseDocument };
}

const RATES = [
  [60, 60],
  [24, 24],
  [30, 30],
  [23.976, 24000 / 1001],
  [25, 25],
];

test('at each rate, what is dragged, nudged, pasted or keyed onto a frame takes effect on it, also after a reload', async () => {
  const designer = await open({
    fps: 60,
    duration: 12,
    tracks: [
      {
        type: 'camera',
        name: 'cuts',
        cuts: [
          { at: 0, camera: 'Camera' },
          { at: 2, camera: null },
        ],
      },
      { type: 'cue', name: 'cues', cues: [{ at: 1, name: 'a' }] },
      {
        type: 'property',
        target: 'Camera.fov',
        keys: [
          { at: 0, value: 30, ease: 'step' },
          { at: 0.5, value: 40, ease: 'step' },
        ],
      },
    ],
  });
  const { page, keys, at, drag, goTo, click } = designer;
  let cutAt = 2;
  let before = await designer.saved();
  for (const [fps, rate] of RATES) {
    await designer.chooseDocument();
    await designer.fill('fps', String(fps));
    const secondsIn = (document) => {
      const { cuts, cues, tracks } = timelineOf(document);
      return [...cuts, ...cues].map((item) => item.at).concat(...tracks[2].compiled.times);
    };
    expect(secondsIn(await designer.saved())).toEqual(secondsIn(before).map((time) => expect.closeTo(time, 9)));

    // A drag would snap to the playhead, which the last play has left anywhere.
    await keys('Home');
    await drag(at(cutAt + 0.1, 'cuts'), at(250 / rate + 0.1, 'cuts'));
    cutAt = 250 / rate;
    await click(at(11.8, 'cues'));
    await keys('Home', 'PageDown', 'Control+x');
    await goTo('31');
    await keys('Control+v', ...Array(20).fill('.'));
    await click(at(11.8, 'Camera.fov'));
    await keys('End', 'PageUp', 'Delete');
    await goTo('61');
    await keys('Space');
    await eventually(designer.time).not.toBe('61f');
    await keys('Space');
    const stopped = parseInt(await designer.time());
    await keys('a');
    await designer.fill('value', '40');
    before = await designer.saved();

    const camera = Object.assign(new PerspectiveCamera(), { name: 'Camera' });
    const stage = bindScene(new Scene().add(camera));
    const game = rig(before, { bind: stage }).start();
    const first = {};
    for (let frame = 1; frame < 12 * rate - 1; frame++) {
      game.step(1000 / rate);
      if (stage.camera !== camera) first.cut ??= frame;
      if (game.cues.length > 0) first.cue ??= frame;
      if (camera.fov === 40) first.key ??= frame;
    }
    expect(first, `at ${fps} fps`).toEqual({ cut: 250, cue: 51, key: stopped });
  }

  await page.reload();
  await designer.timeline.focus();
  await click(at(11.8, 'cues'));
  await keys('Home', 'PageDown');
  expect([await designer.status(), await designer.field('at').inputValue()]).toEqual(['The cue at 51f: a', '51f']);
  await keys('ArrowUp', 'End', 'PageUp');
  expect([await designer.time(), await designer.field('at').inputValue()]).toEqual(['250f', '250f']);
  expect(parse(text('a.json'))).toEqual(before);
});

test('a cue follows the line that it is dragged to, nothing is hidden or stacked, and a bare number has one meaning', async () => {
  const keysOf = (target, ...values) => ({
    type: 'property',
    target,
    keys: values.map((value, index) => ({ at: index + 1, value })),
  });
  const designer = await open({
    fps: 30,
    duration: 8,
    tracks: [
      { type: 'dialogue', name: 'lines', lines: [{ at: 1, duration: 2.01, text: 'Run!' }] },
      { type: 'cue', name: 'cues', cues: [{ at: 6, name: 'a' }] },
      keysOf('Box.position', [1, 0, 0], [2, 0, 0]),
      keysOf('Box.rotation', [0, 0, 0]),
    ],
  });
  const { page, keys, at, drag, goTo, click } = designer;
  await drag(at(6, 'cues'), at(3.03, 'cues'));
  expect(await designer.status()).toBe('90.3f (line.end)');
  await drag(at(3.01, 'lines'), at(4, 'lines'));

  await drag(at(1, 'Box.position'), at(2, 'Box.position'));
  expect(await designer.status()).toBe('60f, in place of a key');
  await keys('Control+c', 'ArrowDown');
  await goTo('150');
  await keys('Control+v');
  expect(await designer.status()).toBe('Done: Paste key into Box.position.');

  await click(at(7, 'cues'));
  await keys('a', 'a');
  expect(await designer.status()).toMatch(/^Nothing was added/);
  await page.locator('#inspector').getByText('Numbers are frames.').waitFor();
  await designer.fill('at', '200');
  await keys('g');
  expect(await designer.text('bare-unit')).toBe('frames');
  if (process.env.TWOPOP_SCREENSHOTS)
    await page.screenshot({ path: `${process.env.TWOPOP_SCREENSHOTS}/typed-time.png` });
  await page.keyboard.type('200');
  await keys('Enter', 'a');

  const saved = await designer.saved();
  const [, { cues }, position, rotation] = saved.tracks;
  expect(cues.map((cue) => cue.at)).toEqual(['line.end', '200f']);
  expect(timelineOf(saved).cues[0].at).toBeCloseTo(4, 9);
  expect([position.keys, rotation.keys.length]).toEqual([[2, 5].map((time) => ({ at: time, value: [1, 0, 0] })), 1]);
});
