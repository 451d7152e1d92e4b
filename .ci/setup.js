// Makes a fresh clone ready to run: the dependencies; with --browser, Chromium; with --firefox, Firefox and the
// programs that the tests use beside it; and with --webkit, WebKitGTK and what it needs to play sound.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { findChromium, HOW_TO_GET_CHROMIUM } from './find-chromium.js';
import { findFirefox, HOW_TO_GET_FIREFOX } from './find-firefox.js';
import { findCommand } from './find-program.js';
import { findWebKit, HOW_TO_GET_WEBKIT, WEBKIT_PACKAGES } from './find-webkit.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const STAMP = 'node_modules/.installed-lock';
const canUseApt = process.getuid?.() === 0 && findCommand('apt-get');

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
  if (canUseApt) attempts.unshift('apt-get update -qq && apt-get install -y -qq chromium');
  while (!(await findChromium())) {
    if (attempts.length === 0) throw new Error(HOW_TO_GET_CHROMIUM);
    run(attempts.shift());
  }
}

function installPackages(names) {
  if (names.length > 0 && canUseApt)
    run(`apt-get update -qq && apt-get install -y -qq --no-install-recommends ${names.join(' ')}`);
}

/** PulseAudio gives Firefox a sound device, and ffmpeg reads and makes the tests' recordings. */
function installFirefox() {
  const missing = ['pulseaudio', 'ffmpeg'].filter((name) => !findCommand(name));
  if (!findFirefox()) missing.push('firefox-esr');
  installPackages(missing);
  if (!findFirefox()) throw new Error(HOW_TO_GET_FIREFOX);
  if (!findCommand('ffmpeg')) throw new Error('No ffmpeg was found. Install it with your package manager.');
}

/** GStreamer's plug-ins are no commands, so dpkg is asked for each package. */
function installWebKit() {
  const statusOf = (name) =>
    spawnSync('dpkg-query', ['-W', '-f=${db:Status-Status}', name], { encoding: 'utf8' }).stdout;
  installPackages(WEBKIT_PACKAGES.filter((name) => statusOf(name) !== 'installed'));
  if (!findWebKit()) throw new Error(HOW_TO_GET_WEBKIT);
}

try {
  installDependencies();
  if (process.argv.includes('--browser')) await installBrowser();
  if (process.argv.includes('--firefox')) installFirefox();
  if (process.argv.includes('--webkit')) installWebKit();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
