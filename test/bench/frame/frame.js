// What a frame and a compilation cost, beside three.js's AnimationMixer on the same keys.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { heading, median, row } from '../table.js';

const USUAL = { kind: 'numbers', tracks: 1000, keys: 100, seconds: 20 };
const KINDS = ['numbers', 'vectors', 'quaternions', 'mixed'];

function measure(name, settings) {
  const script = join(import.meta.dirname, 'measure.js');
  return JSON.parse(execFileSync(process.execPath, [script, name, JSON.stringify(settings)], { encoding: 'utf8' }));
}

export function shots() {
  const shapes = { 'its own objects': { shots: 200, sets: 200 }, 'the same objects': { shots: 200, sets: 1 } };
  const columns = [
    'one shot alone, µs',
    'shot 2, times that',
    'shot 199, times that',
    'alone, bytes',
    'shot 199, bytes',
  ];
  heading('A frame of a sequence of 200 shots', 'each shot has', ...columns);
  for (const [name, shape] of Object.entries(shapes)) {
    const [alone, early, late] = measure('shots', shape);
    row(name, alone.microseconds, early.ratio, late.ratio, alone.bytes, late.bytes);
  }

  heading(
    'The slowest frames of that sequence, in ms',
    'each shot has',
    'a cut',
    'a choice near shot 20',
    'near shot 180',
  );
  for (const [name, shape] of Object.entries(shapes)) row(name, ...Object.values(measure('cutsAndChoices', shape)));
}

export function frame() {
  const columns = ['twopop, µs', 'three, µs', 'ratio', 'twopop, bytes', 'three, bytes'];
  heading('A whole update() of 1,000 tracks of 100 keys', 'keys', 'clock', ...columns);
  const changes = [
    ...[...KINDS, 'materials'].map((kind) => ({ kind })),
    { ease: 'cubic-in-out' },
    { clock: 'polled' },
    { clock: 'mixer' },
  ];
  for (const change of changes) {
    const shape = { ...USUAL, ...change };
    const [three, ours] = measure('againstThree', shape);
    const figures = [ours.microseconds, three.microseconds, ours.ratio, ours.bytes, three.bytes];
    row(shape.ease ? `${shape.kind}, eased in twopop` : shape.kind, shape.clock ?? 'frame time', ...figures);
  }

  heading('Ten times as much, in times the cost', 'keys', 'more', 'twopop', 'three', 'a bare store in each object');
  const more = [{ tracks: 100 }, { tracks: 10_000 }, { keys: 1000, seconds: 200 }, { keys: 1000 }];
  for (const kind of ['numbers', 'vectors']) {
    const shapes = [{}, ...more].map((change) => ({ ...USUAL, kind, ...change }));
    const players = ['twopop', 'three', 'bare'].map((player) => measure('growth', { shapes, player }));
    const ratios = (index) => players.map((results) => results[index].ratio);
    row(kind, 'tracks, from 100', ...ratios(1).map((ratio) => 1 / ratio));
    row(kind, 'tracks, from 1,000', ...ratios(2));
    row(kind, 'keys, in ten times as long', ...ratios(3).slice(0, 2), '');
    row(kind, 'keys, in the same time', ...ratios(4).slice(0, 2), '');
  }

  heading(
    'Compiling 100,000 keys; medians of five processes',
    'keys',
    'first, ms',
    'later, ms',
    'JSON.parse, ms',
    'first, times that',
  );
  for (const kind of KINDS) {
    const runs = Array.from({ length: 5 }, () => measure('compiling', { ...USUAL, kind }));
    const [first, later, parsing] = ['first', 'later', 'parsing'].map((name) => median(runs.map((run) => run[name])));
    row(kind, first, later, parsing, first / parsing);
  }
}
