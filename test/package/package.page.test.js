import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'jsonc-parser';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { designerAt } from '../tools/studio/designer.js';
import { launchChromium } from '../support/browsers/chromium.js';
import { tone, wavBytes } from '../support/render.js';
import { describeCommand } from './command.js';
import { examples, install, pack, project, run } from './install.js';
import { describeReadme } from './readme.js';
import { describeSurface } from './surface.js';

const game = realpathSync(mkdtempSync(join(tmpdir(), 'twopop-game-')));
const installed = join(game, 'node_modules/twopop');
const vite = { root: game, configFile: false, logLevel: 'silent' };
let tarball;

beforeAll(async () => {
  cpSync(join(import.meta.dirname, 'game'), game, { recursive: true });
  tarball = pack(game);
  install(game, tarball, ['three', 'tone', '@types/three', '@react-three/fiber', 'react', '@types/react', 'inkjs']);
  writeFileSync(join(game, 'public/scenes/line.wav'), wavBytes(tone(440, 1.5, 22050)));
  for (const file of ['worklet.js', 'worker.js']) cpSync(join(installed, 'dist', file), join(game, 'public', file));
  await build(vite);
}, 600_000);
afterAll(() => rmSync(game, { recursive: true, force: true }));

async function serve({ headers } = {}) {
  const server = await preview({ ...vite, preview: { host: '127.0.0.1', port: 0, headers } });
  onTestFinished(() => server.close());
  return server.resolvedUrls.local[0];
}

