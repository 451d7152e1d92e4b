import { findProgram, isExecutable } from './find-program.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
const APPLICATIONS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

export const HOW_TO_GET_CHROMIUM = `The tests need Chromium or Chrome, and none was found. Do one of these:
  - install it with your package manager (apt install chromium, brew install --cask google-chrome);
  - run: npx playwright install chromium
  - set TWOPOP_CHROMIUM to the path of one that you have.`;

/** The browser in the setting, else one on PATH, else an installed application, else Playwright's; or undefined. */
export async function findChromium() {
  const installed = findProgram('TWOPOP_CHROMIUM', COMMANDS, APPLICATIONS);
  if (installed) return installed;
  const { chromium } = await import('playwright');
  return [chromium.executablePath()].find(isExecutable);
}
