// npm run bench [-- speed | quality]: the stretcher beside its peers, in one run.
import { cpus } from 'node:os';
import { badness, CASES, DILATIONS, hasCorpus } from '../support/quality.js';
import { eightStems, MATERIALS, surveySpeed, throughput } from './speed.js';
import { ABSENT, STRETCHERS } from './stretchers.js';

const figure = (value) =>
  typeof value !== 'number' ? (value ?? '') : String(Number(value.toFixed(Math.abs(value) < 10 ? 2 : 0)));
const row = (...cells) => console.log(`| ${cells.map(figure).join(' | ')} |`);
function heading(title, ...columns) {
  console.log(`\n## ${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

async function speed() {
  heading(
    'Throughput of one stereo stem at 48 kHz, in times real time',
    'material',
    'dilation',
    'twopop',
    'Signalsmith',
    'ratio',
  );
  for (const [name, make] of Object.entries(MATERIALS)) {
    for (const dilation of [...DILATIONS, 1]) row(name, dilation, ...Object.values(await throughput(make(), dilation)));
  }
  heading(
    'Blocks of 8 stretched stereo stems, of 2.67 ms each',
    'material',
    'dilation',
    'mean, ms',
    '99.9th percentile, ms',
    'bytes allocated',
  );
  for (const [name, make] of Object.entries(MATERIALS)) {
    for (const dilation of [0.25, 4, 16]) row(name, dilation, ...Object.values(eightStems(make(), dilation)));
  }
  for (const dilation of [0.25, 1, 4]) {
    row(
      'noise and a chord, from 44.1 kHz',
      dilation,
      ...Object.values(eightStems(MATERIALS['noise and a chord'](), dilation, { sampleRate: 44100 })),
    );
  }
  heading('Surveying a stereo file ahead of play', 'material', 'times real time');
  for (const [name, make] of Object.entries(MATERIALS)) row(name, surveySpeed(make()));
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

console.log(`Node ${process.version} on ${cpus()[0].model}.`);
if (ABSENT.length > 0) console.log(`Not installed: ${ABSENT.join(', ')} (the programs rubberband and soundstretch).`);
if (!hasCorpus) console.log('Real recordings are left out: TWOPOP_CORPUS is not set.');
for (const part of [speed, quality]) if (process.argv.length < 3 || process.argv.includes(part.name)) await part();
