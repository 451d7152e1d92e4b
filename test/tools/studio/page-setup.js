/** The set-up that the studio's page tests share: a browser, the command's server, and a designer on a page. */
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { serveStudio } from '../../../lib/tools/cli/studio/server.ts';
import { launchChromium } from '../../support/browsers/chromium.js';
import { designerAt } from './designer.js';
import { listen } from './ear.js';

/** With no GPU, Chromium would draw the page and the timeline canvas through a software one, which is much slower. */
const FLAGS = ['--autoplay-policy=no-user-gesture-required', '--disable-gpu'];

/** Waits for something that happens by itself. `read` must only look, and not act on the page. */
export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 30 });

/** Runs the server of `twopop studio a.json` until the test ends. */
export async function serve(port = 0) {
  const server = await serveStudio('a.json', { port });
  onTestFinished(() => server.close());
  return server;
}

/** Runs one browser for all tests of a file. Only a test that looks at the picture needs WebGL, which is slow here. */
export function useChromium({ hasWebGl = false, viewport = { width: 1280, height: 720 } } = {}) {
  let browser;
  beforeAll(async () => void (browser = await launchChromium([...FLAGS, ...(hasWebGl ? [] : ['--disable-3d-apis'])])));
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
