import type { Page } from 'playwright-core';
import { CONSOLE_PREFIX, type Diagnostic, type Warning } from '../../../core/index.js';
import type { CliRequest, BridgeGlobals } from '../../qa/cli-bridge.js';
import { Failure } from '../failure.js';
import type { Progress } from '../progress.js';
import type { Code } from '../report.js';
import { launchBrowser, shortReason } from './launch-browser.js';

export interface BrowserFlags {
  readonly browser?: string;
  /** How long to wait for a page that makes no progress, in seconds. */
  readonly timeout: number;
}

/** The content of the files that a page has made, by their names. */
export type PageFiles = ReadonlyMap<string, Buffer>;

/** The functions of Node that the page can call. */
interface Exposed {
  twopopProgress(activity: string, share: number): unknown;
  twopopWarning(warning: Warning): unknown;
  twopopFilePart(name: string, base64: string): unknown;
}

const VIEWPORT = { width: 1280, height: 720 };
const CRASHED = 'The browser closed or crashed. Check that it has enough memory and disk space';
/** On these signals Playwright closes the browser, but leaves the process running. */
const CLOSING_SIGNALS = ['SIGTERM', 'SIGHUP'];
/** Matches console messages from three.js. Messages from the game or the browser are not reported. */
const FROM_THREE = /^(THREE\.|KTX2Loader)/;

/** One visit of a headless browser to a page, in which the page's director records an A/B or a video. */
export class BrowserSession {
  /** The warnings of the director and of three.js, and the errors that the page throws, each once, by its message. */
  readonly warnings = new Map<string, Diagnostic<Code>>();

  constructor(
    private readonly flags: BrowserFlags,
    private readonly progress: Progress,
  ) {}

  /** Starts a browser, and calls `work` with a blank page. Whatever goes wrong there becomes a {@link Failure}. */
  async withPage<Result>(work: (page: Page) => Promise<Result>): Promise<Result> {
    const browser = await launchBrowser(this.flags.browser);
    let firstPageError = '';
    let pageEnd: 'crashed' | 'closed' | undefined;
    let signal: string | undefined;
    const onSignal = (name: string): void => void (signal = name);
    for (const name of CLOSING_SIGNALS) process.on(name, onSignal);
    try {
      // A game's Content-Security-Policy may forbid the worklet that captures the sound.
      const page = await browser.newPage({ viewport: VIEWPORT, bypassCSP: true });
      page.setDefaultTimeout(this.flags.timeout * 1000);
      page.on('crash', () => (pageEnd = 'crashed')).on('close', () => (pageEnd = 'closed'));
      page.on('pageerror', (error) => {
        const message = `The page threw: ${shortReason(error)}.`;
        firstPageError ||= ` ${message}`;
        this.#addFromConsole(message);
      });
      page.on('console', (entry) => {
        const text = entry.text();
        if (entry.type() !== 'warning' && entry.type() !== 'error') return;
        if (text.startsWith(CONSOLE_PREFIX)) this.#addFromConsole(text.slice(CONSOLE_PREFIX.length));
        else if (FROM_THREE.test(text)) this.#addFromConsole(text);
      });
      return await work(page);
    } catch (cause) {
      if (signal) throw new Failure(`It was stopped by ${signal}, and wrote nothing.`);
      const reason = pageEnd ? CRASHED : shortReason(cause);
      throw new Failure(`${reason}${reason.endsWith('?') ? '' : '.'}${firstPageError}`);
    } finally {
      for (const name of CLOSING_SIGNALS) process.off(name, onSignal);
      await browser.close();
    }
  }

  /** Runs an A/B or an export in the page, and returns the files. It fails if the page stops making progress. */
  async record(page: Page, request: CliRequest): Promise<PageFiles> {
    const { timeout } = this.flags;
    const parts = new Map<string, Buffer[]>();
    let activity = 'Starting';
    let timer!: NodeJS.Timeout;
    const stuck = new Promise((resolve) => (timer = setTimeout(resolve, timeout * 1000))).then(() => {
      const fix = 'Check that the game keeps running, or raise --timeout.';
      throw new Failure(`${activity}: nothing moved for ${timeout} s. ${fix}`);
    });
    const exposed: Exposed = {
      twopopProgress: (text, share) => {
        timer.refresh();
        this.progress.show((activity = text), share);
      },
      twopopWarning: (warning) =>
        void this.warnings.set(warning.message, { severity: 'warning', path: [], ...warning }),
      twopopFilePart(name, base64) {
        timer.refresh();
        parts.set(name, [...(parts.get(name) ?? []), Buffer.from(base64, 'base64')]);
      },
    };
    const exposing = Object.entries({ ...exposed }).map(([name, callback]) => page.exposeFunction(name, callback));
    const done = Promise.all(exposing).then(() => page.evaluate(recordInPage, request));
    await Promise.race([done, stuck]).finally(() => clearTimeout(timer));
    return new Map([...parts].map(([name, buffers]) => [name, Buffer.concat(buffers)]));
  }

  /** Records a console message as a warning, unless the director has already sent it with a more exact code. */
  #addFromConsole(message: string): void {
    if (!this.warnings.has(message))
      this.warnings.set(message, { severity: 'warning', code: 'console', path: [], message });
  }
}

/**
 * Runs the request inside the page, and sends the progress, warnings and files to Node. This function is sent to the
 * page as text, so it can use nothing else in this file.
 */
async function recordInPage(request: CliRequest): Promise<void> {
  const page = globalThis as unknown as Exposed & BridgeGlobals;
  const bridge = page.twopopRemote!;
  let last = { share: -1, atMs: 0 };
  const onProgress = (activity: string, share: number): void => {
    if (share === last.share || performance.now() - last.atMs < 250) return;
    last = { share, atMs: performance.now() };
    page.twopopProgress(activity, share);
  };
  // Each warning is sent at once, because the recording may fail or never end. A `cause` may not be serialisable.
  const sent: unknown[] = [];
  const files = await bridge
    .run(request, onProgress, (warning) => sent.push(page.twopopWarning({ ...warning, cause: undefined })))
    .finally(() => Promise.all(sent));
  // Only text can leave a page, so a large file goes in parts.
  const partBytes = 6e6;
  for (const file of files)
    for (let from = 0; from === 0 || from < file.size; from += partBytes)
      await page.twopopFilePart(file.name, await bridge.read(file, from, from + partBytes));
}
