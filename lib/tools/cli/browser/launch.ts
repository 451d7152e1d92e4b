import type { Browser, LaunchOptions } from 'playwright-core';
import { reasonOf } from '../../../core/index.js';
import { Failure } from '../failure.js';
import { findCommand, programAt } from './find-program.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
/** Playwright knows where these install themselves. The last is its own download. */
const CHANNELS = ['chrome', 'msedge', 'chromium'];
/** Sound with no click, and WebGL with no GPU. */
const ARGUMENTS = ['--autoplay-policy=no-user-gesture-required', '--enable-unsafe-swiftshader'];

/** What Chromium or Playwright says where the system does not let the sandbox start, as in many containers. */
const NO_SANDBOX = /sandbox|namespace|zygote/i;

const HOW_TO_GET_ONE =
  'Install Chromium, Chrome or Edge (apt install chromium, or npx playwright-core install chromium), or give the path of one with --browser.';

/** Starts the browser that is named, else that of TWOPOP_CHROMIUM, else any that is installed; with no window. */
export async function launchBrowser(named: string | undefined): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  const launch = (options: LaunchOptions): Promise<Browser> =>
    inSandboxIfPossible((chromiumSandbox) => chromium.launch({ ...options, args: ARGUMENTS, chromiumSandbox }));
  const asked = named ?? (process.env.TWOPOP_CHROMIUM === '' ? undefined : process.env.TWOPOP_CHROMIUM);
  const executablePath =
    asked === undefined ? COMMANDS.map(findCommand).find(Boolean) : (programAt(asked) ?? findCommand(asked));
  if (asked !== undefined && executablePath === undefined)
    throw new Failure(
      `There is no browser at ${asked}, which ${named ? '--browser' : 'TWOPOP_CHROMIUM'} names. ${HOW_TO_GET_ONE}`,
    );

  if (executablePath !== undefined) {
    return launch({ executablePath }).catch((cause: unknown) => {
      throw new Failure(`The browser ${asked ?? executablePath} did not start: ${briefly(cause)}. ${HOW_TO_GET_ONE}`);
    });
  }
  for (const channel of CHANNELS) {
    const browser = await launch({ channel }).catch(() => undefined);
    if (browser) return browser;
  }
  throw new Failure(`No browser was found to play it in. ${HOW_TO_GET_ONE}`);
}

/** The browser decodes files that others made, so it runs without its sandbox only where that cannot start. */
async function inSandboxIfPossible(launch: (isSandboxed: boolean) => Promise<Browser>): Promise<Browser> {
  // On Linux, Chromium refuses to start its sandbox as root.
  if (process.platform === 'linux' && process.geteuid!() === 0) return launch(false);
  return launch(true).catch((cause: unknown) => {
    if (!NO_SANDBOX.test(reasonOf(cause))) throw cause;
    return launch(false);
  });
}

/** One of Playwright's errors, without the name of its call, its log and its stack. */
export function briefly(cause: unknown): string {
  return reasonOf(cause)
    .split('\n')[0]!
    .replace(/^\w+\.\w+: (\w*Error: )?/, '')
    .replace(/\.$/, '');
}
