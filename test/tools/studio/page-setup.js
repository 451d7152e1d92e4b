/** The set-up that the studio's page tests share: a browser, the command's server, and a designer on a page. */
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { serveStudio } from '../../../lib/tools/cli/studio/server.ts';
import { launchChromium } from '../../support/browsers/chromium.js';
import { designerAt } from './designer.js';
import { listen } from './ear.js';

/** Waits for something that happens by itself. `read` must only look, and not act on the page. */
export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 30 });

/** Runs the server of `twopop studio a.json` until the test ends. */
export async function serve(port = 0) {
  const server = await serveStudio('a.json', { port });
  onTestFinished(() => server.close());
  return server;
}

/**
 * Runs one browser for all tests of a file. Only a test that looks at the picture needs WebGL, and only a test that
 * plays needs autoplay. Both keep a processor busy.
 */
export function useChromium({ hasWebGl = false, autoplays = true, viewport = { width: 1280, height: 720 } } = {}) {
  const flags = [
    // Chromium would otherwise draw the page through a software GPU.
    '--disable-gpu',
    ...(hasWebGl ? [] : ['--disable-3d-apis']),
    ...(autoplays ? ['--autoplay-policy=no-user-gesture-required'] : []),
  ];
  let browser;
  beforeAll(async () => void (browser = await launchChromium(flags)));
  afterAll(() => browser?.close());

  /** A browser profile with empty storage. With `listens`, the functions of ear.js work in its pages. */
  async function newProfile({ listens = false } = {}) {
    const profile = await browser.newContext({ viewport });
    onTestFinished(() => profile.close());
    if (listens) await profile.addInitScript(listen);
    return profile;
  }

  /** Opens a game that mounts the studio. An error on the page fails the test. */
  async function visitGame(url, profile) {
    const designer = await designerAt(await (profile ?? (await newProfile())).newPage(), url);
    onTestFinished(() => expect(designer.errors).toEqual([]));
    return designer;
  }

  /** Opens the command's page. With no WebGL, the studio must say so, and the designer dismisses that notice. */
  async function visit(url, profile) {
    const designer = await visitGame(url, profile);
    if (!hasWebGl) await designer.page.getByRole('alert').filter({ hasText: 'no WebGL' }).getByLabel('Dismiss').click();
    return designer;
  }

  return { newProfile, visit, visitGame };
}
