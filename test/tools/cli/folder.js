import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readAudio, writeWav } from 'twopop/formats';
import { onTestFinished } from 'vitest';
import { run } from '../../../lib/tools/cli/run.ts';

/** Makes a folder of files the working one for a test. Samples become float WAV, and other objects JSON. */
export function workIn(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'twopop-test-')));
  const before = process.cwd();
  process.chdir(folder);
  onTestFinished(() => {
    process.chdir(before);
    rmSync(folder, { recursive: true, force: true });
  });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, bytesOf(content));
  }
  return folder;
}

function bytesOf(content) {
  if (typeof content === 'string' || content instanceof Uint8Array) return content;
  return content.channels ? writeWav(content, { depth: 'float' }) : JSON.stringify(content, undefined, 2);
}

/** Runs the command in this process. `line` is split at spaces, unless it is a list. */
export async function twopop(line, terminal) {
  const result = { out: '', err: '' };
  result.status = await run(typeof line === 'string' ? line.split(' ').filter(Boolean) : line, {
    out: (text) => (result.out += text),
    err: (text) => (result.err += text),
    columns: undefined,
    now: () => 0,
    ...terminal,
  });
  return result;
}

export async function json(line) {
  const { out, err, status } = await twopop(`${line} --json`);
  return { ...JSON.parse(out), err, status };
}

export const text = (name) => readFileSync(name, 'utf8');
export const sound = (name) => readAudio(readFileSync(name));
export const listing = () => readdirSync('.', { recursive: true }).sort();
export const documentOf = (fields) => ({ version: 1, ...fields });
export const audioTrack = (clips, fields) => ({ type: 'audio', ...fields, clips });
