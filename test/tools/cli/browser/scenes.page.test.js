import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BrowserSession } from '../../../../lib/tools/cli/browser/browser-session.ts';
import { serveStudio } from '../../../../lib/tools/cli/studio/server.ts';
import { designerAt } from '../../studio/designer.js';
import { launchChromium } from '../../../support/browsers/chromium.js';
import { hasFfmpeg } from '../../../support/decoded-video.js';
import { servePage } from '../../../support/page-server.js';
import { documentOf, json, workIn } from '../folder.js';
import { actor, BLUE, fixture, LIGHTS, lit, model, RED, slide, textured, unlit, WIDE } from '../models.js';

const [WIDTH, HEIGHT] = [160, 90];

// Starting a browser takes longer than drawing a video of two frames, so all runs get their pages from one browser.
// In ab-and-video.page.test.js, each run starts and closes a browser of its own.
let browser;
const closePages = () => Promise.all(browser.contexts().map((context) => context.close()));
beforeAll(async () => {
  browser = await launchChromium(['--autoplay-policy=no-user-gesture-required']);
  vi.spyOn(chromium, 'launch').mockResolvedValue({ newPage: (options) => browser.newPage(options), close: closePages });
});
afterAll(() => browser.close());

/** Each picture in a video or an image, as a list of pixels. */
function picturesIn(file) {
  const flags = ['-vf', `scale=${WIDTH}:${HEIGHT}`, '-vsync', 'passthrough', '-pix_fmt', 'rgb24', '-f', 'rawvideo'];
  const bytes = execFileSync('ffmpeg', ['-v', 'error', '-i', file, ...flags, '-']);
  const size = WIDTH * HEIGHT;
  return Array.from({ length: bytes.length / size / 3 }, (_, picture) =>
    Array.from({ length: size }, (_, i) => [...bytes.subarray(3 * (picture * size + i), 3 * (picture * size + i + 1))]),
  );
}

const isRed = ([r, g, b]) => r > 150 && g < 90 && b < 90;
const isBlue = ([r, g, b]) => isRed([b, g, r]);
const isOrange = ([r, g, b]) => r > 150 && g > 0.4 * r && g < 0.7 * r && b < g;
const centreOf = (picture) => picture[(WIDTH * (HEIGHT + 1)) / 2];

/** The middle and the width of all that has a colour, as shares of the picture's width. */
function spanOf(picture, hasColour) {
  const columns = picture.flatMap((pixel, index) => (hasColour(pixel) ? index % WIDTH : []));
  const [left, right] = [Math.min(...columns), Math.max(...columns) + 1];
  return { middle: (left + right) / 2 / WIDTH, width: (right - left) / WIDTH };
}

const plays = (target, clip, at = 0) => ({ type: 'animation', target, clips: [{ clip, at }] });

/** The scene is the first file. Pictures are a second apart. */
async function video(files, fields, flags = '') {
  workIn({ 'a.json': documentOf({ scene: Object.keys(files)[0], duration: 2, ...fields }), ...files });
  const { status, problems } = await json(`video a.json -o a.webm --height ${HEIGHT} --fps 1 ${flags}`);
  return { status, problems, pictures: status === 0 ? picturesIn('a.webm') : [] };
}

