import type { Browser, LaunchOptions } from 'playwright-core';
import { reasonOf } from '../../../core/index.js';
import { Failure } from '../failure.js';
import { findCommand, programAt } from './find-program.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
/** Playwright knows where these browsers are installed. The last one is Playwright's own download. */
const CHANNELS = ['chrome', 'msedge', 'chromium'];
/** These allow sound without a click, and WebGL without a GPU. */
const ARGUMENTS = ['--autoplay-policy=no-user-gesture-required', '--enable-unsafe-swiftshader'];

/** Matches Chromium's log when its sandbox cannot start, as in many containers. Chromium has no error code for this. */
const NO_SANDBOX = /sandbox|namespace|zygote/i;

const HOW_TO_GET_ONE =
  'Install Chromium, Chrome or Edge (apt install chromium, or npx playwright-core install chromium), or give the path of one with --browser.';

/** Starts a headless browser. It uses `--browser`, or else TWOPOP_CHROMIUM, or else any browser that is installed. */
export async function launchBrowser(named: string | undefined): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  // The browser decodes files from other people, so the sandbox is left off only if the sandbox cannot start.
  const launch = (options: LaunchOptions, chromiumSandbox = !isRootOnLinux()): Promise<Browser> =>
    chromium.launch({ ...options, args: ARGUMENTS, chromiumSandbox }).catch((cause: unknown) => {
      if (chromiumSandbox && NO_SANDBOX.test(reasonOf(cause))) return launch(options, false);
      throw cause;
    });
  const asked = named ?? (process.env.TWOPOP_CHROMIUM === '' ? undefined : process.env.TWOPOP_CHROMIUM);
  const executablePath =
    asked === undefined ? COMMANDS.map(findCommand).find(Boolean) : (programAt(asked) ?? findCommand(asked));
  if (executablePath !== undefined) {
    return launch({ executablePath }).catch((cause: unknown) => {
      throw new Failure(
        `The browser ${asked ?? executablePath} did not start: ${shortReason(cause)}. ${HOW_TO_GET_ONE}`,
      );
    });
  }
  const source = named ? '--browser' : 'TWOPOP_CHROMIUM';
  if (asked !== undefined)
    throw new Failure(`There is no browser at ${asked}, which ${source} names. ${HOW_TO_GET_ONE}`);
  for (const channel of CHANNELS) {
    const browser = await launch({ channel }).catch(() => undefined);
    if (browser) return browser;
  }
  throw new Failure(`No browser was found to play it in. ${HOW_TO_GET_ONE}`);
}

/** Chromium refuses to start its sandbox for the root user on Linux. */
function isRootOnLinux(): boolean {
  return process.platform === 'linux' && process.geteuid!() === 0;
}

/** The message of a Playwright error, without the name of the call, the log and the stack. */
export function shortReason(cause: unknown): string {
  return reasonOf(cause)
    .split('\n')[0]!
    .replace(/^\w+\.\w+: (\w*Error: )?/, '')
    .replace(/\.$/, '');
}
