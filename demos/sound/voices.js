/** The dialogue, spoken by flite and turned into two robots. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RATE, signal, TAU } from './synth.js';

/** `cents` moves pitch and formants together, which changes the speaker's size. `buzz` is a ring modulator's share. */
const PIP = { voice: 'slt', cents: 330, stretch: 1.2, pitchRange: 34, buzzHertz: 90, buzz: 0.12 };
const OTTO = { voice: 'rms', cents: -230, stretch: 0.95, pitchRange: 12, buzzHertz: 38, buzz: 0.28 };

/** By the id of the line in the document. */
export const LINES = {
  slate: { ...PIP, text: 'Sink test, take nine. One tiny tap on the bell, Otto.' },
  define: { ...OTTO, text: 'Define, tiny.' },
  imagine: { ...PIP, text: 'Imagine a butterfly.' },
  hate: { ...OTTO, text: 'I hate butterflies.', stretch: 1.05 },
  wait: { ...PIP, text: 'Otto? Wait!' },
  no: { ...PIP, text: 'No!', stretch: 3, cents: 520 },
  only: { ...PIP, text: 'That was our only bell.', stretch: 1.3 },
  late: { ...OTTO, text: 'And the sound, was late.' },
};

/** One mono line, with no silence at either end. */
export function speak({ voice, text, cents, stretch, pitchRange, buzzHertz, buzz }) {
  const folder = mkdtempSync(join(tmpdir(), 'twopop-voice-'));
  try {
    const file = join(folder, 'line.wav');
    const settings = ['--setf', `duration_stretch=${stretch}`, '--setf', `int_f0_target_stddev=${pitchRange}`];
    execFileSync('flite', ['-voice', voice, ...settings, '-t', text, '-o', file]);
    const trim = 'silence 1 0.005 0.3% reverse';
    const tone = 'highpass 70 equalizer 2800 1q 5 compand 0.003,0.08 6:-70,-70,-35,-27,0,-14';
    const effects = `gain -8 speed ${cents}c rate ${RATE} ${trim} ${trim} ${tone} fade 0.005`.split(' ');
    const bytes = execFileSync('sox', ['-R', file, '-t', 'f32', '-', ...effects], { maxBuffer: 2 ** 26 });
    const dry = new Float32Array(Uint8Array.from(bytes).buffer);
    const carrier = (time) => 1 - buzz + buzz * Math.sin(TAU * buzzHertz * time);
    return [signal(dry.length / RATE, (time) => dry[Math.round(time * RATE)] * carrier(time))];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
