import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { documentOf, text, twopop, workIn } from '../../cli/folder.js';
import { BLUE, model, RED, unlit } from '../../cli/models.js';
import { casesOf } from '../../../support/fuzz.js';
import { servePage } from '../../../support/page-server.js';
import { tone } from '../../../support/render.js';
import { keyed } from '../film-set.js';
import { mutatedDocument } from './rich-document.js';
import { eventually, serve, useChromium } from '../page-setup.js';

const UNKNOWN_RTPC = { type: 'rtpc', rtpc: 'fear', keys: [{ at: 0, value: 1 }] };

const { visit, visitGame } = useChromium({ hasWebGl: true, viewport: { width: 1100, height: 720 } });

/** A red skinned `Body` with its bone under `Armature`, a blue `Crate`, an unnamed orthographic camera, and `Close`. */
function skinnedModel() {
  const gltf = model({
    nodes: [
      { name: 'Armature', children: [1] },
      { name: 'Hips' },
      { name: 'Body', mesh: 0, skin: 0 },
      { name: 'Crate', mesh: 1, translation: [2, 0, 0] },
      { camera: 0, translation: [0, 0, 6] },
      { name: 'Close', camera: 1, translation: [0, 2, 6] },
    ],
    materials: [unlit(RED), unlit(BLUE)],
    skins: [{ joints: [1] }],
    cameras: [
      { type: 'orthographic', orthographic: { xmag: 3, ymag: 3, znear: 0.1, zfar: 50 } },
      { type: 'perspective', perspective: { yfov: 1, znear: 0.1, zfar: 50 } },
    ],
  });
  // An accessor with no data holds zeros, which the loader takes as all weight on the first bone.
  const zeros = (componentType) => gltf.accessors.push({ componentType, type: 'VEC4', count: 36 }) - 1;
  const [primitive] = gltf.meshes[0].primitives;
  primitive.attributes = { ...primitive.attributes, JOINTS_0: zeros(5121), WEIGHTS_0: zeros(5126) };
  return gltf;
}

/** The picture as it is on the screen, as the red and the blue of a coarse grid of points. */
async function pictureIn(page) {
  const { x, y, width, height } = await page.locator('.viewport canvas').boundingBox();
  for (const close of (await page.getByRole('alert').getByRole('button').all()).reverse()) await close.click();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  // The buttons lie over the top.
  const png = await page.screenshot({
    clip: { x: x + 8, y: y + 0.4 * height, width: width - 16, height: 0.55 * height },
  });
  return page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const pen = new OffscreenCanvas(96, 36).getContext('2d');
    pen.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0, 96, 36);
    return [...pen.getImageData(0, 0, 96, 36).data].filter((_, index) => index % 2 === 0);
  }, png.toString('base64'));
}

const differences = (a, b) => a.filter((level, index) => Math.abs(level - b[index]) > 40).length;

