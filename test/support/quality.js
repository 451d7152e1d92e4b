// What a stretcher is judged on. The tests hold twopop to the targets, and the benchmark puts its peers beside it.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CHORD, IMPACT_TIMES, RATE, SIGNALS, STEREO, TONES } from './signals.js';
import { attacks, levelDb, logSpectralDistance, stereoImage, tonal } from './stretch-measures.js';

export const DILATIONS = [0.25, 0.5, 2, 4, 10, 16];

const corpus = process.env.TWOPOP_CORPUS;
export const hasCorpus = Boolean(corpus);

/** The start of a recording from the corpus, in mono at 48 kHz. It needs ffmpeg. */
export function recording(file, seconds) {
  const args = ['-v', 'error', '-i', join(corpus, file), '-t', seconds, '-ar', RATE, '-ac', 1, '-f', 'f32le', '-'];
  return new Float32Array(Uint8Array.from(execFileSync('ffmpeg', args.map(String), { maxBuffer: 2 ** 28 })).buffer);
}

/** A snare and a snap by turns over music. Each is placed by the frame at which, alone, it first reaches half its peak. */
function hitsOver(music) {
  const mix = recording(music, 4).map((sample) => 0.5 * sample);
  const hits = ['drum_snare_hard', 'perc_snap'].map((name) => recording(`sfx/${name}.flac`, 1));
  IMPACT_TIMES.forEach((time, index) => {
    const hit = hits[index % 2];
    const peak = hit.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    const start = Math.round(time * RATE) - hit.findIndex((sample) => Math.abs(sample) >= peak / 2);
    hit.forEach((sample, i) => (mix[start + i] += 0.4 * sample));
  });
  return [mix];
}

const level = ([x], [source]) => ({ levelDb: levelDb(x, source) });
const partials = (hz) => (channels, source) => ({ ...tonal(channels[0], RATE, hz), ...level(channels, source) });
const impacts = ([x], [source], dilation) =>
  attacks(
    x,
    RATE,
    IMPACT_TIMES.map((time) => time * dilation),
    source,
    IMPACT_TIMES,
  );
const speech = (channels, source, dilation) => ({
  ...level(channels, source),
  distanceDb: dilation > 1 ? logSpectralDistance(channels[0], source[0], RATE, (time) => time * dilation) : undefined,
});

const SPEECH = [
  'librispeech-198-209-0000.ogg',
  'librispeech-3436-172162-0000.ogg',
  'sense_and_sensibility_01_austen_64kb-0870.wav',
];
const MUSIC = ['vibe-ace.ogg', 'solo-trumpet.ogg', 'loop_mika.flac'];

/** A target in dB below 0 is a ceiling. Any other bounds the size of the figure, whatever its sign. */
export const CASES = [
  ...TONES.map((hz) => ({
    name: `tone ${hz} Hz`,
    source: () => SIGNALS[`tone${hz}`](1),
    measure: partials([hz]),
    targets: { cents: 0.05, impurityDb: hz === 55 ? -70 : -80, levelDb: 0.5 },
  })),
  {
    name: 'chord',
    source: () => SIGNALS.chord(1),
    measure: partials(CHORD),
    targets: { cents: 0.05, impurityDb: -60, levelDb: 0.5 },
  },
  {
    name: 'synthetic impacts',
    source: () => SIGNALS.impacts(1),
    measure: impacts,
    targets: { worstErrorMs: 0.5, riseMs: 1, preEchoDb: -55, doubled: 0, missing: 0 },
  },
  { name: 'pink noise', source: () => SIGNALS.pink(1), measure: level, targets: { levelDb: 0.5 } },
  {
    name: 'stereo',
    source: () => SIGNALS.stereo(1),
    measure: (channels) => stereoImage(channels, STEREO),
    targets: { residualDb: -38 },
  },
  {
    name: 'synthetic voice',
    source: () => SIGNALS.voice(1),
    measure: speech,
    targets: { distanceDb: 2.2, levelDb: 0.5 },
    content: 'speech',
  },
  ...(corpus ? SPEECH : []).map((file, index) => ({
    name: `real speech ${index + 1}`,
    source: () => [recording(`speech/${file}`, 14)],
    measure: speech,
    targets: { distanceDb: 2.2, levelDb: 0.5 },
    content: 'speech',
  })),
  ...(corpus ? MUSIC : []).map((file) => ({
    name: `real hits over ${file.split('.')[0]}`,
    source: () => hitsOver(`music/${file}`),
    measure: impacts,
    targets: { meanErrorMs: 2, missing: 0 },
    content: 'music',
  })),
];

/** How bad a figure is, on the scale of its target. */
export const badness = (figure, target) => (target < 0 ? figure : Math.abs(figure));
