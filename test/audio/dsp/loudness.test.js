import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readAudio } from 'twopop/formats';
import { expect, test } from 'vitest';
import { LoudnessMeter } from '../../../lib/audio/dsp/loudness.ts';
import { PagedSource } from '../../../lib/audio/renderer/sources/paged-source.ts';
import { hasCorpus } from '../../support/quality.js';
import { mono, tone } from '../../support/render.js';

function measure(data) {
  const meter = new LoudnessMeter();
  Array.from(meter.add(new PagedSource(data), data.sampleRate, 0, data.channels[0].length, 1));
  return meter;
}

test.each([16000, 44100, 48000, 96000])(
  'a 997 Hz tone at full scale reads -3.01 LUFS in one channel and 0 in two, at %i Hz',
  (rate) => {
    const one = tone(997, 1, rate, 1);
    expect(measure(one).lufs).toBeCloseTo(-3.01, 1);
    expect(measure({ ...one, channels: [one.channels[0], one.channels[0]] }).lufs).toBeCloseTo(0, 1);
  },
);

test('pauses and murmurs do not pull a line down, and silence has no loudness', () => {
  const [loud, murmur] = [0.1, 0.005].map((level) => tone(997, 10, 16000, level).channels[0]);
  expect(Math.abs(measure(mono([...loud, ...murmur, ...new Float32Array(160000)], 16000)).lufs + 23)).toBeLessThan(
    0.15,
  );
  expect(measure(mono(new Float32Array(48000)))).toMatchObject({ lufs: -Infinity, peakDb: -Infinity });
});

test('a sound shorter than a block is judged over its own length', () => {
  expect(measure(tone(997, 0.15, 48000, 0.1)).lufs).toBeCloseTo(-23, 1);
});

test
  .runIf(hasCorpus)
  .each([
    'speech/librispeech-198-209-0000.ogg',
    'music/loop_mika.flac',
    'music/solo-trumpet.ogg',
    'derived/austen-0870.flac',
  ])("%s reads as on ffmpeg's meter", async (name) => {
  const path = join(process.env.TWOPOP_CORPUS, name);
  const { stderr } = spawnSync('ffmpeg', ['-i', path, '-af', 'ebur128', '-f', 'null', '-'], { encoding: 'utf8' });
  const expected = Number(/Integrated loudness:\s+I:\s+(\S+)/.exec(stderr)[1]);
  expect(Math.abs(measure(await readAudio(readFileSync(path))).lufs - expected)).toBeLessThan(0.1);
});