describe.runIf(hasFfmpeg)('video', () => {
  test.each([
    ['draco.glb', ''],
    ['meshopt.glb', ''],
    ['still.gltf', '--animations meshopt.glb'],
  ])('slides the crate of %s %s', async (scene, flags) => {
    const files = {
      'draco.glb': fixture('draco.glb'),
      'meshopt.glb': fixture('meshopt.glb'),
      'still.gltf': model({ nodes: [{ name: 'Crate', mesh: 0 }, WIDE] }),
    };
    const { problems, pictures } = await video(files, { scene, tracks: [plays(undefined, 'Slide')] }, flags);
    const [before, after] = pictures.map((picture) => spanOf(picture, isRed).middle);
    expect([problems, before < 0.4, after > 0.6]).toEqual([[], true, true]);
  });

  test.each(['red-etc1s.ktx2', 'red-uastc.ktx2'])('draws the texture %s', async (name) => {
    const { problems, pictures } = await video({ 'set.gltf': textured(name), [name]: fixture(name) });
    expect([problems, isRed(centreOf(pictures[0]))]).toEqual([[], true]);
  });

  test('names the file whose compressed data is damaged', async () => {
    const damaged = Buffer.from(fixture('draco.glb').toString('latin1').replace('DRACO', 'XXXXX'), 'latin1');
    const { status, problems } = await video({ 'set.glb': damaged });
    expect([status, problems.at(-1).message]).toEqual([
      1,
      expect.stringMatching(/^set\.glb cannot be shown: THREE\.DRACO/),
    ]);
  });

  test("prints the loader's warnings about a model that then fails to load", async () => {
    const set = model({ nodes: [{ mesh: 0 }], extensionsUsed: ['ACME_pack'] });
    set.buffers[0].uri = 'data:application/octet-stream;base64,AAAA';
    const { status, problems } = await video({ 'set.gltf': set });
    expect([status, ...problems.map(({ message }) => message)]).toEqual([
      1,
      expect.stringContaining('ACME_pack'),
      expect.stringContaining('set.gltf cannot be shown'),
    ]);
  });

  test('plays on each actor the clip of its own file, although their clips and bones have the same names', async () => {
    const nodes = [
      { name: 'Knight', children: [1] },
      { name: 'mixamorig:Hips', mesh: 0 },
      { name: 'Archer', children: [3] },
      { name: 'mixamorig:Hips', mesh: 1 },
      WIDE,
    ];
    const files = {
      'set.gltf': model({ nodes, materials: [unlit(RED), unlit(BLUE)] }),
      'knight.gltf': actor('Knight', 3, -3),
      'archer.gltf': actor('Archer', 1, 3),
    };
    const fields = {
      duration: undefined,
      tracks: [plays('Knight', 'mixamo.com', 1), plays('Archer', 'mixamo.com', 2)],
    };
    const { problems, pictures } = await video(files, fields, '--animations knight.gltf --animations archer.gltf');
    // At 3 s the knight is at x = -2 and the archer at x = 3, in a picture that is 12.3 m wide.
    expect([problems, pictures.length, ...[isRed, isBlue].map((is) => spanOf(pictures[3], is).middle)]).toEqual([
      [],
      4,
      expect.closeTo(0.5 - 2 / 12.3, 1),
      expect.closeTo(0.5 + 3 / 12.3, 1),
    ]);
  });

  test('brings in an actor that only a file of --animations has', async () => {
    const files = { 'set.gltf': model({ nodes: [WIDE] }), 'archer.gltf': actor('Archer', 1, 3) };
    const { pictures } = await video(files, { tracks: [plays('Archer', 'mixamo.com')] }, '--animations archer.gltf');
    expect(spanOf(pictures[1], isRed).middle).toBeCloseTo(0.5 + 3 / 12.3, 1);
  });

  test('plays KHR_animation_pointer on a lens, a material and a node', async () => {
    const channels = [
      { pointer: '/cameras/0/perspective/yfov', interpolation: 'CUBICSPLINE', values: [0, 1.047, 0, 0, 0.349, 0] },
      { pointer: '/materials/0/pbrMetallicRoughness/baseColorFactor', values: [RED, BLUE].map((rgb) => [...rgb, 1]) },
      { ...slide(0, 0, 0.8), pointer: '/nodes/0/translation' },
    ];
    const clips = [{ name: 'Zoom', seconds: 1, channels }];
    const set = model({ nodes: [{ mesh: 0 }, WIDE], clips, extensionsUsed: ['KHR_animation_pointer'] });
    const { problems, pictures } = await video({ 'set.gltf': set }, { tracks: [plays(undefined, 'Zoom')] });
    const [before, after] = [spanOf(pictures[0], isRed), spanOf(pictures[1], isBlue)];
    expect([problems, after.width / before.width > 3, after.middle > 0.65]).toEqual([[], true, true]);
  });

  test.each([
    ['point', 54351],
    ['spot', 543514],
    ['directional', 683],
  ])('exposes for a %s light of %d, also while a track keys it', async (type, intensity) => {
    const keys = [intensity, intensity / 4].map((value, at) => ({ at, value }));
    const tracks = [{ type: 'property', target: 'Lamp.intensity', keys }];
    const { pictures } = await video({ 'set.gltf': lit({ type, intensity }) }, { tracks });
    const [full, quarter] = pictures.map(centreOf);
    const whites = pictures[0].filter((pixel) => Math.min(...pixel) > 200);
    // A quarter of the light is about half of the level in sRGB.
    expect([isOrange(full), whites, quarter[0] / full[0]]).toEqual([true, [], expect.closeTo(0.52, 1)]);
  });

  const lampKeys = (...keys) => ({
    type: 'property',
    target: 'Lamp.intensity',
    keys: keys.map(([at, value]) => ({ at, value })),
  });

  test('exposes for a light that is off in the model and that a track fades up', async () => {
    const fields = { duration: 3, tracks: [lampKeys([0, 0], [1, 54351 / 4], [2, 54351])] };
    const { pictures } = await video({ 'set.gltf': lit({ type: 'point', intensity: 0 }) }, fields);
    const [, quarter, full] = pictures.map(centreOf);
    expect([isOrange(full), quarter[0] / full[0]]).toEqual([true, expect.closeTo(0.52, 1)]);
  });

  test('exposes for a weak light that a clip turns up', async () => {
    const channels = [{ pointer: `/extensions/${LIGHTS}/lights/0/intensity`, values: [1, 683] }];
    const clips = [{ name: 'Dawn', seconds: 1, channels }];
    const extensionsUsed = [LIGHTS, 'KHR_animation_pointer'];
    const set = lit({ type: 'directional', intensity: 1 }, { clips, extensionsUsed });
    const { problems, pictures } = await video({ 'set.gltf': set }, { tracks: [plays(undefined, 'Dawn')] });
    expect([problems, isOrange(centreOf(pictures[1]))]).toEqual([[], true]);
  });

  test('does not darken a well-lit scene for a short flash of its lamp', async () => {
    const tracks = [lampKeys([0.4, 54351], [0.45, 5e6], [0.5, 54351])];
    const { pictures } = await video({ 'set.gltf': lit({ type: 'point', intensity: 54351 }) }, { tracks });
    expect(isOrange(centreOf(pictures[1]))).toBe(true);
  });

  test.each([
    ['directional', 1, 1],
    ['point', 30, 30 / 24],
  ])('leaves a %s light of %d as three.js draws it', async (type, intensity, lux) => {
    const { pictures } = await video({ 'set.gltf': lit({ type, intensity }) });
    const red = 255 * ((0.8 * lux * Math.cos(0.6)) / Math.PI) ** (1 / 2.2);
    expect(Math.abs(centreOf(pictures[0])[0] - red)).toBeLessThan(14);
  });
});

