import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { printable } from '../../../formats/index.js';
import type { AbReport, ArmReport } from '../../qa/ab/report.js';
import type { Order } from '../../qa/remote.js';
import type { Code } from '../document/findings.js';
import { Failure, systemReason } from '../failure.js';
import { OutputFiles } from '../files/output-files.js';
import type { Progress } from '../progress.js';
import type { Report, Reported } from '../report.js';
import { table } from '../terminal.js';
import { play, type PlayFlags, type Saver } from './play.js';
import type { Made } from './visit.js';

export interface AbFlags extends PlayFlags {
  readonly output: string;
  readonly maxDriftMs?: number;
  readonly seed: number;
  readonly stalls: boolean;
  readonly subtitles: boolean;
}

const FILES = [
  'index.html',
  'ab.webm',
  'report.json',
  'sync.webm',
  'bypass.webm',
  'sync.trace.json',
  'bypass.trace.json',
];

/** Plays a document, or a page of the game's, in sync and in bypass, and writes the videos and the report. */
export async function ab(path: string | undefined, flags: AbFlags, progress: Progress): Promise<Report> {
  const { output, seed, stalls, height, subtitles } = flags;
  const job: Order = { job: 'ab', seed, stalls, height, subtitles: subtitles && undefined };
  const paths = FILES.map((name) => join(output, name));
  const saver: Saver = (inputs) => {
    // A trial, to refuse before the play. The folder is made again after it, so that one which fails leaves none.
    const removeTrial = makeFolder(output);
    try {
      new OutputFiles(paths, inputs);
    } finally {
      removeTrial();
    }
    return async (made) => {
      const remove = makeFolder(output);
      const names = FILES.filter((name) => made.has(name));
      const written = names.map((name) => join(output, name));
      try {
        await new OutputFiles(written, inputs).writeAll(names.map((name) => made.get(name)!));
        // A void run makes fewer files, and those of an earlier run would be taken for its own.
        for (const stale of paths.filter((file) => !written.includes(file))) removeFile(stale);
      } catch (error) {
        remove();
        throw error;
      }
      return judge(made, written, flags);
    };
  };
  return play(path, job, flags, progress, saver);
}

/** Gives a function that removes whichever folders this had to make. */
function makeFolder(folder: string): () => void {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new Failure(`${folder} is a file. Give --output a folder.`);
  try {
    const first = mkdirSync(folder, { recursive: true });
    return () => first !== undefined && rmSync(first, { recursive: true, force: true });
  } catch (cause) {
    throw new Failure(`The folder ${folder} cannot be made: ${systemReason(cause)}.`);
  }
}

function removeFile(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch (cause) {
    throw new Failure(`${file} is from an earlier run, and cannot be removed: ${systemReason(cause)}.`);
  }
}

function judge(made: Made, paths: readonly string[], { output, maxDriftMs }: AbFlags): Report {
  const { verdict, interference, sync, bypass } = JSON.parse(made.get('report.json')!.toString()) as AbReport;
  const problems: Reported[] = sync.warnings.map(({ code, message }) => ({
    severity: 'warning',
    code: code as Code,
    message,
  }));
  const fail = (message: string): number => problems.push({ severity: 'error', code: 'drift', message });
  if (interference) problems.push({ severity: 'error', code: 'void', message: `${verdict.headline} ${verdict.text}` });
  else if (maxDriftMs !== undefined) {
    if (sync.maxDriftMs === null || verdict.kind === 'fallback')
      fail('Some sound was missing, so --max-drift-ms cannot be met. The warnings say why.');
    else if (sync.maxDriftMs > maxDriftMs)
      fail(`In sync the drift reached ${sync.maxDriftMs} ms, and --max-drift-ms is ${maxDriftMs}.`);
  }

  const ms = (value: number | null): string => (value === null ? '-' : `${value.toFixed(1)} ms`);
  const row = (name: string, arm: ArmReport): string[] => [
    name,
    ms(arm.maxDriftMs),
    ms(arm.endDriftMs),
    String(arm.frames),
    '',
  ];
  const rows = table([['', 'largest drift', 'at the end', 'frames', ''], row('sync', sync), row('bypass', bypass)]);
  const figures = ({ maxDriftMs, endDriftMs }: ArmReport): object => ({ maxDriftMs, endDriftMs });
  return {
    ok: !problems.some(({ severity }) => severity === 'error'),
    problems,
    text: `${[printable(verdict.headline), ...(interference ? [] : rows.map((line) => line.trimEnd()))].join('\n')}\n`,
    closingLine: `Wrote ${join(output, 'index.html')}, ${interference ? 'which says why the run is void' : 'with the videos and the traces beside it'}.`,
    data: {
      verdict,
      interference,
      sync: figures(sync),
      bypass: figures(bypass),
      files: paths.map((file) => ({ file })),
    },
  };
}
