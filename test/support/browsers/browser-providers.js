import { playwright } from '@vitest/browser-playwright';
import { findCommand } from '../../../.ci/find-program.js';
import { launchFirefox } from './firefox.js';
import { startSoundServer } from '../sound-server.js';
import { launchWebKit } from './webkit.js';

const DEVICE_LIMIT_MS = 20_000;
const NO_DEVICE =
  'has no sound device, so no AudioContext runs. Install PulseAudio (apt install pulseaudio), and the tests start a silent one.';

const FIREFOX_PREFS = {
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

async function openFirefox(onClose) {
  const soundServer = findCommand('pulseaudio') ? await startSoundServer() : undefined;
  onClose(() => soundServer?.stop());
  const browser = await launchFirefox({ env: soundServer?.env, prefs: FIREFOX_PREFS });
  onClose(() => browser.close());
  return browser.newPage();
}

async function openWebKit(onClose) {
  const { page, close } = await launchWebKit();
  onClose(close);
  return page;
}

/** A Vitest provider for a browser that Playwright cannot drive. It runs tests, but has no locators and no user events. */
function stockBrowser(browser, open) {
  const name = `stock-${browser}`;
  const providerFactory = () => {
    const closers = [];
    let page;
    return {
      name,
      supportsParallelism: false,
      getCommandsContext: () => ({ page }),
      async openPage(_sessionId, url) {
        if (!page) {
          page = await open((close) => closers.push(close));
          if (!(await page.evaluate(hasSoundDevice, DEVICE_LIMIT_MS))) throw new Error(`${browser} ${NO_DEVICE}`);
        }
        await page.goto(url, { timeout: 0 });
      },
      async close() {
        const [first, ...rest] = closers.splice(0).reverse();
        try {
          await first?.();
        } finally {
          for (const close of rest) await close();
        }
      },
    };
  };
  // The server is the same for every provider.
  return { name, supportedBrowser: [browser], options: {}, serverFactory: playwright().serverFactory, providerFactory };
}

export const stockFirefox = () => stockBrowser('firefox', openFirefox);
export const stockWebKit = () => stockBrowser('webkit', openWebKit);