test.each(['video a.json -o a.webm --fps 4', 'ab a.json -o out --no-stalls'])(
  '"%s" prints each warning of the director, the loader and three.js once',
  async (line) => {
    const tracks = [
      { type: 'camera', cuts: [{ at: 0, camera: 'Wdie' }] },
      { type: 'property', target: 'Crate.positon.x', keys: [{ at: 0, value: 0 }] },
      plays('Crate', 'Slid'),
      { type: 'cue', cues: [{ at: 9, name: 'late' }] },
    ];
    const set = textured('gone.ktx2');
    set.extensionsUsed.push('ACME_fur');
    workIn({ 'a.json': documentOf({ scene: 'set.gltf', duration: 0.3, tracks }), 'set.gltf': set });
    const { status, problems } = await json(`${line} --height 64`);
    const count = (name) => problems.filter(({ message }) => message.includes(name)).length;
    const names = ['"Wdie"', '"positon"', '"Slid"', '"late"', 'ACME_fur', 'gone.ktx2'];
    expect([status, names.map(count)]).toEqual([0, names.map(() => 1)]);
    expect(problems).toContainEqual(expect.objectContaining({ path: 'tracks[0].cuts[0].camera', file: 'a.json' }));
  },
);

test("video prints the warnings of a game's page, also those that the game handles, and not its other logging", async () => {
  const site = await servePage(join(import.meta.dirname, 'warning-game.js'));
  onTestFinished(() => site.close());
  workIn({});
  const { problems } = await json(`video --page ${site.url} -o a.webm --fps 10`);
  expect(problems).toMatchObject([
    { code: 'console', message: expect.stringContaining('THREE.Material') },
    { code: 'missing-target', message: expect.stringContaining('"angel"') },
  ]);
});

