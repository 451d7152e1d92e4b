/** Browsers whose sound is recorded from outside the page, at a sound server of their own. */
import { spawn } from 'node:child_process';
import { chromium } from 'playwright';
import { onTestFinished } from 'vitest';
import { findCommand } from '../../.ci/find-program.js';
import { findWebKit } from '../../.ci/find-webkit.js';
import { launchOptions } from '../support/browsers/chromium.js';
import { SINK, startSoundServer } from '../support/sound-server.js';
import { launchWebKit } from '../support/browsers/webkit.js';

/** Enough for speech to be recognised, and quick to search. */
export const RECORDING_RATE = 4000;
/** Software WebGL takes the whole machine for a large picture. */
const WINDOW = { width: 520, height: 600 };

async function launchAudibleChromium() {
  const sound = await startSoundServer();
  onTestFinished(sound.stop);
  const options = await launchOptions(['--autoplay-policy=document-user-activation-required']);
  const env = { ...process.env, ...sound.env };
  const browser = await chromium.launch({ ...options, env, ignoreDefaultArgs: ['--mute-audio'] });
  return { page: await browser.newPage({ viewport: WINDOW }), soundEnv: sound.env, close: () => browser.close() };
}

/** Both need a gesture before they play. */
export const BROWSERS = {
  Chromium: { isInstalled: ['pulseaudio', 'parec'].every(findCommand), launch: launchAudibleChromium },
  WebKitGTK: { isInstalled: Boolean(findWebKit()), launch: () => launchWebKit({ autoplay: false }) },
};

/** Opens a page for the length of a test. `recording()` gives all that the browser has played so far, in mono. */
export async function openAudibly(browser, url) {
  const { page, soundEnv, close } = await BROWSERS[browser].launch();
  onTestFinished(close);
  const format = ['--format=float32le', '--channels=1', `--rate=${RECORDING_RATE}`, '--latency-msec=20'];
  const recorder = spawn('parec', [`--device=${SINK}.monitor`, ...format], {
    env: { ...process.env, ...soundEnv },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => recorder.kill());
  const chunks = [];
  recorder.stdout.on('data', (chunk) => chunks.push(chunk));
  await page.goto(url);
  const recording = () => {
    const bytes = new Uint8Array(Buffer.concat(chunks));
    return new Float32Array(bytes.buffer, 0, bytes.length >> 2);
  };
  return { page, recording };
}
