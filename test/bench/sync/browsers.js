import { chromium } from 'playwright';
import { findChromium, HOW_TO_GET_CHROMIUM } from '../../../.ci/find-chromium.js';
import { findFirefox, HOW_TO_GET_FIREFOX } from '../../../.ci/find-firefox.js';
import { launchOptions } from '../../support/browsers/chromium.js';
import { launchFirefox } from '../../support/browsers/firefox.js';
import { SCREEN } from './screening-room.js';

/**
 * Each opens a real window at the top left of the screen that `env` names. `targetMs` bounds twopop's median.
 * The conditions that one `leavesOut` run only when they are asked for.
 */
export const BROWSERS = {
  chromium: {
    // EBU R37, for one stage of a chain.
    targetMs: [-15, 5],
    find: findChromium,
    howToGet: HOW_TO_GET_CHROMIUM,
    async open(env) {
      const options = await launchOptions([
        '--autoplay-policy=no-user-gesture-required',
        '--ozone-platform=x11',
        '--window-position=0,0',
        `--window-size=${SCREEN.width},${SCREEN.height}`,
      ]);
      const browser = await chromium.launch({ ...options, headless: false, env: { ...process.env, ...env } });
      return { browser, page: await browser.newPage({ viewport: null }) };
    },
  },
  firefox: {
    targetMs: [-30, 15],
    // It ignores latency hints, and its frames take as long to the screen whatever came before.
    leavesOut: ['playback', 'hint-0.2', 'from-idle'],
    find: findFirefox,
    howToGet: HOW_TO_GET_FIREFOX,
    async open(env) {
      const browser = await launchFirefox({
        headless: false,
        env: { ...env, GDK_BACKEND: 'x11', MOZ_ENABLE_WAYLAND: '0' },
        args: [`--width=${SCREEN.width}`, `--height=${SCREEN.height}`],
      });
      return { browser, page: (await browser.pages())[0] };
    },
  },
};
