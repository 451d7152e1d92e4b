// A second output device, with the latency of a wireless headset. The sound server writes into a pipe, and reports how
// full it is as latency; this process is the loudspeaker, and empties the pipe in real time.
import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { SINK } from '../../support/sound-server.js';

const NAME = 'headset';
const RATE = 48000;
/** Two floats. A pipe of 64 kB then holds 170 ms. */
const FRAME_BYTES = 8;
const TICK_MS = 2;

const wallClock = () => (performance.timeOrigin + performance.now()) / 1000;

/** `select()` moves whatever is playing to it, as a desktop does. `sound` is what it has played, like a recorder's. */
export function plugInSlowDevice({ env, folder }) {
  const pactl = (...args) => execFileSync('pactl', args, { env: { ...process.env, ...env }, encoding: 'utf8' }).trim();
  const file = join(folder, NAME);
  const format = ['format=float32le', `rate=${RATE}`, 'channels=2'];
  const module = pactl('load-module', 'module-pipe-sink', `sink_name=${NAME}`, `file=${file}`, ...format);
  pactl('set-default-sink', SINK);
  const pipe = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  const sound = [];
  const start = wallClock();
  let played = 0;

  function playWhatIsDue() {
    const due = Math.floor((wallClock() - start) * RATE) - played;
    const frames = new Float32Array(2 * due);
    try {
      readSync(pipe, frames, 0, due * FRAME_BYTES);
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error; // an empty pipe is an underrun, and plays as silence
    }
    sound.push({ time: start + played / RATE, rate: RATE, samples: frames.filter((_, i) => i % 2 === 0) });
    played += due;
  }
  const timer = setInterval(playWhatIsDue, TICK_MS);

  return {
    sound,
    select: () => pactl('set-default-sink', NAME),
    unplug() {
      clearInterval(timer);
      pactl('set-default-sink', SINK);
      pactl('unload-module', module);
      closeSync(pipe);
    },
  };
}
