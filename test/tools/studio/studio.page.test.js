import { parse } from 'jsonc-parser';
import { PerspectiveCamera, Scene } from 'three';
import { bindScene } from 'twopop/three';
import { expect, test } from 'vitest';
import { documentOf, listing, sound, text, twopop, workIn } from '../cli/folder.js';
import { MARKUP } from '../qa/flash-and-beep.js';
import { rig, timelineOf } from '../../support/play.js';
import { mono, tone, wavBytes } from '../../support/render.js';
import { levelNow, takeHeard } from './ear.js';
import { eventually, serve, useChromium } from './page-setup.js';

const { newProfile, visit } = useChromium();
const withWebGl = useChromium({ hasWebGl: true });

const open = async () => visit((await serve()).url, await newProfile({ listens: true }));

/** The hum's clip is 10 s long only once its file has loaded, and its waveform is then drawn in green. */
async function untilHumIsDrawn({ timeline, at }) {
  const isGreen = (canvas, { x, y }) => {
    const { left, top } = canvas.getBoundingClientRect();
    const [red, green] = canvas.getContext('2d').getImageData(x - left, y - top, 1, 1).data;
    return green > 2 * red;
  };
  await eventually(async () => timeline.evaluate(isGreen, await at(8, 'hum', 0.65))).toBe(true);
}

/** The times at which some levels rise past a half after a silence. */
const onsetsIn = (levels) =>
  levels
    .filter(([, level]) => level > 0.3)
    .flatMap(([time], index, loud) => (time - loud[index - 1]?.[0] < 0.2 ? [] : time));

test('a designer makes a cutscene from nothing, and its file passes the check and plays the same in the runtime', async () => {
  const isBeep = (time) => [17.6, 18.2].some((at) => time >= at && time < at + 0.05);
  const take = mono(
    tone(1000, 19, 16000, 0.8).channels[0].map((sample, index) => (isBeep(index / 16000) ? sample : 0)),
    16000,
  );
  workIn({});
  const designer = await withWebGl.visit((await serve()).url, await withWebGl.newProfile({ listens: true }));
  const { page, keys, goTo, enter, press } = designer;
  await page.getByText('Drop a recording here').waitFor();
  await designer.drop([
    ['take 1.wav', wavBytes(take)],
    ['take 1.srt', '1\r\n00:00:17,000 --> 00:00:19,000\r\nMind the glass!\r\n'],
  ]);

  await press('Key camera');
  await goTo('1100');
  await designer.drag({ x: 620, y: 200 }, { x: 660, y: 210 });
  await press('Key camera');
  await goTo('1075');
  await keys('c');
  await enter('glass');
  await goTo('1071');
  await keys('i', ...Array(7).fill('ArrowRight'), 'o', 's');
  await enter('0.1');

  await goTo('17.3 s');
  await takeHeard(page);
  await keys('Space');
  await page.getByRole('log').getByText('Mind the glass!').waitFor();
  await eventually(designer.time).toBe('1140f');
  const heard = onsetsIn(await takeHeard(page));
  expect([await designer.status(), await designer.text('running')]).toEqual(['Cue: glass', '1212f']);

  await keys('Control+z', 'Control+z');
  expect(await designer.text('running')).toBe('1140f');
  await keys('Control+Shift+z', 'Control+y');
  await designer.save();
  await goTo('550');
  await page.locator('summary', { hasText: 'Camera' }).click();
  const shown = await Promise.all([...'xyz'].map((axis) => page.getByLabel(`Camera.position ${axis}`).inputValue()));

  const saved = parse(text('a.json'));
  await eventually(listing).toEqual(['a.json', 'take 1.wav']);
  expect(saved.dilation).toEqual([{ from: '1071f', to: '1079f', speed: 0.1 }]);
  expect(await twopop('check a.json --strict')).toMatchObject({ status: 0 });
  await twopop('render a.json -o out.wav');
  const rendered = onsetsIn(
    Array.from((await sound('out.wav')).channels[0], (sample, index) => [index / 48000, Math.abs(sample)]),
  );
  expect([heard.length, rendered[1] - rendered[0]]).toEqual([2, expect.closeTo(0.6 + 1.2, 2)]);
  expect(Math.abs(heard[1] - heard[0] - (rendered[1] - rendered[0]))).toBeLessThan(0.006);

  const camera = Object.assign(new PerspectiveCamera(), { name: 'Camera' });
  const stage = bindScene(new Scene().add(camera));
  const game = rig(timelineOf(saved, { audioLengths: { 'take 1.wav': 19 } }), { bind: stage }).start();
  game.run(550 / 60);
  const [first, last] = saved.tracks.find(({ target }) => target === 'Camera.position').keys;
  expect(first.value).not.toEqual(last.value);
  expect([stage.camera, camera.position.toArray()]).toEqual([
    camera,
    shown.map((part) => expect.closeTo(Number(part), 2)),
  ]);
  expect([game.finish(), game.names]).toEqual([expect.closeTo(20.2, 1), 'glass']);
});

const SCENE = `// Keep me.
{
  "version": 1, "fps": 30, "duration": 12,
  "tracks": [
    { "type": "audio", "name": "hum", "clips": [{ "src": "hum.wav", "at": 0 }] },
    { "type": "marker", "name": "marks", "markers": [{ "name": "hit", "at": 5.01 }] },
    { "type": "property", "target": "Camera.fov", "keys": [
      { "at": 1, "value": 30 }, // wide
      { "at": "hit+2", "value": 20 }
    ] }
  ]
}
`;

