/* global director, heard, overlay, play, start */
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { launchChromium } from '../../support/browsers/chromium.js';
import { sampleOf, scriptOf } from '../../support/manual.js';
import { servePage } from '../../support/page-server.js';

const PAGE = `<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="/icon">
  <button id="pause">Pause</button><input id="chat" aria-label="Chat"><div id="menu"></div>
  <script type="module" src="/page.js"></script>`;
const POLICY = "default-src 'none'; script-src 'self'; img-src 'self'; require-trusted-types-for 'script'";
const CHOICES = [
  { name: 'again', text: 'Say that again.', goTo: 'answer' },
  { name: 'yes', text: "I'll go." },
  { name: 'no', text: 'Never.' },
];

let server, browser, page;
const errors = [];

beforeAll(async () => {
  const headers = { 'Content-Type': 'text/html', 'Content-Security-Policy': POLICY };
  const routes = {
    '/strict': (_, response) => response.writeHead(200, headers).end(PAGE),
    '/icon': (_, response) => response.writeHead(204).end(),
  };
  [server, browser] = await Promise.all([
    servePage(join(import.meta.dirname, 'game.js'), { routes }),
    launchChromium(['--disable-gpu']),
  ]);
  await open({ viewport: { width: 960, height: 540 } });
});
afterAll(() => Promise.all([browser?.close(), server?.close()]));
afterEach(() => expect(errors.splice(0)).toEqual([]));

/** Every test runs under a strict Content Security Policy, whose violations are errors in the console. */
async function open(options) {
  await page?.close();
  page = await browser.newPage(options);
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(`${server.url}strict`);
}

function ask({ options = {}, focused = 'pause', line, ...wait } = {}) {
  const tracks = [
    { type: 'dialogue', speaker: 'Ada', lines: [{ at: 0, duration: 1, text: 'Will you go?', ...line }] },
    { type: 'wait', waits: [{ name: 'answer', at: 1, choices: CHOICES, ...wait }] },
  ];
  return page.evaluate((parts) => start(...parts), [{ duration: 9, tracks }, options, focused]);
}

const group = () => page.getByRole('group');
const buttons = () => group().getByRole('button');
const choice = (name) => page.locator(`[data-choice=${name}]`);
const taken = () => page.evaluate(() => director.choices);
const gameHeard = () => page.evaluate(() => heard);
const step = () => page.evaluate(() => void play.step());
const focused = () => page.evaluate(() => document.activeElement.dataset.choice ?? document.activeElement.id);

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function keepScreenshot(name) {
  const folder = process.env.TWOPOP_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `choices-${name}.png`) });
}

/** The group as Chromium gives it to a screen reader. */
async function accessibleGroup() {
  const session = await page.context().newCDPSession(page);
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const { name, description } = nodes.find(({ role }) => role?.value === 'group');
  return [name.value, description.value];
}

