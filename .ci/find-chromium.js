import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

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

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The path of a command on PATH, or undefined. */
export function findCommand(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]).find(isExecutable);
}

/** The browser in the setting, else one on PATH, else an installed application, else Playwright's; or undefined. */
export async function findChromium() {
  const setting = process.env.TWOPOP_CHROMIUM;
  if (setting && !isExecutable(setting)) {
    throw new Error(`TWOPOP_CHROMIUM is "${setting}", which is not a program. Correct it, or unset it.`);
  }
  const installed = setting || COMMANDS.map(findCommand).find(Boolean) || APPLICATIONS.find(isExecutable);
  if (installed) return installed;
  const { chromium } = await import('playwright');
  return [chromium.executablePath()].find(isExecutable);
}
