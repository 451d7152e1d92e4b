import { FormatError } from '../format-error.js';
import { checkCount } from '../importer.js';
import type { LipSync, MouthCue } from './to-mouth-track.js';
import { readCue } from './read-json.js';

/** Rhubarb writes only these entities. */
const ENTITIES = new Map(Object.entries({ '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&apos;': "'" }));

export function isRhubarbXml(text: string): boolean {
  return /^\s*</.test(text) && /<rhubarbResult[\s>]/i.test(text.slice(0, 2000));
}

/** What Rhubarb writes with `-f xml` is flat and has no markup in its text, so it needs no XML parser. */
export function readRhubarbXml(text: string): LipSync {
  if (!/<\/rhubarbResult\s*>/i.test(text))
    throw new FormatError('The file ends before its </rhubarbResult>. Run Rhubarb again.');
  const cues: MouthCue[] = [];
  for (const [, attributes = '', value] of text.matchAll(/<mouthCue(\s[^<>]*)?>([^<]*)/gi)) {
    const start = /\sstart\s*=\s*["']([^"']*)/i.exec(attributes)?.[1];
    const end = /\send\s*=\s*["']([^"']*)/i.exec(attributes)?.[1];
    checkCount(cues.push(readCue({ start, end, value }, cues.length)), 'mouth shapes');
  }
  const soundFile = /<soundFile>([^<]*)/i.exec(text)?.[1]?.trim();
  return { cues, soundFile: soundFile?.replace(/&\w{2,4};/g, (entity) => ENTITIES.get(entity) ?? entity) };
}