test('a job that fails prints the warnings that came before the failure', async () => {
  const site = await servePage(join(import.meta.dirname, 'warning-game.js'));
  onTestFinished(() => site.close());
  workIn({});
  const { status, problems } = await json(`video --page ${site.url}?stops -o a.webm --fps 10`);
  expect([status, problems.slice(-2)]).toMatchObject([
    1,
    [{ code: 'missing-target', message: expect.stringContaining('"angel"') }, { severity: 'error' }],
  ]);
});

test.each([
  ['closes', (page) => page.close()],
  ['crashes', (page) => page.goto('chrome://crash').catch(() => undefined)],
])('a page that %s during a job is reported with what to check', async (_, end) => {
  const work = (page) => Promise.all([page.waitForEvent('download'), end(page)]);
  await expect(new BrowserSession({ timeout: 60 }).withPage(work)).rejects.toThrow(/closed or crashed.*enough memory/);
});

test.runIf(hasFfmpeg)('the studio shows Draco, meshopt, KTX2 and strong lights, and asks no other host', async () => {
  workIn({ 'a.json': documentOf({ scene: 'draco.glb', duration: 2 }), 'draco.glb': fixture('draco.glb') });
  const server = await serveStudio('a.json', { port: 0 });
  onTestFinished(async () => (await closePages(), server.close()));
  const page = await browser.newPage();
  const origins = new Set();
  page.on('request', (request) => request.url().startsWith('http') && origins.add(new URL(request.url()).origin));
  const designer = await designerAt(page, server.url);
  const shows = (hasColour) =>
    expect
      .poll(
        async () => {
          await page.locator('.viewport canvas').screenshot({ path: 'shot.png' });
          return picturesIn('shot.png')[0].filter(hasColour).length;
        },
        { timeout: 60_000 },
      )
      .toBeGreaterThan(50);
  const drop = (name, content, ...others) => designer.drop([[name, content], ...others]);

  await shows(isRed);
  await drop('sun.gltf', JSON.stringify(lit({ type: 'directional', intensity: 683 })));
  await shows(isOrange);
  await drop('meshopt.glb', fixture('meshopt.glb'));
  await shows(isRed);
  await drop('lamp.gltf', JSON.stringify(lit({ type: 'point', intensity: 54351 })));
  await shows(isOrange);
  await drop('box.gltf', JSON.stringify(textured('red.ktx2')), ['red.ktx2', fixture('red-uastc.ktx2')]);
  await shows(isRed);
  expect([await designer.alerts(), designer.errors, [...origins]]).toEqual([[], [], [new URL(server.url).origin]]);
});

test.runIf(hasFfmpeg)('video draws the chosen path through nested shots, with the cast of each', async () => {
  const shot = documentOf({
    duration: 0.5,
    tracks: [{ type: 'property', target: 'Speaker.position.y', keys: [{ at: 0, value: 0 }] }],
  });
  const clips = [
    { id: 'red', src: 'shots/enter.json', at: 0.5, cast: { Speaker: 'Red' } },
    { id: 'blue', src: 'shots/enter.json', at: 'red.end', cast: { Speaker: 'Hero' } },
  ];
  const choices = ['red', 'blue'].map((name) => ({ name, goTo: name }));
  const branches = [
    { type: 'wait', waits: [{ name: 'colour', at: 0.5, choices }] },
    { type: 'jump', jumps: [{ at: 'blue', goTo: 'blue.end' }] },
  ];
  const nodes = [WIDE, ...['Red', 'Blue'].map((name, mesh) => ({ name, mesh, translation: [4 * mesh - 2, 99, 0] }))];
  workIn({
    'a.json': documentOf({
      scene: 'set.gltf',
      tracks: [{ type: 'sequence', clips: [{ src: 'act/one.json', at: 0 }] }],
    }),
    'act/one.json': documentOf({ tracks: [{ type: 'sequence', clips }, ...branches] }),
    'act/shots/enter.json': shot,
    'set.gltf': model({ nodes, materials: [unlit(RED), unlit(BLUE)] }),
  });
  const result = await json('video a.json -o a.webm --fps 2 --height 90 --choose blue --cast Hero=Blue');
  expect(result).toMatchObject({ ok: true, problems: [], choices: ['blue'] });
  expect(picturesIn('a.webm').map((picture) => [picture.some(isRed), picture.some(isBlue)])).toEqual([
    [false, false],
    [false, true],
  ]);
});
