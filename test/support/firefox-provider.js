import { playwright } from '@vitest/browser-playwright';
import { findCommand } from '../../.ci/find-program.js';
import { launchFirefox } from './firefox.js';
import { startSoundServer } from './sound-server.js';

const DEVICE_LIMIT_MS = 20_000;
const NO_DEVICE =
  'Firefox has no sound device, so no AudioContext runs. Install PulseAudio (apt install pulseaudio), and the tests start a silent one.';

const PREFS = {
  // Without PulseAudio the computer's own device plays, and the tests' signals are far too loud for it.
  'media.volume_scale': '0.0',
};

/** Runs in the page. With no device, `resume()` never settles. */
async function hasSoundDevice(limitMs) {
  const context = new AudioContext();
  await Promise.race([context.resume(), new Promise((resolve) => setTimeout(resolve, limitMs))]);
  const isRunning = context.state === 'running';
  context.close();
  return isRunning;
}

class FirefoxProvider {
  name = 'stock-firefox';
  supportsParallelism = false;
  #soundServer;
  #browser;
  #page;

  getCommandsContext() {
    return { page: this.#page };
  }

  async openPage(_sessionId, url) {
    if (!this.#page) await this.#launch();
    await this.#page.goto(url, { timeout: 0 });
  }

  async close() {
    try {
      await this.#browser?.close();
    } finally {
      await this.#soundServer?.stop();
    }
  }

  async #launch() {
    if (findCommand('pulseaudio')) this.#soundServer = await startSoundServer();
    this.#browser = await launchFirefox({ env: this.#soundServer?.env, prefs: PREFS });
    this.#page = await this.#browser.newPage();
    if (!(await this.#page.evaluate(hasSoundDevice, DEVICE_LIMIT_MS))) throw new Error(NO_DEVICE);
  }
}

/** A Vitest browser provider for the installed Firefox. It runs tests, but has no locators and no user events. */
export function stockFirefox() {
  return {
    name: 'stock-firefox',
    supportedBrowser: ['firefox'],
    options: {},
    // The server is the same for every provider.
    serverFactory: playwright().serverFactory,
    providerFactory: () => new FirefoxProvider(),
  };
}
