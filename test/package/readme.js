import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build, createServer, preview } from 'vite';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { launchChromium } from '../support/browsers/chromium.js';
import { tone, wavBytes } from '../support/render.js';
import { examples } from './install.js';

const HZ = 440;
const PAGE = '<!doctype html><link rel="icon" href="data:,">';
const SCRIPT = '<script type="module" src="./main.js"></script>';

/** Runs in the page before the example, which knows nothing of it: it hears the speakers, and sees the scene. */
function witness() {
  const seen = (globalThis.seen = { frames: [], logs: [] });
  let analyser, scene;
  globalThis.__THREE_DEVTOOLS__ = { dispatchEvent: ({ detail }) => detail.isScene && (scene = detail) };
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (target, ...rest) {
    if (target instanceof AudioDestinationNode)
      connect.call(this, (analyser ??= new AnalyserNode(this.context, { fftSize: 4096, smoothingTimeConstant: 0 })));
    return connect.call(this, target, ...rest);
  };
  console.log = console.warn = (text) => seen.logs.push(text);
  requestAnimationFrame(function look(ms) {
    requestAnimationFrame(look);
    const box = scene?.getObjectByName('Box');
    if (!box || !analyser) return;
    const levels = new Float32Array(analyser.frequencyBinCount);
    analyser.getFloatFrequencyData(levels);
    const loudest = Math.max(...levels);
    const hz = loudest > -40 ? (levels.indexOf(loudest) * analyser.context.sampleRate) / analyser.fftSize : 0;
    seen.frames.push({ ms, hz, x: box.position.x, turn: box.rotation.y });
  });
}

async function expectToPlay(url) {
  const browser = await launchChromium(['--autoplay-policy=document-user-activation-required']);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('response', (response) => response.status() >= 400 && errors.push(response.url()));
  await page.addInitScript(witness);
  await page.goto(url);
  const seen = () => page.evaluate('seen');
  const patiently = { timeout: 60_000, interval: 200 };
  await expect.poll(async () => errors[0] ?? (await seen()).frames.at(-1)?.turn > 0.3, patiently).toBe(true);
  await page.mouse.click(5, 5);
  await expect.poll(async () => (await seen()).logs, patiently).toContain('finished');

  const { frames: all, logs } = await seen();
  const frames = all.slice(all.findIndex(({ x }) => x < 0));
  expect([errors, logs, frames.at(-1).x]).toEqual([[], ['landed', 'finished'], 2]);
  // The box goes from -2 to 2 in the two story seconds, and slow motion is the middle of its way.
  const slow = frames.filter(({ x }) => Math.abs(x) < 0.35);
  const [first, last] = [slow[0], slow.at(-1)];
  const seconds = (last.ms - first.ms) / 1000;
  expect(seconds).toBeGreaterThan(0.5);
  expect((last.x - first.x) / 2 / seconds).toBeCloseTo(0.25, 1);
  expect(last.turn - first.turn).toBeCloseTo((last.x - first.x) / 2, 6);
  // Unstretched, the recording would be over by the end of the slow motion.
  const inTune = (heard) => heard.filter(({ hz }) => Math.abs(hz - HZ) < 12).length / heard.length;
  expect(inTune(slow)).toBeGreaterThan(0.9);
  expect(inTune(frames.filter(({ x }) => x > 0.5 && x < 1.5))).toBeGreaterThan(0.9);
}

/** The README's example, as it is written, in each way that a page may come by the package in the folder `game`. */
export function describeReadme(game) {
  const address = { host: '127.0.0.1', port: 0 };
  const [code] = examples('ts', 'README.md');
  const assets = join(game, 'readme-assets');

  beforeAll(() => {
    mkdirSync(assets);
    writeFileSync(join(assets, 'intro.json'), examples('jsonc', 'README.md')[0]);
    writeFileSync(join(assets, 'line.wav'), wavBytes(tone(HZ, 2)));
  });

  function siteOf(name, script, page = PAGE + SCRIPT) {
    const root = join(game, name);
    mkdirSync(root);
    writeFileSync(join(root, 'index.html'), page);
    writeFileSync(join(root, 'main.js'), script);
    return { root, publicDir: assets, cacheDir: join(root, 'cache'), configFile: false, logLevel: 'silent' };
  }

  function urlOf(server) {
    onTestFinished(() => server.close());
    return server.resolvedUrls.local[0];
  }

  /** A plain server of files. */
  async function serve(folder, headers) {
    const settings = { configFile: false, appType: 'mpa', logLevel: 'silent', build: { outDir: folder } };
    return urlOf(await preview({ ...settings, root: game, preview: { ...address, headers } }));
  }

  async function buildWithVite(name, script) {
    const site = siteOf(name, script);
    await build(site);
    return join(site.root, 'dist');
  }

  async function buildWithWebpack(name, script) {
    const { root } = siteOf(name, script);
    const path = join(root, 'dist');
    // Minifying takes most of a minute, and is tried with Vite.
    const settings = { mode: 'production', optimization: { minimize: false }, performance: false };
    const stats = await promisify(webpack)({ ...settings, context: root, entry: './main.js', output: { path } });
    const { errors, warnings } = stats.toJson('errors-warnings');
    expect([...errors, ...warnings].map(({ message }) => message)).toEqual([]);
    cpSync(assets, path, { recursive: true });
    writeFileSync(join(path, 'index.html'), `${PAGE}<script defer src="./main.js"></script>`);
    return path;
  }

  describe("the README's example plays with sound and slow motion", () => {
    test("in Vite's development server", async () => {
      const server = await createServer({ ...siteOf('vite-dev', code), server: address });
      await expectToPlay(urlOf(await server.listen()));
    });

    test('built by Vite', async () => expectToPlay(await serve(await buildWithVite('vite', code))));

    test('built by webpack', async () => expectToPlay(await serve(await buildWithWebpack('webpack', code))));

    test("in a plain page, with the manual's import map", async () => {
      const { root } = siteOf('plain', code, PAGE + examples('html', 'docs/install.md')[0]);
      cpSync(assets, root, { recursive: true });
      for (const folder of ['twopop/dist/standalone', 'three/build'])
        cpSync(join(game, 'node_modules', folder), join(root, 'node_modules', folder), { recursive: true });
      await expectToPlay(await serve(root));
    });

    test.for([
      ['Vite', buildWithVite],
      ['webpack', buildWithWebpack],
    ])("under script-src 'self', with the manual's setting, built by %s", async ([name, bundle]) => {
      const [setting] = /createMixer\(\{[^]*?\}\)/.exec(examples('ts', 'docs/install.md')[0]);
      const folder = await bundle(`strict-${name}`, code.replace('createMixer()', setting));
      await expectToPlay(await serve(folder, { 'Content-Security-Policy': "script-src 'self'" }));
    });
  });
}
