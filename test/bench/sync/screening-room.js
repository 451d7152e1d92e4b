// A private screen, a private sound server and the built page, for a browser to play in.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';
import { startScreen } from '../../support/browsers/screen.js';
import { startSoundServer } from '../../support/sound-server.js';

export const SCREEN = { width: 700, height: 520 };

/** `twopop` resolves through the package's own exports, so the page is bundled from dist/, as a game would be. */
async function servePage(outDir) {
  const root = fileURLToPath(new URL('page', import.meta.url));
  const config = { configFile: false, logLevel: 'error', root, build: { outDir, target: 'es2022' } };
  await build(config);
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  return { url: server.resolvedUrls.local[0], stop: () => server.close() };
}

/** Calls `use` with the room, and takes the room down afterwards. Files in its `folder` are served under its `url`. */
export async function withScreeningRoom(use) {
  const folder = mkdtempSync(join(tmpdir(), 'twopop-sync-'));
  const started = [];
  try {
    for (const start of [() => startScreen(SCREEN), startSoundServer, () => servePage(folder)])
      started.push(await start());
    const [screen, sound, { url }] = started;
    await use({ env: { ...screen.env, ...sound.env }, url, folder });
  } finally {
    for (const { stop } of started.reverse()) await stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
