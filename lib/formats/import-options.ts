import { FormatError, refuseOption } from './format-error.js';
import type { Remarks } from './remarks.js';

/** A kind of file that can become a document. */
export type ImportFormat =
  | 'audio'
  | 'audacity'
  | 'reaper'
  | 'resolve'
  | 'premiere'
  | 'protools'
  | 'srt'
  | 'vtt'
  | 'otio'
  | 'rhubarb'
  | 'theatre';

/** Settings for {@link importFile}. All are optional. */
export interface ImportOptions {
  /** The file's name, for messages and for the names of tracks. The format is never taken from it. */
  readonly name?: string;
  /** The format, for a file whose content does not make it clear. */
  readonly format?: ImportFormat;
  /** The encoding of a text file that is not Unicode, such as `windows-1251`. By default, it is guessed. */
  readonly encoding?: string;
  /** The frame rate, for times in frames or timecode. */
  readonly fps?: number;
  /**
   * The timecode of an editor's timeline that becomes time 0, such as `01:00:00:00`. The default is the start that the
   * file states, or else the whole hour before the first marker.
   */
  readonly timelineStart?: string;
  /** The tempo, for times in bars and beats. */
  readonly bpm?: number;
  /** The beats in a bar, for times in bars and beats. The default is 4. */
  readonly beatsPerBar?: number;
  /** The sample rate, for times in samples. */
  readonly sampleRate?: number;
  /**
   * The unit of plain numbers in a Reaper list, if the list does not make it clear. `beats` reads `3.2` as bar 3, beat
   * 2.
   */
  readonly timeUnit?: 'seconds' | 'samples' | 'frames' | 'beats';
  /** The `src` that the document gives an audio file. The default is the file's name. */
  readonly src?: string;
  /** The folder that has the documents of an edit's shots, relative to the document that the edit becomes. */
  readonly shotFolder?: string;
  /** The folder that has the files of an edit's audio tracks, relative to that document too. */
  readonly audioFolder?: string;
  /** The property that the mouth shapes of Rhubarb Lip Sync move. */
  readonly target?: string;
  /** Which sheet of a Theatre.js project to take. */
  readonly sheet?: string;
}

export const IMPORT_FORMATS: readonly ImportFormat[] = [
  'audio',
  'audacity',
  'reaper',
  'resolve',
  'premiere',
  'protools',
  'srt',
  'vtt',
  'otio',
  'rhubarb',
  'theatre',
];
export const TIME_UNITS: readonly NonNullable<ImportOptions['timeUnit']>[] = ['seconds', 'samples', 'frames', 'beats'];
export const TIMELINE_START = /^\d\d?([:;][0-5]\d){2}[:;]\d{2,3}$/;

/** The highest value of each numeric option. The lowest value of each is 1. */
export const HIGHEST = { fps: 1000, bpm: 1000, beatsPerBar: 99, sampleRate: 10_000_000 };

/** Throws a `RangeError` for a setting that no file could be read with. */
export function checkImportOptions(options: ImportOptions, remarks: Remarks): void {
  const check = (name: keyof ImportOptions, isValid: (value: unknown) => boolean, wanted: string): void => {
    if (options[name] !== undefined && !isValid(options[name]))
      refuseOption(remarks.option(name), options[name], wanted);
  };
  check('format', (value) => IMPORT_FORMATS.includes(value as never), `one of ${IMPORT_FORMATS.join(', ')}`);
  check('timeUnit', (value) => TIME_UNITS.includes(value as never), `one of ${TIME_UNITS.join(', ')}`);
  for (const name of ['fps', 'bpm', 'sampleRate', 'beatsPerBar'] as const) {
    const most = HIGHEST[name];
    check(name, (value) => typeof value === 'number' && value >= 1 && value <= most, `a number from 1 to ${most}`);
  }
  check(
    'timelineStart',
    (value) => typeof value === 'string' && TIMELINE_START.test(value),
    'a timecode such as 01:00:00:00',
  );
  check('beatsPerBar', Number.isInteger, 'a whole number');
  for (const name of ['name', 'encoding', 'src', 'shotFolder', 'audioFolder', 'target', 'sheet'] as const)
    check(name, (value) => typeof value === 'string', 'text');
}

/** Rejects if the option `encoding` is not the name of an encoding. */
export async function checkEncoding(encoding: string | undefined, remarks: Remarks): Promise<void> {
  if (encoding === undefined || (await import('./text/other-encodings.js')).isEncoding(encoding)) return;
  throw new FormatError(
    `The encoding "${encoding}" is not known. Give ${remarks.option('encoding')} a name such as windows-1251, shift_jis or macintosh.`,
  );
}
