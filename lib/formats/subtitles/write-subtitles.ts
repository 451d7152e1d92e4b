import type { Line } from '../../core/index.js';
import type { Remarks } from '../remarks.js';
import { escapeId, escapeSrt } from './escape-text-and-ids.js';
import { EMPTY_SPAN } from './strip-markup.js';

export function writeVtt(lines: readonly Line[], remarks: Remarks): string {
  const cues = lines.map((line) => {
    const id = line.id === undefined ? undefined : escapeId(line.id);
    if (id !== line.id) remarks.add('An id that WebVTT cannot hold is escaped. Only twopop reads it back as it was.');
    const voice = line.speakerName ? voiceTag(line.speakerName) : '';
    const text = escapeVtt(textOf(line, remarks))
      .split('\n')
      .map((part) => (/(^|\s)$/.test(part) ? part + EMPTY_SPAN : part));
    return [...(id === undefined ? [] : [id]), timesOf(line, '.'), voice + text.join('\n')].join('\n');
  });
  return ['WEBVTT', ...cues].join('\n\n') + '\n';
}

export function writeSrt(lines: readonly Line[], remarks: Remarks): string {
  const cues = lines.map((line, index) => {
    if (line.speakerName) remarks.add('SRT has no place for a speaker, who is left out. WebVTT has one.');
    if (line.id !== undefined) remarks.add('SRT has no place for an id, which is left out. WebVTT has one.');
    const text = textOf(line, remarks);
    const escaped = escapeSrt(text);
    if (escaped !== text)
      remarks.add('Text that a player would misread has an invisible character (U+2060) put into it.');
    return `${index + 1}\n${timesOf(line, ',')}\n${escaped}\n\n`;
  });
  return cues.join('');
}

function textOf({ text }: Line, remarks: Remarks): string {
  const lines = text.replace(/\r\n?/g, '\n');
  const printable = lines.replace(/[\0-\cH\cN-\c_\ufeff]/g, '');
  if (printable !== lines) remarks.add('Control characters in the text of a line are left out.');
  return printable;
}

function escapeVtt(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/**
 * Writes the `<v Name>` tag. It escapes markup, spaces that would collapse, a final `--` that would form `-->`, and
 * characters that ffmpeg misreads.
 */
function voiceTag(speaker: string): string {
  const reference = (character: string): string => `&#${character.charCodeAt(0)};`;
  return `<v ${speaker.replace(/[&<>{}\\\t\n\f\r]|(?<=^| ) | $|(?<=-)-$/g, reference)}>`;
}

/** Writes a cue's line of times. A cue must end after it starts, so it lasts at least 1 ms. */
function timesOf({ at, end }: Line, point: string): string {
  const startMs = Math.round(at * 1000);
  const endMs = Math.max(startMs + 1, Math.round(end * 1000));
  return `${formatMs(startMs, point)} --> ${formatMs(endMs, point)}`;
}

function formatMs(ms: number, point: string): string {
  const pad = (value: number, digits = 2): string => String(Math.floor(value)).padStart(digits, '0');
  return `${pad(ms / 3_600_000)}:${pad((ms / 60_000) % 60)}:${pad((ms / 1000) % 60)}${point}${pad(ms % 1000, 3)}`;
}
