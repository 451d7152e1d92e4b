import puppeteer from 'puppeteer-core';
import { findFirefox, HOW_TO_GET_FIREFOX } from '../../../.ci/find-firefox.js';

const ALLOW_AUTOPLAY = { 'media.autoplay.default': 0, 'media.autoplay.block-webaudio': false };

/** The Firefox on this computer, with a fresh profile. Playwright drives only its own build, so this is Puppeteer. */
export function launchFirefox({ env, prefs, ...options } = {}) {
  const executablePath = findFirefox();
  if (!executablePath) throw new Error(HOW_TO_GET_FIREFOX);
  return puppeteer.launch({
    browser: 'firefox',
    executablePath,
    defaultViewport: null,
    // Nothing here looks at requests, and a navigation that tracks them can wait for ever on a lost event.
    networkEnabled: false,
    timeout: 120_000,
    env: { ...process.env, ...env },
    extraPrefsFirefox: { ...ALLOW_AUTOPLAY, ...prefs },
    ...options,
  });
}