test('the pointer moves, trims, selects and eases, a drag is one step, and the file changes only there', async () => {
  workIn({ 'a.json': SCENE, 'hum.wav': tone(220, 10, 8000) });
  const designer = await open();
  const { page, keys, at, drag, save } = designer;
  await untilHumIsDrawn(designer);
  await designer.click(at(8, 'hum'));
  expect(await designer.field('src').count()).toBe(1);
  await drag(at(1, 'Camera.fov'), at(5.05, 'Camera.fov'));
  await drag(at(7.01, 'Camera.fov'), at(8, 'Camera.fov'));
  await drag(at(9.97, 'hum'), at(8.97, 'hum'));
  await save();
  expect(text('a.json')).toBe(
    SCENE.replace('"at": 1,', '"at": "hit",')
      .replace('hit+2', 'hit+2.99')
      .replace('"at": 0 }', '"at": 0, "duration": "270f" }'),
  );
  await keys('Control+z', 'Control+z', 'Control+z');
  await drag(at(1, 'Camera.fov'), at(3, 'Camera.fov'), () => keys('Escape'));
  await save();
  expect(text('a.json')).toBe(SCENE);

  await drag(at(0.4, 'Camera.fov'), at(9, 'Camera.fov', 0.7));
  const handle = await page.locator('.ease circle').first().boundingBox();
  await drag({ x: handle.x + 5, y: handle.y + 5 }, { x: handle.x + 65, y: handle.y + 35 });
  await keys('Escape', 'Control+c');
  await designer.goTo('60');
  await keys('Control+v', '.', 'Escape', 'ArrowUp', 'PageDown', 'Delete');
  await save();
  const [, marks, { keys: made }] = parse(text('a.json')).tracks;
  expect([marks.markers, made.map((key) => key.at)]).toEqual([[], [1, '61f', 7.01, 8.043333333333]]);
  expect(made.map(({ ease }) => ease[0] > 0.5 && ease[1] < 0.1)).toEqual([true, true, true, true]);
});

test('a scrub is heard, slow motion is heard while it is dragged, and an edit is heard without a restart', async () => {
  workIn({ 'a.json': SCENE, 'hum.wav': tone(220, 10, 8000) });
  const designer = await open();
  const { page, keys, at, drag } = designer;
  const frame = async () => parseInt(await designer.time());
  const loudest = async () => Math.max(0, ...(await takeHeard(page)).map(([, peak]) => peak));
  // A scrub is silent until the sound has opened, and hearing a play shows that it has.
  await keys('Space');
  await eventually(() => levelNow(page)).toBeGreaterThan(0.3);
  await keys('Space');
  await eventually(() => levelNow(page)).toBe(0);
  await takeHeard(page);
  await drag(at(1), at(2));
  await eventually(loudest).toBeGreaterThan(0.3);
  await eventually(() => levelNow(page)).toBe(0);
  expect(await frame()).toBe(60);

  await drag(at(6, 'Speed'), at(8, 'Speed'), async () => {
    await eventually(() => designer.text('speed')).toBe('0.25×');
    await eventually(() => levelNow(page)).toBeGreaterThan(0.3);
  });
  const middle = await at(7, 'Speed');
  await drag(middle, { x: middle.x, y: middle.y - 36 }, () => eventually(() => designer.text('speed')).toBe('0.5×'));
  const corner = await at(6, 'Speed', 0.5);
  await drag(corner, at(6.5, 'Speed'));
  expect([
    await frame(),
    await designer.field('speed').inputValue(),
    await designer.field('ramp').inputValue(),
  ]).toEqual([60, '0.5', '15f, 0f']);

  await keys('r', 'l');
  await eventually(() => levelNow(page)).toBeGreaterThan(0.3);
  await designer.click(at(4, 'hum'));
  await designer.fill('gainDb', '-20');
  await eventually(() => levelNow(page)).toBeCloseTo(0.05, 2);
  await keys('l');
  await eventually(() => designer.text('speed')).toBe('2×');
  await keys('k');
  await designer.goTo('9');
  await keys('j');
  await eventually(frame).toBe(0);
});

test('names and text from files stay text, and a value that cannot be is refused with its fix', async () => {
  const tracks = [
    {
      type: 'dialogue',
      name: MARKUP,
      lines: [{ at: 0, duration: 2, speaker: MARKUP, text: MARKUP, [MARKUP]: MARKUP }],
    },
    { type: 'property', target: `${MARKUP}.x`, keys: [{ at: 0, value: 1 }] },
  ];
  workIn({ 'a.json': documentOf({ name: MARKUP, tracks }) });
  const designer = await open();
  const { page, keys } = designer;
  await designer.drop([['<img src=x>.srt', 'not subtitles']]);
  await keys('ArrowDown', 'ArrowDown', 'PageDown');
  expect([await designer.status(), await designer.field('text').inputValue()]).toEqual([
    expect.stringContaining(MARKUP),
    MARKUP,
  ]);
  await designer.fill('gainDb', 'loud');
  expect(await designer.alerts()).toEqual([
    expect.stringContaining('<img src=x>.srt'),
    expect.stringContaining('Write a gain in decibels'),
  ]);
  await page.locator('#problems').click();
  expect(await page.getByRole('dialog').textContent()).toMatch(/no such field[^]*nothing in the scene is named/);
  expect([await page.getByRole('log').textContent(), await page.locator('img, body script').count()]).toEqual([
    `${MARKUP} ${MARKUP}`,
    0,
  ]);
});
