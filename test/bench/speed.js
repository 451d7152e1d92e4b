import { bundle } from '../../.ci/embedded-code.js';
import { impacts, pink, RATE, stereo, voice } from '../support/signals.js';
import { hasCorpus, recording } from '../support/quality.js';
import { median } from './table.js';
import { BLOCK, signalsmithPlayer, twopopPlayer } from './worklet-host.js';

const { code } = await bundle('lib/audio/renderer/sources/analyse-file.ts', 'es');
const { analyseFile } = await import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`);

const BLOCK_MS = (1000 * BLOCK) / RATE;
const ROUNDS = 3;
const widen = (samples) => [samples, samples.map((_, i) => 0.7 * (samples[i - 31] ?? 0))];

/** Stereo, and never silent, since silence is free. */
export const TEST_SOUNDS = {
  'noise and a chord': () => stereo(),
  'voice and impacts': () => {
    const [speech, hits, noise] = [voice(), impacts(), pink()];
    return widen(speech.map((sample, i) => sample + hits[i] + 0.01 * noise[i]));
  },
  ...(hasCorpus && { 'real music': () => widen(recording('music/vibe-ace.ogg', 4)) }),
};

function analyseNow(channels) {
  const work = analyseFile({ sampleRate: RATE, channels });
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

/** The sound a little faster for each stem after the first, so that no two stems have anything in common. */
function detune(channels, stem) {
  const speed = 1 + 0.031 * stem;
  return channels.map((samples) => samples.map((_, i) => samples[Math.floor(i * speed) % samples.length]));
}

/** Stems that `areLinked` all play the same file. */
export function player(channels, dilation, stems = 1, { sampleRate = RATE, areLinked = false, ...fields } = {}) {
  const files = Array.from({ length: areLinked ? 1 : stems }, (_, stem) => [`file ${stem}`, detune(channels, stem)]);
  const tracks = Array.from({ length: stems }, (_, stem) => ({
    type: 'audio',
    name: 'stem',
    clips: [{ src: files[stem % files.length][0], at: 0, loop: true }],
  }));
  return twopopPlayer(
    { duration: 9000, dilation: [{ at: 0, dilation }], tracks, ...fields },
    new Map(files.map(([src, samples]) => [src, { sampleRate, channels: samples }])),
    new Map(files.map(([src, samples]) => [src, analyseNow(samples)])),
  );
}

function timesRealTime({ next }, blocks) {
  const start = performance.now();
  for (let block = 0; block < blocks; block++) next();
  return (blocks * BLOCK_MS) / (performance.now() - start);
}

/** Times real time for both, by turns so that they meet the same load, and the median of the ratios. */
export async function throughput(channels, dilation) {
  const blocks = Math.floor((Math.min(4, dilation) * channels[0].length) / BLOCK);
  const ours = player(channels, dilation);
  timesRealTime(ours, 8000);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push([timesRealTime(ours, blocks), timesRealTime(await signalsmithPlayer(channels, dilation), blocks)]);
  }
  return {
    twopop: median(rounds.map(([a]) => a)),
    Signalsmith: median(rounds.map(([, b]) => b)),
    ratio: median(rounds.map(([a, b]) => a / b)),
  };
}

/** A minute of 8 stems after a minute of warming up: the time of its blocks, and the heap that they take. */
export function eightStems(channels, dilation, fields) {
  const { next } = player(channels, dilation, 8, fields);
  const times = new Float64Array(Math.round(60_000 / BLOCK_MS));
  const run = () => {
    for (let block = 0; block < times.length; block++) next();
  };
  run();
  for (let block = 0; block < times.length; block++) {
    const start = performance.now();
    next();
    times[block] = performance.now() - start;
  }
  times.sort();

  globalThis.gc();
  const before = process.memoryUsage().heapUsed;
  run();
  const bytesPerBlock = (process.memoryUsage().heapUsed - before) / times.length;
  return {
    meanMs: times.reduce((a, b) => a + b) / times.length,
    p999Ms: times[Math.floor(0.999 * times.length)],
    bytesPerBlock,
  };
}

export function analysisSpeed(channels) {
  const once = () => {
    const start = performance.now();
    analyseNow(channels);
    return (1000 * channels[0].length) / RATE / (performance.now() - start);
  };
  return median(Array.from({ length: ROUNDS }, once));
}
