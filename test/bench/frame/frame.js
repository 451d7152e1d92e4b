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

export function frame() {
  const columns = ['twopop, µs', 'three, µs', 'ratio', 'twopop, bytes', 'three, bytes'];
  heading('A whole update() of 1,000 tracks of 100 keys', 'keys', 'clock', ...columns);
  const changes = [
    ...KINDS.map((kind) => ({ kind })),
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

  heading('Times the cost of that, for ten times as much', 'keys', 'more', 'twopop', 'three');
  const growths = {
    tracks: { tracks: 10_000 },
    'keys, in ten times as long': { keys: 1000, seconds: 200 },
    'keys, in the same time': { keys: 1000 },
  };
  for (const kind of ['numbers', 'vectors']) {
    const shapes = [{}, ...Object.values(growths)].map((change) => ({ ...USUAL, kind, ...change }));
    const [ours, three] = ['twopop', 'three'].map((player) => measure('growth', { shapes, player }).slice(1));
    Object.keys(growths).forEach((name, index) => row(kind, name, ours[index].ratio, three[index].ratio));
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
