// Runs every test that `npm test` leaves out. Most of them listen to an audio device and leave the processors idle, so
// the tests that only compute run beside them at the lowest priority.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { findFirefox } from './find-firefox.js';
import { findWebKit } from './find-webkit.js';

const ENGINES = 'test/adapters/engines/';

/** Runs Vitest on some of its projects. A failure sets this process's exit code, and the other runs continue. */
async function vitest(projects, args = [], priority) {
  if (projects.length === 0) return;
  const command = [
    'node_modules/vitest/vitest.mjs',
    'run',
    ...projects.flatMap((name) => ['--project', name]),
    ...args,
  ];
  const child = spawn(process.execPath, command, { stdio: 'inherit' });
  if (priority !== undefined) setPriority(child.pid, priority);
  const [code] = await once(child, 'exit');
  if (code !== 0) process.exitCode = 1;
}

async function compute() {
  const patient = ['--testTimeout', '300000'];
  await vitest(['long-node', 'oldest-node'], patient, constants.priority.PRIORITY_LOW);
}

async function listen() {
  const otherBrowsers = [findFirefox() && 'firefox', findWebKit() && 'webkit'].filter(Boolean);
  await Promise.all([vitest(otherBrowsers), vitest(['pages'], [ENGINES]).then(() => vitest(['oldest-browser']))]);
  await vitest(['long-browser']);
}

// These record the sound server's output, in which another test could cause a dropout.
await vitest(['audible']);
await Promise.all([compute(), listen()]);
await vitest(['pages'], ['--exclude', `${ENGINES}**`]);
