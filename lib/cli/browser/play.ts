import type { Order } from '../../qa/remote.js';
import type { ViewerHolder } from '../../viewer/setup.js';
import { Cinematic, type DocumentFlags } from '../cinematic.js';
import { Failure } from '../failure.js';
import { isFile } from '../input-file.js';
import type { Progress } from '../progress.js';
import type { Report } from '../report.js';
import { briefly } from './launch.js';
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
  const made = await inBrowser(flags, async (page) => {
    await openGame(page, url, flags);
    return order(page, job, flags, progress);
  });
  return save(made);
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
    const { find, setup, inputs } = await viewerSite(cinematic, scene, job.job, flags);
    const save = saver(inputs);

    const site = await serve(find);
    const made = await inBrowser(flags, async (page) => {
      await page.context().addCookies([{ ...site.cookie, url: site.origin }]);
      await page.goto(site.origin + VIEWER_PAGE);
      const problems = await page
        .evaluate((given) => (globalThis as unknown as ViewerHolder).openViewer(given), setup)
        .catch((cause: unknown) => {
          if (scene === undefined) throw cause;
          throw new Failure(
            `${scene} cannot be shown: ${briefly(cause)}. Use a glTF file with no compression, the game's own page, or --card.`,
          );
        });
      cinematic.findings.addFaults(problems);
      return problems.length > 0 ? undefined : order(page, job, flags, progress);
    }).finally(() => site.close());
    if (!made) return cinematic.refusal('played');
    const report = await save(withoutOrigin(made, site.origin));
    return { ...report, problems: [...cinematic.problems(), ...report.problems] };
  });
}

/** Messages name a file by its address, and the server's is of no use once that has closed. */
function withoutOrigin(made: Made, origin: string): Made {
  const clean = (content: Buffer): Buffer => Buffer.from(content.toString().replaceAll(`${origin}/`, ''));
  return new Map([...made].map(([name, content]) => [name, name.endsWith('.webm') ? content : clean(content)]));
}