describe('the keyboard', () => {
  test('the arrows go round the choices, Enter takes one, and the focus goes back', async () => {
    await ask();
    const visited = [await focused()];
    for (const key of ['ArrowUp', 'ArrowDown', 'End', 'Home', 'ArrowDown']) {
      await press(key);
      visited.push(await focused());
    }
    expect(visited).toEqual(['again', 'no', 'again', 'no', 'again', 'yes']);
    await press('Enter');
    expect([await taken(), await focused(), await group().count(), await gameHeard()]).toEqual([
      ['yes'],
      'pause',
      0,
      [],
    ]);
  });

  test('a number takes a choice, also from the page itself, and the game gets every other key', async () => {
    await ask();
    await press('w', '4', '0', 'Alt+1', 'ArrowLeft');
    await page.evaluate(() => document.activeElement.blur());
    await press('Enter', '3', '1', 'ArrowDown');
    expect(await taken()).toEqual(['no']);
    expect(await gameHeard()).toEqual(['w', '4', '0', 'Alt', '1', 'ArrowLeft', 'Enter', '1', 'ArrowDown']);
  });

  test('a text field keeps the focus and its keys, and the question is an alert', async () => {
    await ask({ focused: 'chat' });
    await press('1', 'Space', '2', 'ArrowDown', 'Enter');
    expect([await page.getByRole('textbox').inputValue(), await taken()]).toEqual(['1 2', []]);
    expect(await page.getByRole('alert').textContent()).toBe('Choices: Will you go?');
  });

  test.each(['Enter', 'Space', '1'])('%s, held down, answers only one question and clicks nothing', async (key) => {
    await ask();
    for (let repeat = 0; repeat < 3; repeat++) {
      await page.keyboard.down(key);
      if (repeat > 0) await step();
    }
    await page.keyboard.up(key);
    expect([await taken(), await gameHeard()]).toEqual([['again'], []]);
    await press(key);
    expect(await taken()).toEqual(['again', 'again']);
  });

  test.each(['Enter', 'Space'])('%s, held since before the question, does not answer it', async (key) => {
    await page.evaluate(() => director.stop());
    await page.keyboard.down(key);
    await ask();
    await page.keyboard.down(key);
    await page.keyboard.up(key);
    expect(await taken()).toEqual([]);
  });

  test('a pause gives the focus and the keys back to the game until it ends', async () => {
    await ask();
    await page.evaluate(() => director.pause());
    expect(await focused()).toBe('pause');
    await page.evaluate(() => document.activeElement.blur());
    await press('2');
    expect([await taken(), await gameHeard()]).toEqual([[], ['2']]);
    await page.evaluate(() => director.resume());
    await step();
    expect(await focused()).toBe('again');
  });
});

test('a double click answers only one question, and the game hears no click', async () => {
  await ask();
  await choice('again').dblclick();
  expect([await taken(), await gameHeard()]).toEqual([['again'], []]);
  await choice('no').click();
  expect(await taken()).toEqual(['again', 'no']);
});

test('a screen reader is told the question and its time limit, and the countdown ends with the default', async () => {
  await ask({ timeout: 5, default: 'no' });
  expect(await accessibleGroup()).toEqual(['Choices', 'Will you go? Time left: 5 seconds']);
  expect(await page.getByRole('button', { name: 'Never.', exact: true }).getAttribute('aria-keyshortcuts')).toBe('3');
  await page.evaluate(() => void play.run(2.3, 10));
  const timer = page.getByRole('timer', { name: 'Time left' });
  expect(await timer.textContent()).toBe('3');
  expect(await timer.evaluate((bar) => parseFloat(getComputedStyle(bar, '::before').scale))).toBeCloseTo(0.5, 1);
  await keepScreenshot('timed');
  await page.evaluate(() => void play.run(2.6, 10));
  expect([await taken(), await group().count(), await focused()]).toEqual([['no'], 0, 'pause']);
});

test('a question whose line has left the screen is still announced, in the words that the game gives', async () => {
  const choiceLabels = { group: 'Antworten', timeLeft: 'Restzeit' };
  const choices = [{ name: 'yes', text: { de: 'Ja.' } }];
  await ask({ options: { choiceLabels }, line: { duration: 0.5 }, choices, timeout: 5, default: 'yes' });
  expect(await accessibleGroup()).toEqual(['Antworten', 'Will you go? Restzeit: 5 Sekunden']);
});

test('hidden choices leave and return at once, and with none left one button goes on', async () => {
  await ask({ default: 'no' });
  await press('ArrowDown');
  await page.evaluate(() => director.hideChoice('again'));
  expect([await buttons().allTextContents(), await focused()]).toEqual([["1I'll go.", '2Never.'], 'yes']);
  await page.evaluate(() => (director.showChoice('again'), director.hideChoice('yes')));
  expect([await buttons().allTextContents(), await focused()]).toEqual([['1Say that again.', '2Never.'], 'again']);
  await page.evaluate(() => ['again', 'no'].forEach((name) => director.hideChoice(name)));
  expect(await buttons().allTextContents()).toEqual(['1Continue']);
  await press('Enter');
  expect([await taken(), await focused()]).toEqual([['no'], 'pause']);
});

