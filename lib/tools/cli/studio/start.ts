import { existsSync } from 'node:fs';
import type { Report } from '../report.js';
import { type ServerFlags, serveStudio } from './server.js';

export interface StudioFlags extends ServerFlags {
  readonly open: boolean;
}

/** Starts the server, which keeps the process running. */
export async function studio(path: string, flags: StudioFlags): Promise<Report> {
  const { url, singleUseUrl } = await serveStudio(path, flags);
  if (flags.open && process.stdout.isTTY)
    await import('open').then(({ default: open }) => open(singleUseUrl)).catch(() => undefined); // the address is printed
  return {
    ok: true,
    problems: [],
    text: `${url}\n`,
    closingLine: `${existsSync(path) ? `Editing ${path}` : `There is no ${path}, so this is a new document`}. Press Ctrl-C to stop.`,
    data: { url },
  };
}
