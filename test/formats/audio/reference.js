import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

export { hasFfmpeg } from '../../support/decoded-video.js';

export const fixturePath = (name) => join(import.meta.dirname, '../../support/audio-files', name);
export const fixture = (name) => new Uint8Array(readFileSync(fixturePath(name)));

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'audio-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function ffmpeg(args, input) {
  return new Uint8Array(spawnSync('ffmpeg', ['-v', 'quiet', ...args], { input, maxBuffer: 2 ** 30 }).stdout);
}

/** What ffmpeg makes of a path or of bytes. */
export function ffmpegDecode(file, channelCount) {
  const [path, input] = typeof file === 'string' ? [file] : ['-', file];
  const samples = new Float32Array(ffmpeg(['-i', path, '-ac', `${channelCount}`, '-f', 'f32le', '-'], input).buffer);
  const channels = Array.from({ length: channelCount }, () => new Float32Array(samples.length / channelCount));
  for (let i = 0; i < samples.length; i++) channels[i % channelCount][Math.floor(i / channelCount)] = samples[i];
  return channels;
}

/** A file that ffmpeg makes of a filter graph. With no `name`, it is written to a pipe. */
export function encode(source, options, name) {
  const target = name ? join(temporaryFolder(), name) : '-';
  const piped = ffmpeg(['-f', 'lavfi', '-i', source, ...options.split(' ').filter(Boolean), target]);
  return name ? new Uint8Array(readFileSync(target)) : piped;
}

/** A different tone in each channel. */
export function tones(layout, channelCount, { rate = 48000, seconds = 0.25 } = {}) {
  const channels = Array.from({ length: channelCount }, (_, i) => `0.1*sin(2*PI*${80 + 70 * i}*t)`);
  return `aevalsrc=${channels.join('|')}:c=${layout}:s=${rate}:d=${seconds},atrim=end=${seconds}`;
}

/** Over the frames [from, to) that the first has. */
export function largestDifference(channels, others, from = 0, to = channels[0].length) {
  let largest = 0;
  channels.forEach((samples, channel) => {
    for (let i = from; i < to; i++) largest = Math.max(largest, Math.abs(samples[i] - others[channel][i]));
  });
  return largest;
}

export const messagesOf = ({ remarks }) => remarks.map(({ message }) => message);

/** The time of the click that a test file has near `seconds`. */
export const clickAt = ({ channels: [left], sampleRate }, seconds) =>
  left.findIndex((sample, i) => i > (seconds - 0.3) * sampleRate && sample > 0.35) / sampleRate;
export const secondsOf = ({ channels, sampleRate }) => channels[0].length / sampleRate;
export const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

/** Where each page of an Ogg file starts. */
export function pagesOf(bytes) {
  const starts = [];
  for (let at = 0; at + 27 < bytes.length;) {
    starts.push(at);
    at += bytes.subarray(at + 27, at + 27 + bytes[at + 26]).reduce((sum, size) => sum + size, 27 + bytes[at + 26]);
  }
  return starts;
}

/** Mends the checksums of an Ogg file that has been changed, so that the change reaches the decoder. */
export function sealOgg(bytes, starts = pagesOf(bytes)) {
  starts.forEach((start, index) => {
    const page = bytes.subarray(start, starts[index + 1]).fill(0, 22, 26);
    let crc = 0;
    for (const byte of page) {
      crc ^= byte << 24;
      for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0);
    }
    if (page.length >= 26) new DataView(page.buffer, page.byteOffset).setInt32(22, crc, true);
  });
  return bytes;
}
