/** What `ab` and `video` share: they play a document in the viewer page, or a cinematic in the game's own page. */
import type { Page } from 'playwright-core';
import { type Diagnostic, pathOfFile } from '../../../core/index.js';
import type { CliRequest, BridgeGlobals } from '../../qa/cli-bridge.js';
import type { ViewerGlobals } from '../../viewer/protocol.js';
import { type ChooseFlags, choicesOf, describeChoices } from '../document/chosen-path.js';
import { Cinematic, type DocumentFlags } from '../document/open-and-compile.js';
import { targetLocator } from '../document/find-references.js';
import { Failure } from '../failure.js';
import type { Progress } from '../progress.js';
import { type Code, type Report, reportOfError } from '../report.js';
import { type BrowserFlags, BrowserSession, type PageFiles } from './browser-session.js';
import { shortReason } from './launch-browser.js';
import { VIEWER_PAGE, viewerFiles, type ViewerFlags } from './viewer-files.js';
import { serveViewer } from './viewer-server.js';

export interface PlayFlags extends DocumentFlags, ChooseFlags, ViewerFlags, BrowserFlags {
  readonly output: string;
  readonly subtitles: boolean;
  readonly page?: string;
}

/** What to record, and where to put the result. No output may replace one of `inputs`. */
interface PlayJob {
  readonly request: CliRequest;
  /** Throws if the outputs cannot be written. It is called before the play, so that the user does not wait in vain. */
  checkOutputs(inputs: readonly string[]): unknown;
  save(files: PageFiles, inputs: readonly string[]): Promise<Report>;
}

/** Runs `job` in a headless browser. `path` is a document's path, or with `--page` the address of the game's page. */
export async function play(path: string, flags: PlayFlags, progress: Progress, job: PlayJob): Promise<Report> {
  const session = new BrowserSession(flags, progress);
  if (flags.page === undefined)
    return Cinematic.use({ path }, flags, progress, (cinematic) => playDocument(cinematic, flags, session, job));
  await job.checkOutputs([]);
  const report = await session
    .withPage((page) => openGame(page, path, flags).then(() => record(page, session, job, flags)))
    .then(async ({ files, choices }) => withChoices(await job.save(files, []), choices))
    .catch((error: unknown) => reportOfError(error, path));
  const warnings = [...session.warnings.values()];
  return { ...report, problems: [...warnings, ...withoutRepeats(report, warnings)] };
}

/** Records the path that the flags choose through the cinematic of a page. */
async function record(
  page: Page,
  session: BrowserSession,
  { request }: PlayJob,
  flags: ChooseFlags,
): Promise<{ readonly files: PageFiles; readonly choices: readonly string[] | undefined }> {
  const choices = choicesOf(await page.evaluate(() => (globalThis as BridgeGlobals).twopopRemote!.storyGraph()), flags);
  return { files: await session.record(page, { ...request, choices }), choices };
}

function withChoices(report: Report, choices: readonly string[] | undefined): Report {
  const closingLine = [report.closingLine, ...describeChoices(choices)].join(' ');
  return { ...report, closingLine, data: { ...report.data, choices } };
}

/** Opens the game's page, and waits until the game has called `showOverlay`. */
async function openGame(page: Page, url: string, { timeout }: BrowserFlags): Promise<void> {
  const response = await page.goto(url).catch((cause: unknown) => {
    const reason = shortReason(cause).replace(/ at \S+$/, '');
    throw new Failure(`${url} did not load: ${reason}. Check that the game is being served.`);
  });
  if (response && !response.ok()) throw new Failure(`${url} answered ${response.status()}. Check the address.`);
  const hasOverlay = (): boolean => (globalThis as BridgeGlobals).twopopRemote !== undefined;
  await page.waitForFunction(hasOverlay, undefined, { polling: 100 }).catch(() => {
    const fix = 'Give an address at which it does so with no click, or raise --timeout.';
    throw new Failure(`${url} did not call showOverlay(director) within ${timeout} s. ${fix}`);
  });
}

async function playDocument(
  cinematic: Cinematic,
  flags: PlayFlags,
  session: BrowserSession,
  job: PlayJob,
): Promise<Report> {
  const { path, document, diagnostics } = cinematic;
  if (!document || cinematic.hasErrors) return cinematic.failureReport('played');
  if (!cinematic.scene && !flags.card) {
    const fix = 'Correct it, give a copy with --scene, or add --card.';
    if (document.scene !== undefined)
      throw new Failure(`The scene of ${path}, "${document.scene}", is not on this disk. ${fix}`);
    const message =
      'There is no scene, so the test card is shown and the clips only give their lengths. Add --scene to see them.';
    if (flags.animations) diagnostics.add('note', 'missing-scene', { path: [], message });
  }
  const { find, setup, inputs } = viewerFiles(cinematic, job.request.job, flags);
  await job.checkOutputs(inputs);

  const { origin, cookie, close } = await serveViewer(find);
  // Messages name files by their addresses, but the server's origin means nothing once the server has closed.
  const withoutOrigin = (text: string): string => text.replaceAll(`${origin}/`, '');
  const clean = ([name, content]: [string, Buffer]): [string, Buffer] => {
    return [name, name.endsWith('.webm') ? content : Buffer.from(withoutOrigin(content.toString()))];
  };
  const report = await session
    .withPage(async (page) => {
      await page.context().addCookies([{ ...cookie, url: origin }]);
      await page.goto(origin + VIEWER_PAGE);
      const opening = page.evaluate((given) => (globalThis as unknown as ViewerGlobals).openViewer(given), setup);
      const found = await opening.catch((cause: unknown) => {
        const fix = "Export the model again, or use the game's own page or --card.";
        throw setup.models.length === 0 ? cause : new Failure(`${withoutOrigin(shortReason(cause))}. ${fix}`);
      });
      for (const each of found) diagnostics.add(each.severity, each.severity === 'error' ? 'invalid' : 'model', each);
      return cinematic.hasErrors ? undefined : record(page, session, job, flags);
    })
    .finally(close)
    .then(
      async (made) => made && withChoices(await job.save(new Map([...made.files].map(clean)), inputs), made.choices),
    )
    .catch((error: unknown) => reportOfError(error, path));
  if (!report) return cinematic.failureReport('played');

  const warnings = [...session.warnings.values()].map((each) => ({ ...each, message: withoutOrigin(each.message) }));
  const locate = targetLocator(cinematic.files);
  const unlocated = warnings.filter((warning) => {
    const { code, message, file, path: ownPath } = warning;
    const place = ownPath.length > 0 || file !== undefined ? [...pathOfFile(file), ...ownPath] : locate(warning);
    if (place && !diagnostics.hasMissingClip(place)) diagnostics.add('warning', code, { path: place, message });
    return !place;
  });
  return { ...report, problems: [...cinematic.problems(), ...unlocated, ...withoutRepeats(report, warnings)] };
}

/** The report's problems without those that are in `warnings`. The report of `ab` repeats the director's warnings. */
function withoutRepeats({ problems }: Report, warnings: readonly Diagnostic<Code>[]): Report['problems'] {
  return problems.filter(({ message }) => !warnings.some((warning) => warning.message === message));
}
