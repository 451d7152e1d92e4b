// Makes a fresh clone ready to run: the dependencies and, with --browser, a browser for the tests.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { findChromium, findCommand, HOW_TO_GET_CHROMIUM } from './find-chromium.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const STAMP = 'node_modules/.installed-lock';

function run(command) {
  console.log(`> ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, { shell: true, stdio: 'inherit', env }).status === 0;
}

function installDependencies() {
  const lock = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === lock) return;
  if (!run('npm ci --include=dev --ignore-scripts')) throw new Error('The dependencies did not install; see above.');
  writeFileSync(STAMP, lock);
}

/** As root, as in a container, the system's package also brings the libraries that a downloaded browser would lack. */
async function installBrowser() {
  const attempts = ['npx playwright install --no-shell chromium'];
  if (process.getuid?.() === 0 && findCommand('apt-get'))
    attempts.unshift('apt-get update -qq && apt-get install -y -qq chromium');
  while (!(await findChromium())) {
    if (attempts.length === 0) throw new Error(HOW_TO_GET_CHROMIUM);
    run(attempts.shift());
  }
}

try {
  installDependencies();
  if (process.argv.includes('--browser')) await installBrowser();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
