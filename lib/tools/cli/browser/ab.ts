import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Diagnostic } from '../../../core/index.js';
import { printable } from '../../../formats/index.js';
import type { AbReport, ArmReport } from '../../qa/ab/report-types.js';
import { Failure, tryOrFail } from '../failure.js';
import { OutputFiles } from '../files/output-files.js';
import type { Progress } from '../progress.js';
import type { Code, Report } from '../report.js';
import { table } from '../terminal.js';
import { play, type PlayFlags } from './play-in-browser.js';

interface AbFlags extends PlayFlags {
  readonly maxDriftMs?: number;
  readonly seed: number;
  readonly stalls: boolean;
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

/** Plays a document or the game's page once in sync and once in bypass, and writes the videos and the report. */
export function ab(path: string, flags: AbFlags, progress: Progress): Promise<Report> {
  const { output, seed, stalls, height, subtitles } = flags;
  const pathOf = (name: string): string => join(output, name);
  return play(path, flags, progress, {
    request: { job: 'ab', seed, stalls, height, subtitles: subtitles && undefined },
    checkOutputs: (inputs) => withFolder(output, () => new OutputFiles(FILES.map(pathOf), inputs)),
    async save(files, inputs) {
      const names = FILES.filter((name) => files.has(name));
      const contents = names.map((name) => files.get(name)!);
      await withFolder(output, () => new OutputFiles(names.map(pathOf), inputs).writeAll(contents));
      // A void run (one that something interfered with) makes fewer files. Remove the others, so that files from an
      // earlier run are not mistaken for results of this one.
      for (const stale of FILES.filter((name) => !files.has(name)).map(pathOf))
        tryOrFail(`${stale} is from an earlier run, and cannot be removed`, () => rmSync(stale, { force: true }));
      return summarise(JSON.parse(files.get('report.json')!.toString()) as AbReport, names.map(pathOf), flags);
    },
  });
}

/** Makes sure that a folder exists during `work`. A new folder that stays empty is removed, so a failed run leaves none. */
async function withFolder(folder: string, work: () => unknown): Promise<void> {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new Failure(`${folder} is a file. Give --output a folder.`);
  const topmostNew = tryOrFail(`The folder ${folder} cannot be made`, () => mkdirSync(folder, { recursive: true }));
  try {
    await work();
  } finally {
    if (topmostNew !== undefined && readdirSync(folder).length === 0)
      rmSync(topmostNew, { recursive: true, force: true });
  }
}

function summarise(report: AbReport, paths: readonly string[], { output, maxDriftMs }: AbFlags): Report {
  const { verdict, interference, sync, bypass } = report;
  const problems = sync.warnings.map((warning) => ({ ...warning, severity: 'warning', path: [] }) as Diagnostic<Code>);
  const fail = (code: Code, message: string): number => problems.push({ severity: 'error', code, path: [], message });
  if (interference) fail('void', `${verdict.headline} ${verdict.text}`);
  else if (maxDriftMs !== undefined) {
    if (sync.maxDriftMs === null || verdict.kind === 'fallback')
      fail('drift', 'Some sound was missing, so --max-drift-ms cannot be met. The warnings say why.');
    else if (sync.maxDriftMs > maxDriftMs)
      fail('drift', `In sync the drift reached ${sync.maxDriftMs} ms, and --max-drift-ms is ${maxDriftMs}.`);
  }

  const ms = (value: number | null): string => (value === null ? '-' : `${value.toFixed(1)} ms`);
  const cells = (arm: ArmReport): string[] => [ms(arm.maxDriftMs), ms(arm.endDriftMs), String(arm.frames), ''];
  const rows = table([
    ['', 'largest drift', 'at the end', 'frames', ''],
    ['sync', ...cells(sync)],
    ['bypass', ...cells(bypass)],
  ]);
  const figures = ({ maxDriftMs, endDriftMs }: ArmReport): object => ({ maxDriftMs, endDriftMs });
  const files = paths.map((file) => ({ file }));
  return {
    ok: !problems.some(({ severity }) => severity === 'error'),
    problems,
    text: `${[printable(verdict.headline), ...(interference ? [] : rows.map((line) => line.trimEnd()))].join('\n')}\n`,
    closingLine: `Wrote ${join(output, 'index.html')}, ${interference ? 'which says why the run is void' : 'with the videos and the traces beside it'}.`,
    data: { verdict, interference, sync: figures(sync), bypass: figures(bypass), files },
  };
}