test('each choice has its own language and direction, and markup stays text', async () => {
  const markup = '"><img src=x><b>&amp;';
  const texts = [{ ar: 'OK، هيا بنا!' }, 'שלום לך!', { ja: 'はい。' }, markup];
  await ask({ choices: texts.map((text, index) => ({ name: markup + index, text })) });
  const shown = await buttons().evaluateAll((all) => all.map((one) => [one.lang, getComputedStyle(one).direction]));
  expect(shown.join(' ')).toBe('ar,rtl ,rtl ja,ltr ,ltr');
  expect(await buttons().last().textContent()).toBe(`4${markup}`);
  expect(await group().locator('img, b').count()).toBe(0);
  await keepScreenshot('languages');
  await buttons().last().click();
  expect(await taken()).toEqual([`${markup}3`]);
});

test("with subtitles turned off the player can still answer, in the subtitles' style", async () => {
  await ask();
  await page.evaluate(() => {
    overlay.element.style.setProperty('--twopop-color', 'rgb(1, 2, 3)');
    overlay.element.hidden = true;
  });
  await step();
  await expect.poll(() => choice('yes').evaluate((button) => getComputedStyle(button).color)).toBe('rgb(1, 2, 3)');
  await choice('yes').click();
  expect(await taken()).toEqual(['yes']);
});

test('an overlay that is disposed of at a question leaves nothing, and takes no more keys', async () => {
  await ask();
  await page.evaluate(() => overlay.dispose());
  expect([await page.locator('[class^=twopop]').count(), await focused()]).toEqual([0, 'pause']);
  await press('1');
  expect([await taken(), await gameHeard()]).toEqual([[], ['1']]);
});

test("the manual's own menu takes the place of the overlay's", async () => {
  await ask({ options: null });
  await page.evaluate(`{${scriptOf(sampleOf('choices.md', 'ts', 'choices: false'))}}`);
  await step();
  expect([await group().count(), await page.getByRole('log').textContent()]).toEqual([0, 'Ada Will you go?']);
  await page.getByRole('button', { name: 'Never.' }).click();
  expect([await taken(), await page.locator('#menu button').count()]).toEqual([['no'], 0]);
});

describe('on a phone held upright', () => {
  beforeAll(() => open({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true }));

  test('many and long choices stay in the picture, clear of the line, and the last can be tapped', async () => {
    const texts = ['Donaudampfschifffahrts'.repeat(4), 'I have thought about it for a long time. '.repeat(3)];
    const choices = Array.from({ length: 14 }, (_, index) => ({ name: `c${index}`, text: texts[index] ?? 'No.' }));
    await ask({ choices, timeout: 30, default: 'c0' });
    await keepScreenshot('phone');
    const [menu, line] = [await group().boundingBox(), await page.locator('.twopop-line').boundingBox()];
    expect([menu.x >= 0, menu.y >= 0, menu.x + menu.width <= 360, menu.y + menu.height <= line.y]).not.toContain(false);
    const sizes = await buttons().evaluateAll((all) =>
      all.map((one) => [one.offsetHeight, one.scrollWidth - one.clientWidth + one.scrollHeight - one.clientHeight]),
    );
    expect(sizes.filter(([height, overflow]) => height < 44 || overflow > 0)).toEqual([]);
    await choice('c13').tap();
    expect(await taken()).toEqual(['c13']);
  });

  test('a double tap answers only one question', async () => {
    await ask();
    const { x, y } = await choice('again').boundingBox();
    const session = await page.context().newCDPSession(page);
    const start = Date.now() / 1000;
    for (const [index, type] of ['touchStart', 'touchEnd', 'touchStart', 'touchEnd'].entries()) {
      const touchPoints = type === 'touchStart' ? [{ x: x + 20, y: y + 20 }] : [];
      await session.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: start + 0.05 * index });
    }
    await expect.poll(taken).toEqual(['again']);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await taken()).toEqual(['again']);
  });
});
