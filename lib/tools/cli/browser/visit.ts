import type { JSHandle, Page } from 'playwright-core';
import type { Order, RemoteHolder } from '../../qa/remote.js';
import { Failure } from '../failure.js';
import type { Progress } from '../progress.js';
import { briefly, launchBrowser } from './launch.js';
import type { PageWarning, PageWarnings } from './page-warnings.js';

export interface BrowserFlags {
  readonly browser?: string;
  /** In seconds. */
  readonly timeout: number;
}

/** The files that a page has made, by name. */
export type Made = ReadonlyMap<string, Buffer>;

interface Holder extends RemoteHolder {
  twopopProgress(work: string, share: number): void;
  twopopWarning(warning: PageWarning): Promise<void>;
}

/** What a job leaves in the page. */
interface Done {
  readonly remote: NonNullable<Holder['twopopRemote']>;
  readonly files: readonly File[];
}

const VIEWPORT = { width: 1280, height: 720 };
const CLOSING_SIGNALS = ['SIGTERM', 'SIGHUP'];
const PART_BYTES = 6e6;

/** Lends a blank page in a new browser. Whatever goes wrong there becomes a {@link Failure}. */
export async function inBrowser<Result>(flags: BrowserFlags, work: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await launchBrowser(flags.browser);
  let thrown = '';
  // Playwright closes the browser on these, and leaves the process running.
  let signal: string | undefined;
  const note = (name: string): void => void (signal = name);
  for (const name of CLOSING_SIGNALS) process.on(name, note);
  try {
    // A game's policy may forbid the capture's worklet.
    const page = await browser.newPage({ viewport: VIEWPORT, bypassCSP: true });
    page.setDefaultTimeout(flags.timeout * 1000);
    page.on('pageerror', ({ message }) => (thrown ||= ` The page threw: ${briefly(message)}.`));
    return await work(page);
  } catch (cause) {
    if (signal) throw new Failure(`It was stopped by ${signal}, and wrote nothing.`);
    const reason = briefly(cause).replace(
      /.*(crashed|has been closed).*/,
      'The browser closed or crashed. Check that it has enough memory and disk space',
    );
    throw new Failure(`${reason}.${thrown}`);
  } finally {
    for (const name of CLOSING_SIGNALS) process.off(name, note);
    await browser.close();
  }
}

/** Opens a page of the game's, and waits for its overlay. */
export async function openGame(page: Page, url: string, { timeout }: BrowserFlags): Promise<void> {
  const response = await page.goto(url).catch((cause: unknown) => {
    throw new Failure(
      `${url} did not load: ${briefly(cause).replace(/ at \S+$/, '')}. Check that the game is being served.`,
    );
  });
  if (response && !response.ok()) throw new Failure(`${url} answered ${response.status()}. Check the address.`);
  await page
    .waitForFunction(() => (globalThis as RemoteHolder).twopopRemote !== undefined, undefined, { polling: 100 })
    .catch(() => {
      throw new Failure(
        `${url} did not call showOverlay(director) within ${timeout} s. Give an address at which it does so with no click, or raise --timeout.`,
      );
    });
}

/** Has a page's director do a job, and fetches the files. It gives up on a job that stands still. */
export async function order(
  page: Page,
  job: Order,
  { timeout }: BrowserFlags,
  progress: Progress,
  warnings: PageWarnings,
): Promise<Made> {
  let work = 'Starting';
  let timer: NodeJS.Timeout | undefined;
  const stuck = new Promise<never>((_, reject) => {
    const fail = (): void =>
      reject(
        new Failure(`${work}: nothing moved for ${timeout} s. Check that the game keeps running, or raise --timeout.`),
      );
    timer = setTimeout(fail, timeout * 1000);
  });
  const make = async (): Promise<Made> => {
    await page.exposeFunction('twopopProgress', (text: string, share: number) => {
      timer!.refresh();
      progress.show((work = text), share);
    });
    await page.exposeFunction('twopopWarning', (warning: PageWarning) => warnings.add(warning));
    const done = await page.evaluateHandle(runInPage, job);
    return fetchFiles(done, () => timer!.refresh());
  };
  return Promise.race([make(), stuck]).finally(() => clearTimeout(timer));
}

/** In parts, since what leaves a page has to be text. */
async function fetchFiles(done: JSHandle<Done>, onPart: () => void): Promise<Made> {
  const listed = await done.evaluate(({ files }) => files.map(({ name, size }) => ({ name, size })));
  const made = new Map<string, Buffer>();
  for (const [index, { name, size }] of listed.entries()) {
    const parts: Buffer[] = [];
    for (let from = 0; from < size; from += PART_BYTES) {
      onPart();
      const range = { index, from, to: from + PART_BYTES };
      const base64 = await done.evaluate(
        ({ remote, files }, { index, from, to }) => remote.read(files[index]!, from, to),
        range,
      );
      parts.push(Buffer.from(base64, 'base64'));
    }
    made.set(name, Buffer.concat(parts));
  }
  return made;
}

/** This runs in the page, and so can use nothing else of this file. */
async function runInPage(job: Order): Promise<Done> {
  const holder = globalThis as unknown as Holder;
  const remote = holder.twopopRemote!;
  let told = { share: -1, atMs: 0 };
  const onProgress = (work: string, share: number): void => {
    if (share === told.share || performance.now() - told.atMs < 250) return;
    told = { share, atMs: performance.now() };
    holder.twopopProgress(work, share);
  };
  // Each warning is sent at once, since the job may fail or never end.
  const sent: Promise<void>[] = [];
  const files = await remote
    .run(job, onProgress, ({ code, message }) => sent.push(holder.twopopWarning({ code, message })))
    .finally(() => Promise.all(sent));
  return { remote, files };
}
