// Records a row of the screen and the sound server's output, both on the wall clock. The page has no part in it.
import { execFileSync } from 'node:child_process';
import { startProgram } from '../../support/child-process.js';
import { SINK } from '../../support/sound-server.js';
import { RECORDED_ROW, WIDTH } from './page/lamps.js';

const RATE = 48000;
const GRABS_A_SECOND = 250;
/** 10 ms. */
const FRAGMENT_BYTES = 960;

const words = (text) => text.trim().split(/\s+/);
const run = (command, args) => execFileSync(command, ['-v', 'error', ...args], { maxBuffer: 2 ** 28 });

/** Each packet of the video ('v') or the audio ('a'): its time in seconds, and its bytes. */
function packets(file, stream) {
  const bytes = run('ffmpeg', ['-i', file, ...words(`-map 0:${stream} -c copy -f data -`)]);
  const list = run('ffprobe', [
    ...words(`-select_streams ${stream} -show_entries packet=pts_time,size -of json`),
    file,
  ]);
  let end = 0;
  return JSON.parse(list).packets.map(({ pts_time, size }) => ({
    time: Number(pts_time),
    bytes: bytes.subarray(end, (end += Number(size))),
  }));
}

const toSamples = (bytes) =>
  Float32Array.from({ length: bytes.length / 2 }, (_, i) => bytes.readInt16LE(2 * i) / 32768);

/** `read()`, after `stop()`, gives `grabs`, each a row of grey pixels, and `sound`, in fragments. All have a `time`. */
export async function startRecorder(env, file) {
  const args = words(`
    -nostdin -nostats -y -copyts
    -thread_queue_size 4096 -probesize 32 -f x11grab -draw_mouse 0
    -framerate ${GRABS_A_SECOND} -video_size ${WIDTH}x2 -i ${env.DISPLAY}+0,${RECORDED_ROW}
    -thread_queue_size 4096 -probesize 32 -f pulse -wallclock 1
    -sample_rate ${RATE} -channels 1 -fragment_size ${FRAGMENT_BYTES} -i ${SINK}.monitor
    -fps_mode passthrough -enc_time_base:v 1:1000000 -c:v rawvideo -pix_fmt gray -c:a pcm_s16le`);
  const { stop } = await startProgram('ffmpeg', [...args, file], {
    env: { ...process.env, ...env },
    isReady: (output) => output.includes('Output #0'),
  });
  const read = () => ({
    grabs: packets(file, 'v').map(({ time, bytes }) => ({ time, pixels: bytes.subarray(0, WIDTH) })),
    sound: packets(file, 'a').map(({ time, bytes }) => ({ time, rate: RATE, samples: toSamples(bytes) })),
  });
  return { stop, read };
}
