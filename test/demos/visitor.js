/** Someone at the demo pages, in Chromium. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchChromium } from '../support/browsers/chromium.js';

const PATIENCE_MS = 60_000;
export const MARKUP_NAME = '<img src=x alt=injected>';

let cacheDir;
let server;
let browser;
/** The page that was last visited. */
export let page;
const errors = [];

/** Starts a server and a browser for one file of tests. An error on the page fails the test that caused it. */
export function serveDemos(browserArgs = []) {
  beforeAll(async () => {
    // A cache of its own, because rebuilding a shared one would reload any page that uses it.
    cacheDir = await mkdtemp(join(tmpdir(), 'twopop-demo-'));
    const root = fileURLToPath(new URL('../../demos', import.meta.url));
    server = await createServer({
      root,
      cacheDir,
      logLevel: 'error',
      server: { host: '127.0.0.1', port: 0, watch: null },
    });
    await server.listen();
    browser = await launchChromium(browserArgs);
  });

  afterAll(async () => {
    await browser?.close();
    await server?.close();
    await rm(cacheDir, { recursive: true, force: true });
  });

  afterEach(() => {
    expect(errors.splice(0)).toEqual([]);
  });
}

export async function visit(path, { hasTouch, ...viewport }, ...beforeLoad) {
  await page?.close();
  page = await browser.newPage({ viewport, hasTouch });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  for (const script of beforeLoad) await page.addInitScript(script);
  await page.goto(new URL(path, server.resolvedUrls.local[0]).href);
}

export const button = (name) => page.getByRole('button', { name, exact: true });
export const toggle = (name) => page.getByRole('switch', { name });
export const text = (id) => page.locator(`#${id}`).textContent();
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });
export const shows = (id, expected) => eventually(() => text(id)).toBe(expected);

/** Presses Skip, which stops at the question if that lies ahead, until the film is over. */
export async function skipToEnd() {
  await eventually(async () => {
    await button('Skip').click();
    await page.evaluate(() => new Promise(globalThis.requestAnimationFrame));
    return button('Play again').isVisible();
  }).toBe(true);
  await eventually(() => page.locator('aside #state').textContent()).toBe('skipped');
}

/** The page takes every value that an element shows, so that a slow test cannot miss a short one. */
export async function record(id) {
  const seen = await page.locator(`#${id}`).evaluateHandle((element) => {
    const values = [];
    const observer = new element.ownerDocument.defaultView.MutationObserver(() => values.push(element.textContent));
    observer.observe(element, { childList: true });
    return values;
  });
  return () => seen.jsonValue();
}

/** A mono 16-bit WAV file of a tone. */
export function wav(seconds, hertz = 220, peak = 8000) {
  const rate = 8000;
  const samples = Int16Array.from(
    { length: seconds * rate },
    (_, i) => peak * Math.sin((2 * Math.PI * hertz * i) / rate),
  );
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  const fields = { 4: 36 + samples.byteLength, 16: 16, 20: 0x10001, 24: rate, 28: rate * 2, 32: 0x100002 };
  for (const [offset, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(offset));
  header.writeUInt32LE(samples.byteLength, 40);
  return Buffer.concat([header, Buffer.from(samples.buffer)]);
}

export async function drop(name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, base64]) => {
      const transfer = new globalThis.DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], fileName));
      return transfer;
    },
    [name, bytes.toString('base64')],
  );
  await page.dispatchEvent('main', 'dragover', { dataTransfer });
  expect(await page.locator('#drop-veil').isVisible()).toBe(true);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  expect(await page.locator('#drop-veil').isVisible()).toBe(false);
}

export function withoutWebGl() {
  const { prototype } = globalThis.HTMLCanvasElement;
  const { getContext } = prototype;
  prototype.getContext = function (kind, options) {
    return kind === '2d' ? getContext.call(this, kind, options) : null;
  };
}

export function withoutWebAudio() {
  delete globalThis.AudioContext;
  delete globalThis.OfflineAudioContext;
}
