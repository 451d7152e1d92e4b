import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { readAudio } from 'twopop/formats';
import { build, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { tone, wavBytes } from '../support/render.js';
import { BROWSERS, openAudibly } from './audible-browser.js';
import { findSound, secondsOfTone } from './find-sound.js';
import { examples, install, pack, project } from './install.js';

const PATIENTLY = { timeout: 120_000, interval: 250 };
const RECORDER_LAG_MS = 300;
const HZ = 440;
/** The demo's first line, one from its middle, and its last. */
const LINES = ['take', 'hate', 'late'];

/** Runs in the page before all else. */
function keepLogs() {
  const logs = (globalThis.logs = []);
  console.log = console.warn = console.error = (text) => logs.push(String(text));
  globalThis.addEventListener('error', ({ message }) => logs.push(message));
  globalThis.addEventListener('unhandledrejection', ({ reason }) => logs.push(String(reason)));
}

/** Runs in the page: whether the demo has decoded and analysed its sound. */
function hasLoadedItsSound() {
  return performance.getEntriesByName('sound-preloaded').length > 0;
}

/** Builds a folder inside the game, so that "twopop" is the installed package. */
function buildSite(root) {
  const script = { tag: 'script', children: `(${keepLogs})()`, injectTo: 'head-prepend' };
  const plugins = [{ name: 'keep-logs', transformIndexHtml: () => [script] }];
  return build({ root, plugins, configFile: false, logLevel: 'silent', build: { target: 'es2022', minify: false } });
}

async function open(browser, root) {
  const server = await preview({
    root,
    configFile: false,
    logLevel: 'silent',
    preview: { host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => server.close());
  const { page, recording } = await openAudibly(browser, server.resolvedUrls.local[0]);
  return {
    page,
    recording,
    logs: () => page.evaluate(() => globalThis.logs),
    text: (selector) => page.evaluate((each) => globalThis.document.querySelector(each).textContent, selector),
    /** Clicks the middle of an element with the mouse if it is showing, and gives whether it was. */
    async click(selector) {
      const box = await page.evaluate(
        (each) => globalThis.document.querySelector(each)?.getBoundingClientRect().toJSON(),
        selector,
      );
      if (box?.width) await page.mouse.click(Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2));
      return Boolean(box?.width);
    },
    async keepScreenshot(name) {
      const folder = process.env.TWOPOP_SCREENSHOTS;
      if (folder) writeFileSync(join(folder, `${name}-${browser}.png`), await page.screenshot());
    },
  };
}

async function expectExampleToPlay(browser, root) {
  const site = await open(browser, root);
  await expect.poll(() => site.page.evaluate(() => globalThis.isListening), PATIENTLY).toBe(true);
  await site.click('canvas');
  await expect.poll(site.logs, PATIENTLY).toContain('finished');
  await site.keepScreenshot('readme');

  expect(await site.logs()).toEqual(['landed', 'finished']);
  // The recording is 2 s long, and 0.4 s of it play four times slower.
  await setTimeout(RECORDER_LAG_MS);
  await expect.poll(() => secondsOfTone(site.recording(), HZ), { timeout: 5000 }).toBeGreaterThan(2.8);
  console.info(`${browser}: ${secondsOfTone(site.recording(), HZ)} s of the example's tone`);
  expect(secondsOfTone(site.recording(), HZ)).toBeLessThan(3.3);
}

async function expectDemoToPlay(browser, root) {
  const site = await open(browser, root);
  await expect.poll(() => site.page.evaluate(hasLoadedItsSound), PATIENTLY).toBe(true);
  await expect.poll(() => site.click('#poster'), PATIENTLY).toBe(true);
  let waits = 0;
  // The demo shows a warning only while it is true, and a fault of the film is true until the play ends.
  const warnings = new Set();
  const goOn = async () => {
    warnings.add(await site.text('#warnings'));
    await site.click('[data-choice=butterfly]');
    if (await site.click('#go-on')) await site.keepScreenshot(`demo-wait-${++waits}`);
    return site.text('#state');
  };
  await expect.poll(goOn, PATIENTLY).toBe('finished');
  await site.keepScreenshot('demo-end');

  // Tone.js prints its version, and a hint while its context waits for the first click.
  expect((await site.logs()).filter((text) => !/Tone\.(js v|start\(\))/.test(text))).toEqual([]);
  expect([...warnings].join('')).toBe('');
  const recording = site.recording();
  const find = async (file) => findSound(recording, await readAudio(readFileSync(join(root, 'public/audio', file))));
  const heard = await Promise.all(LINES.map((line) => find(`en/${line}.ogg`)));
  const unplayed = await find('de/busy.ogg');
  console.info(`${browser}: the demo's lines ${JSON.stringify({ heard, unplayed })}`);
  expect([...heard, unplayed].map(({ correlation }) => correlation > 0.7)).toEqual([true, true, true, false]);
  expect(heard.toSorted((a, b) => a.seconds - b.seconds)).toEqual(heard);
}

const game = realpathSync(mkdtempSync(join(tmpdir(), 'twopop-game-')));
const [example, demo] = [join(game, 'example'), join(game, 'demo')];

beforeAll(async () => {
  install(game, pack(game), ['three', 'tone']);
  mkdirSync(join(example, 'public'), { recursive: true });
  writeFileSync(join(example, 'index.html'), '<!doctype html><script type="module" src="./main.js"></script>');
  writeFileSync(join(example, 'main.js'), `${examples('ts', 'README.md')[0]}\nglobalThis.isListening = true;`);
  writeFileSync(join(example, 'public/intro.json'), examples('jsonc', 'README.md')[0]);
  writeFileSync(join(example, 'public/line.wav'), wavBytes(tone(HZ, 2)));
  cpSync(join(project, 'demos'), demo, { recursive: true, filter: (path) => !path.endsWith('node_modules') });
  for (const root of [example, demo]) await buildSite(root);
});
afterAll(() => rmSync(game, { recursive: true, force: true }));

describe.each(Object.keys(BROWSERS))('from the packed package, heard from outside %s', (browser) => {
  const inBrowser = test.runIf(BROWSERS[browser].isInstalled);
  inBrowser("the README's example plays to its end with all its sound", () => expectExampleToPlay(browser, example));
  inBrowser('the demo plays to its end, and its lines are heard in order', () => expectDemoToPlay(browser, demo));
});
