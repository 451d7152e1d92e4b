import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findWebKit, HOW_TO_GET_WEBKIT } from '../../../.ci/find-webkit.js';
import { startProgram } from '../child-process.js';
import { startScreen } from './screen.js';
import { startSoundServer } from '../sound-server.js';

const SCREEN = { width: 1280, height: 800 };
const COMMAND_LIMIT_MS = 120_000;
const QUIT_LIMIT_MS = 5000;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Sends one command of the WebDriver protocol, and gives its value. */
async function send(url, method, body, limitMs = COMMAND_LIMIT_MS) {
  const response = await fetch(url, {
    method,
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(limitMs),
  });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`WebKitWebDriver: ${value.error}: ${value.message}`);
  return value;
}

/** The few commands that the tests need, under the names that Playwright has for them. */
function pageOf(session) {
  const act = (...actions) => send(`${session}/actions`, 'POST', { actions: [{ type: 'pointer', id: 'm', actions }] });
  return {
    goto: (url) => send(`${session}/url`, 'POST', { url }),
    evaluate: (run, argument = null) =>
      send(`${session}/execute/sync`, 'POST', { script: `return (${run})(arguments[0]);`, args: [argument] }),
    screenshot: async () => Buffer.from(await send(`${session}/screenshot`, 'GET'), 'base64'),
    mouse: {
      click: (x, y) =>
        act({ type: 'pointerMove', x, y }, { type: 'pointerDown', button: 0 }, { type: 'pointerUp', button: 0 }),
    },
  };
}

/**
 * WebKitGTK with a fresh profile, on a screen and a sound server of its own. Playwright drives only its own build of
 * WebKit, so this speaks WebDriver. Without `autoplay`, a context needs a recent gesture to start, as in Safari.
 */
export async function launchWebKit({ autoplay = true } = {}) {
  const driver = findWebKit();
  if (!driver) throw new Error(HOW_TO_GET_WEBKIT);
  const home = mkdtempSync(join(tmpdir(), 'twopop-webkit-'));
  const stops = [() => rmSync(home, { recursive: true, force: true, maxRetries: 5 })];
  const keep = (started) => (stops.push(started.stop), started);
  const close = async () => {
    while (stops.length > 0) await stops.pop()();
  };

  try {
    const screen = keep(await startScreen(SCREEN));
    const sound = keep(await startSoundServer());
    const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, NO_AT_BRIDGE: '1' };
    const port = await freePort();
    const address = `http://127.0.0.1:${port}`;
    const isReady = () => send(`${address}/status`, 'GET').catch(() => false);
    keep(await startProgram(driver, [`--port=${port}`], { env: { ...env, ...screen.env, ...sound.env }, isReady }));

    const args = ['--automation', `--autoplay-policy=${autoplay ? 'allow' : 'deny'}`];
    const capabilities = { alwaysMatch: { 'webkitgtk:browserOptions': { args } } };
    const { sessionId } = await send(`${address}/session`, 'POST', { capabilities });
    const session = `${address}/session/${sessionId}`;
    // A browser that has crashed does not answer. It ends with its screen.
    stops.push(() => send(session, 'DELETE', undefined, QUIT_LIMIT_MS).catch(() => undefined));
    return { page: pageOf(session), soundEnv: sound.env, close };
  } catch (error) {
    await close();
    throw error;
  }
}
