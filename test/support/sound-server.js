import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startProgram } from './child-process.js';

export const SINK = 'speakers';

/**
 * A private PulseAudio whose one device, `SINK`, plays to nowhere in real time. A program that is given `env` uses it.
 * Its socket and its state are in a folder of its own, so the desktop's sound is left alone.
 */
export async function startSoundServer() {
  const folder = mkdtempSync(join(tmpdir(), 'twopop-pulse-'));
  const socket = join(folder, 'socket');
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const modules = [
    `module-null-sink sink_name=${SINK} rate=48000 channels=2 norewinds=1`,
    `module-native-protocol-unix socket=${socket} auth-anonymous=1`,
  ];
  const options = ['-n', '--daemonize=no', '--exit-idle-time=-1', '--use-pid-file=no'];
  try {
    const server = await startProgram('pulseaudio', [...options, ...modules.flatMap((module) => ['-L', module])], {
      env: { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder },
      isReady: () => existsSync(socket),
    });
    return { env: { PULSE_SERVER: `unix:${socket}` }, stop: () => server.stop().then(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}
