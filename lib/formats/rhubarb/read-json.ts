import { LONGEST_SECONDS } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { checkCount, type Importer } from '../importer.js';
import { quoteShort } from '../quote-for-messages.js';
import { type MouthCue, toMouthDocument, toSeconds } from './to-mouth-track.js';

/** Reads what Rhubarb Lip Sync writes with `-f json`, or its list of cues alone. */
export const rhubarbJsonImporter: Importer<unknown> = {
  format: 'rhubarb',

  recognises(content) {
    if (!Array.isArray(content)) return fieldInAnyCase(content, 'mouthCues') !== undefined;
    return ['start', 'end', 'value'].every((name) => fieldInAnyCase(content[0], name) !== undefined);
  },

  read(content, options, remarks) {
    const cues = Array.isArray(content) ? content : fieldInAnyCase(content, 'mouthCues');
    if (!Array.isArray(cues))
      throw new FormatError('There is no list of "mouthCues". Run Rhubarb with "-f json", and import what it writes.');
    checkCount(cues.length, 'mouth shapes');
    const soundFile = fieldInAnyCase(fieldInAnyCase(content, 'metadata'), 'soundFile');
    const lipSync = { cues: cues.map(readCue), soundFile: typeof soundFile === 'string' ? soundFile : undefined };
    return toMouthDocument(lipSync, options, remarks);
  },
};

/** Reads a cue of the form `{ start, end, value }`. */
export function readCue(cue: unknown, index: number): MouthCue {
  const refuseField = (name: string, fix: string): never => {
    const value = fieldInAnyCase(cue, name);
    const shown = typeof value === 'string' ? quoteShort(value) : typeof value === 'number' ? String(value) : undefined;
    const found = shown === undefined ? `no usable "${name}"` : `the "${name}" ${shown}`;
    throw new FormatError(`Mouth cue ${index + 1} has ${found}. ${fix}`);
  };
  const timeOf = (name: string): number =>
    toSeconds(fieldInAnyCase(cue, name)) ??
    refuseField(name, `Write seconds from 0 to ${LONGEST_SECONDS}, such as 0.25.`);

  const start = timeOf('start');
  const end = fieldInAnyCase(cue, 'end') === undefined ? undefined : timeOf('end');
  if (end !== undefined && end < start) refuseField('end', `That is before its start, ${start}. Correct one of them.`);
  const value = fieldInAnyCase(cue, 'value');
  const shape =
    (typeof value === 'string' && value.trim()) || refuseField('value', 'Write a shape: "A" to "H", or "X".');
  return { start, end, shape };
}

/** Reads a field and ignores the case of its name, because the serialisers of some engines change the case. */
function fieldInAnyCase(object: unknown, name: string): unknown {
  if (!isRecord(object)) return undefined;
  if (Object.hasOwn(object, name)) return object[name];
  const written = Object.keys(object).find((key) => key.toLowerCase() === name.toLowerCase());
  return written === undefined ? undefined : object[written];
}
