// npm run bench [-- frame | shots | sequences | size | speed | quality | streaming | files | qa | studio | notes | sync]: twopop beside its peers, in one run.
// Names of browsers, players and conditions narrow the last: npm run bench -- sync chromium twopop stalls
import { cpus } from 'node:os';
import { badness, CASES, DILATIONS, hasCorpus } from '../support/quality.js';
import { files } from './files/files.js';
import { frame, shots } from './frame/frame.js';
import { notes } from './notes/notes.js';
import { qa } from './qa.js';
import { sequences } from './sequences.js';
import { size } from './size.js';
import { eightStems, TEST_SOUNDS, analysisSpeed, throughput } from './speed.js';
import { streaming } from './streaming/streaming.js';
import { ABSENT, STRETCHERS } from './stretchers.js';
import { studio } from './studio.js';
import { sync, SYNC_FILTERS } from './sync/sync.js';
import { figure, heading, row } from './table.js';

async function speed() {
  heading(
    'Throughput of one stereo stem at 48 kHz, in times real time',
    'sound',
    'dilation',
    'twopop',
    'Signalsmith',
    'ratio',
  );
  for (const [name, make] of Object.entries(TEST_SOUNDS)) {
    for (const dilation of [...DILATIONS, 1]) row(name, dilation, ...Object.values(await throughput(make(), dilation)));
  }
  heading(
    'Blocks of 8 stretched stereo stems, of 2.67 ms each',
    'sound',
    'dilation',
    'mean, ms',
    '99.9th percentile, ms',
    'bytes allocated',
  );
  for (const [name, make] of Object.entries(TEST_SOUNDS)) {
    for (const dilation of [0.25, 4, 16]) row(name, dilation, ...Object.values(eightStems(make(), dilation)));
  }
  for (const dilation of [0.25, 1, 4]) {
    row(
      'noise and a chord, from 44.1 kHz',
      dilation,
      ...Object.values(eightStems(TEST_SOUNDS['noise and a chord'](), dilation, { sampleRate: 44100 })),
    );
  }
  for (const dilation of [0.25, 4]) {
    row(
      'noise and a chord, one file on all',
      dilation,
      ...Object.values(eightStems(TEST_SOUNDS['noise and a chord'](), dilation, { areLinked: true })),
    );
  }
  heading('Analysing a stereo file ahead of play', 'sound', 'times real time');
  for (const [name, make] of Object.entries(TEST_SOUNDS)) row(name, analysisSpeed(make()));
}

async function quality() {
  heading('Quality at each dilation; * misses the target', 'signal', 'measure', 'target', 'stretcher', ...DILATIONS);
  for (const { name, source: make, measure, targets } of CASES) {
    const source = make();
    const scores = {};
    for (const [stretcher, stretch] of Object.entries(STRETCHERS)) {
      scores[stretcher] = [];
      for (const dilation of DILATIONS)
        scores[stretcher].push(measure(await stretch(source, dilation), source, dilation));
    }
    for (const [key, target] of Object.entries(targets)) {
      const cell = ({ [key]: value }) =>
        figure(value) + (value === undefined || badness(value, target) <= target ? '' : '*');
      for (const [stretcher, results] of Object.entries(scores))
        row(name, key, target, stretcher, ...results.map(cell));
    }
  }
}

const PARTS = { frame, shots, sequences, size, speed, quality, streaming, files, qa, studio, notes, sync };
const words = process.argv.slice(2);
const known = [...Object.keys(PARTS), ...SYNC_FILTERS];
const unknown = words.find((word) => !known.includes(word));
if (unknown) {
  console.error(`The benchmark has nothing named "${unknown}". It knows: ${known.join(', ')}.`);
  process.exit(1);
}
const asked = words.map((word) => (SYNC_FILTERS.includes(word) ? 'sync' : word));
const parts = Object.keys(PARTS).filter((name) => asked.length === 0 || asked.includes(name));

console.log(`Node ${process.version} on ${cpus()[0].model}.`);
if (parts.some((name) => name === 'speed' || name === 'quality')) {
  if (ABSENT.length > 0) console.log(`Not installed: ${ABSENT.join(', ')} (the programs rubberband and soundstretch).`);
  if (!hasCorpus) console.log('Real recordings are left out: TWOPOP_CORPUS is not set.');
}
for (const name of parts) await PARTS[name](words);
