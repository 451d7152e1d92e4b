import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findCommand } from '../../.ci/find-program.js';
import { renderAudio } from '../../dist/audio/index.js';
import { compileTimeline } from '../../dist/index.js';
import { RATE } from '../support/signals.js';
import { readWav, writeWav } from './wav.js';
import { BLOCK, signalsmithPlayer } from './worklet-host.js';

async function twopop(channels, dilation) {
  const tracks = [{ type: 'audio', clips: [{ src: 'file', at: 0 }] }];
  const timeline = compileTimeline({
    version: 1,
    duration: channels[0].length / RATE,
    dilation: [{ at: 0, dilation }],
    tracks,
  });
  return (await renderAudio(timeline, { load: () => ({ sampleRate: RATE, channels }) })).channels;
}

async function signalsmith(channels, dilation) {
  const { outputs, next } = await signalsmithPlayer(channels, dilation);
  const blocks = Math.ceil((channels[0].length * dilation) / BLOCK);
  const result = channels.map(() => new Float32Array(blocks * BLOCK));
  for (let block = 0; block < blocks; block++) {
    next();
    result.forEach((samples, channel) => samples.set(outputs[0][channel], block * BLOCK));
  }
  return result;
}

/** A stretcher that is a program, or undefined where it is not installed. */
function program(name, bits, argumentsFor) {
  if (!findCommand(name)) return undefined;
  return (channels, dilation) => {
    const folder = mkdtempSync(join(tmpdir(), 'twopop-bench-'));
    try {
      writeWav(join(folder, 'in.wav'), { rate: RATE, channels }, bits);
      execFileSync(name, argumentsFor(dilation), { cwd: folder, stdio: 'ignore' });
      return readWav(join(folder, 'out.wav')).channels;
    } finally {
      rmSync(folder, { recursive: true });
    }
  };
}

const all = {
  twopop,
  Signalsmith: signalsmith,
  'Rubber Band R3': program('rubberband', 32, (dilation) => [
    '-3',
    '--ignore-clipping',
    `-t${dilation}`,
    'in.wav',
    'out.wav',
  ]),
  SoundTouch: program('soundstretch', 16, (dilation) => ['in.wav', 'out.wav', `-tempo=${100 / dilation - 100}`]),
};

/** Each takes channels and a dilation, and gives the stretched channels. twopop is given no hint and no marks. */
export const STRETCHERS = Object.fromEntries(Object.entries(all).filter(([, stretch]) => stretch));
export const ABSENT = Object.keys(all).filter((name) => !all[name]);
