/** The built `twopop ab` on the test card, judged by ffmpeg; and what a trace costs. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileTimeline, Director, polledClock } from 'twopop';
import { recordTrace } from 'twopop/qa';
import { offsets } from '../tools/qa/flash-and-beep.js';
import { beepsIn, flashesIn } from '../support/decoded-video.js';
import { heading, row } from './table.js';

const COMMAND = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const CARD = { version: 1, duration: 27, dilation: [{ from: 10.9, to: 11.3, dilation: 10 }] };
const range = (values) => `${Math.min(...values).toFixed(1)} to ${Math.max(...values).toFixed(1)}`;

function flashesAgainstBeeps(folder) {
  heading(
    'Flash minus beep, plus the drift that the report states, in ms',
    'stalls',
    'arm',
    'largest drift',
    'held frames',
    'flashes',
    'in a stall',
    'own video',
    'ab.webm',
  );
  writeFileSync(join(folder, 'card.json'), JSON.stringify(CARD));
  for (const flag of ['--seed=1', '--seed=2', '--seed=3', '--no-stalls']) {
    execFileSync(process.execPath, [COMMAND, 'ab', 'card.json', '-o', '.', '-q', flag], { cwd: folder });
    const report = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
    for (const [arm, half] of [
      ['sync', 'left'],
      ['bypass', 'right'],
    ]) {
      const { cues, maxDriftMs, heldFrames } = report[arm];
      const errors = (name, part) => {
        const beeps = beepsIn(join(folder, name));
        const due = cues.flatMap(({ inStall, driftMs }, index) => (inStall ? [] : beeps[index] - driftMs / 1000));
        return range(offsets(flashesIn(join(folder, name), part), due).map(({ ms }) => ms));
      };
      const stalled = cues.filter(({ inStall }) => inStall).length;
      row(
        flag,
        arm,
        maxDriftMs,
        heldFrames.count,
        cues.length,
        stalled,
        errors(`${arm}.webm`),
        errors('ab.webm', half),
      );
    }
  }
}

/** An hour at 60 frames a second. */
function traceCost() {
  heading('An hour of frames', 'with', 'µs an update', 'heap kept, MB', 'file, MB');
  for (const isTraced of [false, true]) {
    let nowMs = 0;
    const director = new Director(compileTimeline({ version: 1, duration: 4000 }), {
      audio: polledClock({ positionMs: () => nowMs }),
    });
    const heap = () => (globalThis.gc(), process.memoryUsage().heapUsed / 1e6);
    const before = heap();
    const recorder = isTraced && recordTrace(director);
    director.play();
    const startMs = performance.now();
    for (; nowMs < 3_600_000; nowMs += 1000 / 60) director.update(nowMs);
    const each = (performance.now() - startMs) / 216;
    row(
      isTraced ? 'a trace' : 'none',
      each,
      heap() - before,
      recorder ? JSON.stringify(recorder.save()).length / 1e6 : 0,
    );
  }
}

export function qa() {
  const folder = mkdtempSync(join(tmpdir(), 'twopop-bench-'));
  try {
    traceCost();
    flashesAgainstBeeps(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
