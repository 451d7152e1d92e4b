/** A video as ffmpeg decodes it, with no word from the code that made it. All times are the file's own, in seconds. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const hasFfmpeg = spawnSync('ffmpeg', ['-version']).status === 0;

const sum = (levels) => levels.reduce((total, level) => total + level, 0);
const RATE = 48000;
const BIG = { maxBuffer: 2 ** 30 };

/** Each frame's time, and the mean brightness from 0 to 1 of the `left` half, the `right` half or `all` of it. */
export function framesOf(file, part = 'all') {
  const crop = { all: 'iw:ih:0:0', left: 'iw/2:ih:0:0', right: 'iw/2:ih:iw/2:0' }[part];
  // Scaling down to one pixel at once makes ffmpeg forget the range of the levels.
  const filters = `crop=${crop},scale=8:8:flags=area,format=gray,showinfo`;
  const flags = ['-copyts', '-i', file, '-an', '-vf', filters, '-vsync', 'passthrough', '-f', 'rawvideo', '-'];
  const { stdout, stderr } = spawnSync('ffmpeg', flags, BIG);
  const times = [...stderr.toString().matchAll(/ pts_time:(\S+)/g)].map((match) => Number(match[1]));
  return times.map((seconds, index) => ({
    seconds,
    light: sum(stdout.subarray(64 * index, 64 * (index + 1))) / 64 / 255,
  }));
}

/** The first frame of each flash, with the time since the frame before it. */
export function flashesIn(file, part) {
  return framesOf(file, part).flatMap(({ seconds, light }, index, frames) =>
    light > 0.6 && frames[index - 1]?.light <= 0.6 ? { seconds, gap: seconds - frames[index - 1].seconds } : [],
  );
}

/** The left channel, and the time of its first sample. */
export function soundOf(file) {
  const flags = ['-copyts', '-i', file, '-vn', '-af', 'pan=mono|c0=c0,ashowinfo', '-ar', RATE, '-f', 'f32le', '-'];
  const { stdout, stderr } = spawnSync('ffmpeg', flags, BIG);
  const samples = new Float32Array(Uint8Array.from(stdout).buffer);
  return { samples, sampleRate: RATE, start: Number(/ pts_time:(\S+)/.exec(stderr.toString())[1]) };
}

/** Each time that the sound passes a level after at least 0.15 s under it. */
export function beepsIn(file, level = 0.1) {
  const { samples, start } = soundOf(file);
  const beeps = [];
  let last = -Infinity;
  samples.forEach((sample, index) => {
    if (Math.abs(sample) < level) return;
    if (index - last > 0.15 * RATE) beeps.push(start + index / RATE);
    last = index;
  });
  return beeps;
}

/** One frame, in grey. */
export function pictureAt(file, index) {
  const filters = `select=eq(n\\,${index}),format=gray`;
  return execFileSync(
    'ffmpeg',
    ['-v', 'error', '-i', file, '-vf', filters, '-frames:v', 1, '-f', 'rawvideo', '-'],
    BIG,
  );
}

/** For a test that runs inside a browser, and sends its video as a `data:` URL. */
export function decodeVideo(_context, dataUrl) {
  const folder = mkdtempSync(join(tmpdir(), 'twopop-video-'));
  const file = join(folder, 'video.webm');
  try {
    writeFileSync(file, dataUrl.split(',')[1], 'base64');
    return { frames: framesOf(file).length, flashes: flashesIn(file), beeps: beepsIn(file) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
