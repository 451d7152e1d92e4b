import type { Order } from '../../qa/remote.js';
import type { ViewerHolder } from '../../viewer/setup.js';
import { Cinematic, type DocumentFlags } from '../document/cinematic.js';
import { WarningPlaces } from '../document/warning-places.js';
import { Failure } from '../failure.js';
import { isFile } from '../files/input-file.js';
import type { Progress } from '../progress.js';
import { failed, type Report, type Reported } from '../report.js';
import { briefly } from './launch.js';
import { type PageWarning, PageWarnings } from './page-warnings.js';
import { serve } from './site.js';
import { VIEWER_PAGE, type ViewerFlags, viewerSite } from './viewer-site.js';
import { type BrowserFlags, inBrowser, type Made, openGame, order } from './visit.js';

/** The flags of the commands that play a document in a browser. */
export interface PlayFlags extends DocumentFlags, ViewerFlags, BrowserFlags {
  readonly card?: boolean;
  readonly page?: string;
}

/** Is given the inputs before the play, so that it can refuse at once; and gives what saves the files after it. */
export type Saver = (inputs: readonly string[]) => (made: Made) => Promise<Report>;

/** Has a job done on the game's page if there is one, and else on the document's scene or the test card. */
export async function play(
  path: string | undefined,
  job: Order,
  flags: PlayFlags,
  progress: Progress,
  saver: Saver,
): Promise<Report> {
  const { page: url } = flags;
  if (url === undefined) return playDocument(path!, job, flags, progress, saver);
  const save = saver([]);
  const warnings = new PageWarnings();
  const report = await inBrowser(flags, async (page) => {
    warnings.watch(page);
    await openGame(page, url, flags);
    return order(page, job, flags, progress, warnings);
  })
    .then(save)
    .catch(reportFailure);
  return { ...report, problems: [...warnings.list.map(unplaced), ...withoutRepeats(report, warnings.list)] };
}

function playDocument(path: string, job: Order, flags: PlayFlags, progress: Progress, saver: Saver): Promise<Report> {
  return Cinematic.use({ path }, flags, progress, async (cinematic) => {
    const scene = flags.card ? undefined : cinematic.scene;
    if (!cinematic.document || cinematic.findings.hasErrors) return cinematic.refusal('played');
    const named = flags.card ? undefined : cinematic.document.scene;
    if (named !== undefined && (scene === undefined || !isFile(scene)))
      throw new Failure(
        `The scene of ${path}, "${named}", is not on this disk. Correct it, give a copy with --scene, or add --card.`,
      );
    if (scene === undefined && !flags.card && flags.animations) {
      const message =
        'There is no scene, so the test card is shown and the clips only give their lengths. Add --scene to see them.';
      cinematic.findings.add('note', 'missing-scene', { path: [], message });
    }
    const { find, setup, inputs } = await viewerSite(cinematic, scene, job.job, flags);
    const save = saver(inputs);

    const site = await serve(find);
    const warnings = new PageWarnings();
    const report = await inBrowser(flags, async (page) => {
      warnings.watch(page);
      await page.context().addCookies([{ ...site.cookie, url: site.origin }]);
      await page.goto(site.origin + VIEWER_PAGE);
      const { faults, modelWarnings } = await page
        .evaluate((given) => (globalThis as unknown as ViewerHolder).openViewer(given), setup)
        .catch((cause: unknown) => {
          if (scene === undefined) throw cause;
          const reason = briefly(cause).replaceAll(`${site.origin}/`, '');
          throw new Failure(`${reason}. Export the model again, or use the game's own page or --card.`);
        });
      cinematic.findings.addFaults(faults);
      for (const message of modelWarnings) cinematic.findings.add('warning', 'model', { path: ['scene'], message });
      return faults.length > 0 ? undefined : order(page, job, flags, progress, warnings);
    })
      .finally(() => site.close())
      .then((made) => made && save(withoutOrigin(made, site.origin)))
      .catch(reportFailure);
    if (!report) return cinematic.refusal('played');
    const heard = warnings.list.map(({ code, message }) => ({
      code,
      message: message.replaceAll(`${site.origin}/`, ''),
    }));
    const others = placeWarnings(cinematic, heard).map(unplaced);
    return { ...report, problems: [...cinematic.problems(), ...others, ...withoutRepeats(report, heard)] };
  });
}

/** Turns a failure into a report, so that the warnings that came before it are printed with it. */
function reportFailure(error: unknown): Report {
  if (error instanceof Failure) return failed(error.message, 'failed');
  throw error;
}

/** Adds to the findings each warning that is about a place in the document, and gives the others. */
function placeWarnings({ document, findings }: Cinematic, warnings: readonly PageWarning[]): PageWarning[] {
  const places = new WarningPlaces(document!);
  return warnings.filter(({ code, message }) => {
    const path = places.next(message)?.path;
    if (path && !findings.hasMissingClip(path)) findings.add('warning', code, { path, message });
    return !path;
  });
}

function unplaced({ code, message }: PageWarning): Reported {
  return { severity: 'warning', code, message };
}

/** The report of `ab` has the director's warnings too. */
function withoutRepeats({ problems }: Report, heard: readonly PageWarning[]): Reported[] {
  return problems.filter((found) => !heard.some(({ message }) => message === found.message));
}

/** Messages name a file by its address, and the server's is of no use once that has closed. */
function withoutOrigin(made: Made, origin: string): Made {
  const clean = (content: Buffer): Buffer => Buffer.from(content.toString().replaceAll(`${origin}/`, ''));
  return new Map([...made].map(([name, content]) => [name, name.endsWith('.webm') ? content : clean(content)]));
}
