import { findProgram } from './find-program.js';

const COMMANDS = ['firefox-esr', 'firefox'];
const APPLICATIONS = [
  '/Applications/Firefox.app/Contents/MacOS/firefox',
  'C:\\Program Files\\Mozilla Firefox\\firefox.exe',
];

export const HOW_TO_GET_FIREFOX = `No Firefox was found. Do one of these:
  - install it with your package manager (apt install firefox-esr, brew install --cask firefox);
  - set TWOPOP_FIREFOX to the path of one that you have.`;

/** The browser in the setting, else one on PATH, else an installed application; or undefined. */
export const findFirefox = () => findProgram('TWOPOP_FIREFOX', COMMANDS, APPLICATIONS);
