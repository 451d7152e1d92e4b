/**
 * Remakes every file in demos/public/audio: `node demos/sound/make-audio.js`. It needs flite, espeak-ng, sox and
 * ffmpeg. Files are only normalised here. The mix is in the document, which retimes itself to their lengths.
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { crack, ding, dusk, ring, windUp } from './effects.js';
import { curtain, swing, tiptoe } from './music.js';
import { fromDb, RATE } from './synth.js';
import { RECORDINGS, speak } from './voices.js';

/** Leaves room for the overshoot of the codec. */
const PEAK_DB = -3;

function normalise(channels) {
  const peak = Math.max(...channels.map((channel) => channel.reduce((max, x) => Math.max(max, Math.abs(x)), 0)));
  const gain = fromDb(PEAK_DB) / peak;
  return channels.map((channel) => channel.map((x) => x * gain));
}

function save(name, channels) {
  const count = channels.length;
  const length = channels[0].length;
  const interleaved = Float32Array.from(
    { length: length * count },
    (_, i) => channels[i % count][Math.floor(i / count)],
  );
  const file = fileURLToPath(new URL(`../public/audio/${name}.ogg`, import.meta.url));
  mkdirSync(dirname(file), { recursive: true });
  const options = `-v error -y -f f32le -ar ${RATE} -ac ${count} -i - -c:a libvorbis -q:a 3 -bitexact`;
  execFileSync('ffmpeg', [...options.split(' '), file], { input: interleaved });
  console.log(`${`${name}.ogg`.padEnd(16)}${(length / RATE).toFixed(2)} s`);
}

for (const [name, recording] of Object.entries(RECORDINGS)) save(name, speak(recording));
for (const [name, make] of Object.entries({ tiptoe, swing, curtain, dusk, 'wind-up': windUp, crack, ring, ding })) {
  save(name, normalise(make()));
}
