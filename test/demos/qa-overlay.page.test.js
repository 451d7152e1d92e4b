import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { button, eventually, page, serveDemos, skipToEnd, toggle, visit, withoutWebGl } from './visitor.js';

serveDemos();

const SIZES = [
  [320, 480],
  [390, 844],
  [640, 360],
  [768, 1024],
  [1024, 600],
  [1280, 720],
  [1920, 1080],
];

const overlay = () => page.locator('.twopop-overlay');
const box = () => overlay().boundingBox();
const corner = async () => Object.values(await box()).slice(0, 2);
const grip = () => button('Move the overlay');
const isOpen = () =>
  overlay()
    .locator('details')
    .evaluate((details) => details.open);
const resize = (width, height) => page.setViewportSize({ width, height });
const demoWarnings = () => page.locator('#stage #warnings').textContent();
const overlayWarnings = () => overlay().locator('#warnings').textContent();

async function isInside() {
  const [{ x, y, width, height }, size] = [await box(), page.viewportSize()];
  return x >= 0 && y >= 0 && x + width <= size.width && y + height <= size.height && height >= 30;
}

/** The demo's controls that cannot be scrolled into view with their middle and both ends free of the overlay. */
function coveredControls() {
  return page.evaluate(() => {
    const controls = [...document.querySelectorAll('a, button, input:not(#file), select, #picker, #picture')];
    const covered = controls.filter((control) => {
      if (!control.checkVisibility()) return false;
      return ['start', 'end'].some((block) => {
        control.scrollIntoView({ block });
        const { left, right, top, height } = control.getBoundingClientRect();
        const at = (x) => document.elementFromPoint(x, top + height / 2);
        return [left + 1, (left + right) / 2, right - 1].some((x) => at(x)?.matches('.twopop-overlay') ?? true);
      });
    });
    document.querySelector('header').scrollIntoView({ block: 'end' });
    return covered.map(({ id, textContent }) => id || textContent);
  });
}

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function drag(locator, dx, dy) {
  const [x, y] = await middleOf(locator);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 2 });
  await page.mouse.up();
}

/** Holds back the music until the page calls `letMusicLoad`. */
function withLateMusic() {
  const { fetch } = globalThis;
  const gate = new Promise((resolve) => (globalThis.letMusicLoad = resolve));
  globalThis.fetch = (url, init) =>
    String(url).endsWith('dusk.ogg') ? gate.then(() => fetch(url, init)) : fetch(url, init);
}

beforeAll(async () => {
  // Drawing the scene in software would only slow these tests down.
  await visit('index.html?qa', { width: 1280, height: 720, hasTouch: true }, withoutWebGl, withLateMusic);
  await grip().waitFor();
}, 120_000);

describe('warnings leave the picture and the overlay when they stop being true', () => {
  const bothSay = (text) =>
    Promise.all([demoWarnings, overlayWarnings].map((read) => eventually(read).toContain(text)));
  const neitherSays = (text) =>
    Promise.all([demoWarnings, overlayWarnings].map((read) => eventually(read).not.toContain(text)));

  test('"still loading", when the sound joins', async () => {
    await button('Play with sound').click();
    await bothSay('still loading');
    await page.evaluate(() => globalThis.letMusicLoad());
    await neitherSays('still loading');
  });

  test('"suspended", each time that the sound comes back, also during a pause', async () => {
    await toggle('Audio loss').check();
    await bothSay('is suspended');
    await toggle('Audio loss').uncheck();
    await neitherSays('is suspended');

    await toggle('Cut the audio').check();
    await bothSay('is suspended');
    await button('Pause').click();
    await eventually(() => page.locator('aside #state').textContent()).toBe('paused');
    await bothSay('is suspended');
    await toggle('Cut the audio').uncheck();
    await neitherSays('is suspended');
  });

  test('"suspended", when the film is skipped', async () => {
    await button('Play').click();
    await toggle('Cut the audio').check();
    await bothSay('is suspended');
    await skipToEnd();
    await neitherSays('is suspended');
  });
});

describe('the place of the overlay', () => {
  test.each(SIZES)('at %i by %i it is inside the window, and covers no control of the demo', async (width, height) => {
    await resize(width, height);
    await eventually(isInside).toBe(true);
    await eventually(coveredControls).toEqual([]);
    await button('Export').scrollIntoViewIfNeeded();
    expect((await middleOf(button('Export')))[1]).toBeLessThan(height);
    expect(await isInside()).toBe(true);
    const folder = process.env.TWOPOP_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `overlay-${width}x${height}.png`) });
  });

  test('a drag by the title bar moves it without folding it, and a click folds it', async () => {
    await resize(1280, 720);
    await drag(overlay().locator('summary'), 300, 40);
    expect([await corner(), await isOpen()]).toEqual([[308, 48], true]);
    await overlay().locator('summary').click();
    expect([await corner(), await isOpen()]).toEqual([[308, 48], false]);
    await overlay().locator('summary').click();
  });

  test('it cannot be dragged out, stays inside a window that shrinks, and goes back when that grows', async () => {
    await drag(grip(), 950, 650);
    const place = await corner();
    expect([await isInside(), place]).toEqual([true, [980, 592]]);
    await resize(320, 480);
    await eventually(isInside).toBe(true);
    await resize(1280, 720);
    await eventually(corner).toEqual(place);
    await grip().dblclick();
    expect(await corner()).toEqual([8, 8]);
  });

  test('a finger moves it', async () => {
    const [x, y] = await middleOf(grip());
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { x, y });
    await touch('touchMove', { x: x + 50, y: y + 30 });
    await touch('touchMove', { x: x + 100, y: y + 60 });
    await touch('touchEnd');
    await eventually(corner).toEqual([108, 68]);
  });

  test('the arrow keys move it and do not reach the game, and Home puts it back', async () => {
    await page.evaluate(() => {
      globalThis.keys = [];
      globalThis.addEventListener('keydown', ({ key }) => key !== 'Shift' && globalThis.keys.push(key));
    });
    await grip().press('Home');
    for (const key of ['Shift+ArrowRight', 'ArrowLeft', 'ArrowDown', 'ArrowDown', 'ArrowUp']) await grip().press(key);
    expect(await corner()).toEqual([72, 24]);
    await grip().press('Home');
    expect([await corner(), await page.evaluate(() => globalThis.keys)]).toEqual([[8, 8], []]);
  });

  test.each([
    ['600px auto auto 20px', { x: 20, y: 592, height: 120 }],
    ['auto 20px 30px auto', { x: 968 }],
    ['-50px auto auto 5000px', { x: 980, y: 8 }],
  ])("the game's inset of %s is followed as far as the window allows", async (inset, expected) => {
    await overlay().evaluate((element, value) => (element.style.inset = value), inset);
    expect([await box(), await isInside()]).toMatchObject([expected, true]);
    await overlay().evaluate((element) => (element.style.inset = ''));
  });
});
