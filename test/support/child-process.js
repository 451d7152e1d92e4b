import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const START_LIMIT_MS = 30_000;

/**
 * Starts a program that runs until `stop()`, or until this process exits. It resolves once `isReady`, which is given
 * all that the program has printed, is true. If the program ends first, the error has that text.
 */
export async function startProgram(command, args, { env = process.env, isReady }) {
  const child = spawn(command, args.map(String), { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const kill = () => child.kill();
  let output = '';
  let hasEnded = false;
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  child.on('error', (error) => (output += error.message));
  process.on('exit', kill);
  const ended = new Promise((resolve) => child.on('close', resolve)).then(() => {
    hasEnded = true;
    process.off('exit', kill);
  });
  // A program's own children may outlive it and keep its pipes open, and 'close' waits for the pipes.
  const stop = () => (kill(), child.stdout.destroy(), child.stderr.destroy(), ended);

  for (const limit = Date.now() + START_LIMIT_MS; !(await isReady(output)); await sleep(20)) {
    if (!hasEnded && Date.now() < limit) continue;
    await stop();
    throw new Error(`${command} did not start:\n${output}`);
  }
  return { output: () => output, stop };
}