test('an invalid document opens and is fixed, a lone loop plays, and keys and Key camera show or are refused', async () => {
  const wind = { type: 'audio', name: 'wind', clips: [{ src: 'wind.wav', at: 0, loop: true }] };
  workIn({
    'a.json': documentOf({
      fps: 30,
      scene: 'set.gltf',
      tracks: [UNKNOWN_RTPC, wind, keyed('Crate.position.y', [0, 0])],
    }),
    'set.gltf': skinnedModel(),
    'wind.wav': tone(220, 0.5, 8000),
  });
  const designer = await visit((await serve()).url);
  const { page, keys, press, goTo } = designer;
  const open = (name) =>
    page
      .locator('summary', { hasText: new RegExp(`^${name}`) })
      .first()
      .click();
  const field = (label) => page.getByLabel(label, { exact: true });
  const type = async (label, ...texts) => {
    await field(label).focus();
    await keys('Control+a');
    for (const [index, each] of texts.entries()) {
      await page.keyboard.type(each);
      await keys(index < texts.length - 1 ? 'Tab' : 'Enter');
    }
    await keys('Escape');
  };
  const find = (name) =>
    field('Find an object')
      .fill(name)
      .then(() => open(name));

  await page.locator('summary').first().waitFor();
  await eventually(() => designer.text('problems')).toBe('1 error');
  await designer.untilLength(0.5);
  await keys('Space');
  await eventually(designer.time).toBe('15f');
  await page.locator('#problems').click();
  await press('Remove tracks[0].rtpc');
  await keys('Escape');
  expect(await designer.text('problems')).toBe('No problems');

  await find('Body');
  await type('Body.position x', '1');
  expect(await designer.alerts()).toContainEqual(expect.stringContaining('Key "Armature" instead'));
  const solid = await pictureIn(page);
  await open('material');
  await type('Body.material.opacity', '0.3');
  expect(differences(await pictureIn(page), solid)).toBeGreaterThan(20);

  await find('Crate');
  await type('Crate.position x', '1.5', '1', '-1');
  await type('Crate.rotation x', '10', '90', '30');
  expect(await page.getByTitle('Crate.rotation', { exact: true }).first().textContent()).toBe('rotation, °');
  await find('Close');
  await type('Close.fov', 'wide');
  expect(await designer.alerts()).toContainEqual(expect.stringContaining('"wide" is not a number'));

  /** Orbits, pans and zooms, presses the button, and gives the picture that was framed. */
  const frame = async () => {
    const before = await pictureIn(page);
    const box = await page.locator('.viewport canvas').boundingBox();
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    await designer.drag(middle, { x: middle.x + 25, y: middle.y + 15 });
    await page.locator('.viewport canvas').focus();
    await keys('+', '+', 'Shift+ArrowLeft', 'Shift+ArrowLeft');
    const framed = await pictureIn(page);
    await press('Key camera');
    expect([await designer.status(), differences(before, framed) > 20]).toEqual(['Done: Key the camera.', true]);
    await page.getByText('Drag to look around').waitFor();
    expect(differences(await pictureIn(page), framed)).toBeLessThan(4);
    return framed;
  };
  const firstShot = await frame();
  await designer.header('camera').getByTitle('camera', { exact: true }).click();
  await goTo('20f');
  await keys('a');
  // A view through the perspective lens of this new shot could not be keyed on the orthographic camera.
  await designer.fill('camera', 'Close');
  await page.locator('.viewport canvas').press('ArrowLeft');
  await page.getByText('Looking around').waitFor();
  await designer.fill('camera', 'Camera');
  await page.getByText('Drag to look around').waitFor();
  await designer.fill('lookAt', 'Crate');
  await frame();
  await goTo('19f');
  expect(differences(await pictureIn(page), firstShot)).toBeLessThan(4);

  await designer.save();
  const valuesOf = (target) =>
    JSON.parse(text('a.json'))
      .tracks.find((track) => track.target === target)
      ?.keys.map(({ value }) => value);
  expect(
    ['position.x', 'position.y', 'position.z', 'position', 'rotation'].map((name) => valuesOf(`Crate.${name}`)),
  ).toEqual([[1.5], [0, 1], [-1], undefined, [[0.17453, 1.5708, 0.5236]]]);
  expect(await twopop('check a.json --strict')).toMatchObject({ status: 0 });
});

test('over a game, the studio opens a document that does not load, and every part of any invalid document can be inspected', async () => {
  const document = documentOf({ tracks: [UNKNOWN_RTPC, keyed('door.open', [1, 0.75])] });
  const site = await servePage(fileURLToPath(new URL('../game-with-invalid-document.js', import.meta.url)), {
    routes: { '/scenes/': (_, response) => response.end(JSON.stringify(document)) },
  });
  onTestFinished(() => site.close());
  const designer = await visitGame(site.url);
  const { page } = designer;
  await eventually(() => page.evaluate(() => globalThis.game?.world.door.open)).toBe(0.75);
  expect(await designer.text('problems')).toBe('1 error');

  for (const mutated of fc.sample(mutatedDocument, { seed: 5, numRuns: casesOf(6) })) {
    const titles = await page.evaluate(async (given) => {
      const root = (await globalThis.game.mount(given)).element.shadowRoot;
      const seen = new Set();
      const press = async (key) => {
        root.querySelector('#timeline').dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        await Promise.resolve();
        seen.add(root.querySelector('#inspector h2').textContent);
      };
      await press('Escape');
      for (let lane = 0; lane < 18; lane++) for (const key of ['ArrowDown', 'Home', ']', ']', ']']) await press(key);
      return [...seen];
    }, mutated);
    expect([designer.errors, titles], JSON.stringify(mutated)).toEqual([[], expect.arrayContaining(['document'])]);
    if (Array.isArray(mutated.tracks)) expect(titles).toContain('property track');
  }
});