async function visit(url, { autoplay = true, onWarning } = {}) {
  const browser = await launchChromium([
    `--autoplay-policy=${autoplay ? 'no-user-gesture' : 'document-user-activation'}-required`,
  ]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  let workers = 0;
  page.on('worker', () => workers++);
  return new Promise((resolve, reject) => {
    page.on('pageerror', reject);
    page.on('console', (message) => {
      if (message.text() === 'warned') onWarning?.(page);
      if (message.text().startsWith('{')) resolve({ ...JSON.parse(message.text()), workers });
    });
    page.goto(url).catch(reject);
  });
}

describe('in Chromium, the packed package', () => {
  const played = {
    outcome: 'finished',
    drivers: ['audio'],
    warnings: [],
    slowest: 0.1,
    doorY: 3,
    workers: 0,
    peak: expect.closeTo(0.5, 0),
  };
  const strict = { headers: { 'Content-Security-Policy': "script-src 'self'" } };

  test('says to use workletUrl under a strict policy, and plays on', async () => {
    const url = await serve(strict);
    expect(await visit(url)).toMatchObject({
      outcome: 'finished',
      warnings: [{ message: expect.stringContaining('workletUrl') }],
    });
  });

  // One worker measures the file, and another plays it.
  test('streams with no bundler settings, under a strict policy with workerUrl, and without it says to use that', async () => {
    expect(await visit(`${await serve()}?stream`)).toMatchObject({ ...played, workers: 2 });
    const url = `${await serve(strict)}?stream&worklet=/worklet.js`;
    expect(await visit(`${url}&worker=/worker.js`)).toMatchObject({ ...played, workers: 2 });
    expect(await visit(url)).toMatchObject({
      ...played,
      workers: expect.any(Number),
      warnings: [{ code: 'not-streamed', message: expect.stringContaining('workerUrl') }],
    });
  });

  test('finishes when autoplay is blocked, at most audioTimeout late, with one warning that says so', async () => {
    const report = await visit(await serve(), { autoplay: false });
    console.info(`autoplay blocked: ${report.loadingMs.toFixed(0)} ms late`);
    expect(report).toMatchObject({
      outcome: 'finished',
      drivers: ['fallback'],
      peak: 0,
      warnings: [{ code: 'autoplay-blocked' }],
    });
    expect(report.loadingMs).toBeLessThanOrEqual(2000);
  });

  test('has its sound join at the first click', async () => {
    const report = await visit(`${await serve()}?until-heard`, {
      autoplay: false,
      onWarning: (page) => page.mouse.click(5, 5),
    });
    expect(report).toMatchObject({
      outcome: 'finished',
      drivers: ['fallback', 'audio'],
      warnings: [{ code: 'autoplay-blocked' }],
    });
  });
});

describeReadme(game);
describeSurface(game, () => tarball);
describeCommand(game);

test('the installed studio saves from over a game through the Vite plug-in, and from the command', async () => {
  const { studioPlugin } = await import(join(installed, 'dist/vite/index.js'));
  const address = { host: '127.0.0.1', port: 0 };
  const settings = { ...vite, cacheDir: join(game, 'studio-cache'), plugins: [studioPlugin()], server: address };
  const server = await (await createServer(settings)).listen();
  const command = spawn(
    process.execPath,
    [join(installed, manifest.bin.twopop), 'studio', 'public/scenes/edited.json'],
    { cwd: game },
  );
  const printed = once(command.stdout, 'data');
  const browser = await launchChromium();
  onTestFinished(() => Promise.all([browser.close(), server.close(), command.kill()]));
  const file = join(game, 'public/scenes/edited.json');
  const commandUrl = String(await printed).trim();
  cpSync(join(game, 'public/scenes/intro.json'), file);

  for (const [name, url] of Object.entries({
    game: `${server.resolvedUrls.local[0]}studio.html`,
    command: commandUrl,
  })) {
    const designer = await designerAt(await browser.newPage(), url);
    await designer.keys('c');
    await designer.enter(name);
    await designer.save();
    expect(designer.errors).toEqual([]);
    await designer.page.close();
  }
  expect(readFileSync(file, 'utf8')).toMatch(/The test writes[^]*"name": "game"[^]*"name": "command"/);
});

test('a game that only plays cinematics is built with nothing of the studio, the QA tools or the muxer', () => {
  const codeIn = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((file) => file.endsWith('.js'))
      .map((file) => readFileSync(join(folder, file), 'utf8'))
      .join();
  const [offered, built] = [codeIn(join(installed, 'dist')), codeIn(join(game, 'dist/assets'))];
  const marks = [
    'twopop-studio',
    'twopop-overlay',
    'twopop-mix-tap',
    'twopopRemote',
    'WebMOutputFormat',
    'replayTrace',
  ];
  expect(marks.filter((mark) => offered.includes(mark))).toEqual(marks);
  expect(marks.filter((mark) => built.includes(mark))).toEqual([]);
});

test('a game that plays a compiled timeline is built with neither valibot nor the compiler', async () => {
  // Valibot's own error, and a message from each of the compiler's schemas, its times and its track types.
  const marks = ['Invalid ${', 'in square brackets', 'in a circle', 'never fires'];
  async function marksIn(code) {
    const entry = join(game, 'marked.js');
    writeFileSync(entry, code);
    const [{ output }] = await build({ ...vite, build: { write: false, lib: { entry, formats: ['es'] } } });
    return marks.filter((mark) => output.some((chunk) => chunk.code?.includes(mark)));
  }
  const playing = `
    export { Director, timelineFrom } from 'twopop';
    export { createMixer } from 'twopop/audio';
    export { showSubtitles } from 'twopop/subtitles';
    export { bindScene } from 'twopop/three';`;
  expect(await marksIn(`${playing} export { compileTimeline } from 'twopop';`)).toEqual(marks);
  expect(await marksIn(playing)).toEqual([]);
});

test("in plain Node, the manual's test of a cinematic passes", () => {
  const code = examples('js').find((example) => example.includes('twopop/qa'));
  writeFileSync(join(game, 'cinematic.test.js'), code);
  expect(run(process.execPath, ['--test', 'cinematic.test.js'], game)).toMatch(/pass 1\n.*fail 0/);
});

test("the manual's documents compile and fit the JSON Schema, which refuses what the compiler refuses", async () => {
  const { compileTimeline } = await import(join(installed, 'dist/index.js'));
  const fits = new Ajv({ strict: false }).compile(
    JSON.parse(readFileSync(join(installed, 'dist/schema.json'), 'utf8')),
  );
  const documents = examples('jsonc').map((text) => parse(text));
  expect(documents.length).toBeGreaterThan(1);
  // A sample whose first line is a comment with its file's name may be a shot of another sample.
  const named = examples('jsonc').flatMap((text, index) =>
    Array.from(text.matchAll(/^\/\/ (\S+\.jsonc?)\n/g), ([, name]) => [name, documents[index]]),
  );
  const files = JSON.stringify(documents).match(/(?<=")[^"]*\.(ogg|wav)/g);
  const options = {
    documents: Object.fromEntries(named),
    audioLengths: Object.fromEntries(files.map((src) => [src, 2])),
  };
  for (const document of documents) {
    expect([fits(document), fits.errors]).toEqual([true, null]);
    expect(compileTimeline(document, options).warnings).toEqual([]);
  }
  const faults = [
    { version: 2 },
    { fsp: 60 },
    { dilation: [{ at: 0, speed: 9 }] },
    { dilation: [{ from: 0, speed: 1 }] },
    { tracks: [{ type: 'cue', cues: [{ at: 0 }] }] },
  ];
  expect(faults.filter((fault) => fits({ version: 1, ...fault }))).toEqual([]);
});

test("the manual's code compiles against the package's types, and a wrong document or a hand-made object does not", () => {
  const files = examples('ts').map((code, index) => [`example-${index}.ts`, `${code}\nexport {};`]);
  files.push(['given.d.ts', readFileSync(join(import.meta.dirname, 'given.txt'), 'utf8')]);
  files.push([
    'hand-made.ts',
    `import { Director } from 'twopop';
    // @ts-expect-error
    new Director({ name: '', fps: 1, duration: 1, cues: [], lines: [], markers: [], waits: [], warnings: [], runningTime: Number, storyTime: Number, dilationAt: Number });
    // @ts-expect-error
    new Director(timeline, { audio: { audioOffset: 0, getSourcePlayPosition: () => 0 } });
    // @ts-expect-error
    director.restore({ version: 1, storyTime: 2 });
    // @ts-expect-error
    new Director({ ...timeline, duration: 1 });
    // @ts-expect-error
    director.restore({ ...director.save(), outline: { cues: '', lines: '', waits: '' } });`,
  ]);
  files.push([
    'wrong.ts',
    "import { compileTimeline } from 'twopop';\n// @ts-expect-error\ncompileTimeline({ version: 1, dilation: [{ from: 1 }] });\n// @ts-expect-error\ncompileTimeline({ version: 1, tracks: [{ type: 'cue', cue: [] }] });",
  ]);
  for (const [name, code] of files) writeFileSync(join(game, name), code);
  const compiler = join(project, 'node_modules/typescript/bin/tsc');
  const flags = [
    '--noEmit',
    '--strict',
    '--exactOptionalPropertyTypes',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--target',
    'es2022',
  ];
  expect(files.length).toBeGreaterThan(4);
  const { stdout, status } = spawnSync(process.execPath, [compiler, ...flags, ...files.map(([name]) => name)], {
    cwd: game,
    encoding: 'utf8',
  });
  expect([stdout, status]).toEqual(['', 0]);
});
