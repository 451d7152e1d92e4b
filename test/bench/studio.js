/** The built `twopop studio` in Chromium, on 200 tracks, 20,000 keys and 10 minutes of audio. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { applyEdits, modify, parse } from 'jsonc-parser';
import { compileTimeline } from 'twopop';
import { writeWav } from 'twopop/formats';
import { designerAt } from '../tools/studio/designer.js';
import { launchChromium } from '../support/browsers/chromium.js';
import { heading, row } from './table.js';

const COMMAND = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const SECONDS = 600;
const SCRIPT_EVENTS = ['FunctionCall', 'RunMicrotasks', 'EventDispatch', 'FireAnimationFrame', 'TimerFire'];
const count = (length, make) => Array.from({ length }, (_, index) => make(index));
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** Writes a document whose sound is `files` stereo files end to end, and gives its text. */
function writeScene(folder, files) {
  const length = SECONDS / files;
  const samples = Float32Array.from(
    { length: length * 48000 },
    (_, index) => (Math.random() - 0.5) * Math.exp(-(index % 24000) / 5000),
  );
  const wav = writeWav({ sampleRate: 48000, channels: [samples, samples] }, { depth: 16 });
  const clips = count(
    files,
    (index) => (writeFileSync(join(folder, `${index}.wav`), wav), { src: `${index}.wav`, at: index * length }),
  );
  const nodes = count(199, (index) => ({ name: `Thing${index}` }));
  const model = { asset: { version: '2.0' }, nodes, scenes: [{ nodes: nodes.map((_, index) => index) }], scene: 0 };
  writeFileSync(join(folder, 'set.gltf'), JSON.stringify(model));
  const keyed = nodes.map(({ name }, track) => {
    const keys = count(
      track < 100 ? 101 : 100,
      (key) =>
        `{ "at": ${(key * 5.9 + track / 40).toFixed(3)}, "value": [${count(3, () => Math.random().toFixed(3)).join(', ')}] }`,
    );
    return `{ "type": "property", "target": "${name}.position", "keys": [\n      ${keys.join(',\n      ')}\n    ] }`;
  });
  const tracks = [JSON.stringify({ type: 'audio', name: 'sound', clips }), ...keyed].join(',\n    ');
  const head = `"version": 1, "fps": 60, "duration": ${SECONDS}, "scene": "set.gltf", "dilation": [{ "from": 2, "to": 60, "speed": 0.5 }]`;
  const text = `// A comment.\n{\n  ${head},\n  "tracks": [\n    ${tracks}\n  ]\n}\n`;
  writeFileSync(join(folder, 'a.json'), text);
  return text;
}

/**
 * The milliseconds that the page's main thread spends in script in each frame in which `move` has sent an event: by the
 * clock, and of those, how many it had a processor for.
 */
async function scriptPerFrame(browser, page, move) {
  await browser.startTracing(page, { categories: ['devtools.timeline', 'v8.execute'] });
  const nextFrame = () =>
    page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => resolve(console.timeStamp('frame')))));
  for (let step = 0; step < 240; step++) await move(step).then(nextFrame);
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  const marks = traceEvents.filter(({ name, args }) => name === 'TimeStamp' && args.data.message === 'frame');
  const { pid, tid } = marks[0];
  const spans = traceEvents.filter(
    (event) => event.pid === pid && event.tid === tid && event.dur && SCRIPT_EVENTS.includes(event.name),
  );
  const totals = marks.map(() => [0, 0]);
  let counted = 0;
  for (const { ts, dur, tdur = dur } of spans.sort((a, b) => a.ts - b.ts || b.dur - a.dur)) {
    const total = totals[marks.findIndex((mark) => mark.ts >= ts)];
    // One that lies inside another has been counted.
    if (ts < counted || !total) continue;
    total[0] += dur / 1000;
    total[1] += tdur / 1000;
    counted = ts + dur;
  }
  return totals.slice(1);
}

/**
 * For each press of a key, the milliseconds until the runtime has posed the edit and the page has rendered it; and until
 * the end of the next frame, in which the sheet is drawn.
 */
async function editTimes({ page, text }, key, repeats) {
  const times = [];
  for (let step = 0; step < repeats; step++) {
    await page.evaluate(() => {
      globalThis.timed = new Promise((resolve) => {
        const note = ({ key: name }) => {
          if (name === 'Control') return;
          removeEventListener('keydown', note, true);
          const startMs = performance.now();
          // The studio renders in microtasks, which have all run when the event comes to the next listener.
          const applied = new Promise((done) => {
            document
              .querySelector('.twopop-studio')
              .addEventListener('keydown', () => done(performance.now() - startMs), { once: true });
          });
          const channel = new MessageChannel();
          channel.port1.onmessage = async () => resolve([await applied, performance.now() - startMs]);
          requestAnimationFrame(() => channel.port2.postMessage(0));
        };
        addEventListener('keydown', note, true);
      });
    });
    await page.keyboard.press(key);
    times.push(await page.evaluate(() => globalThis.timed));
    await page.waitForTimeout(250);
  }
  if ((await text('problems')) !== 'No problems') throw new Error('The document does not play as it should.');
  return times;
}

/** What an editor would do that changed the text with jsonc-parser, and compiled it afresh. */
function plainEdit(text) {
  const times = count(5, () => {
    const startMs = performance.now();
    compileTimeline(parse(applyEdits(text, modify(text, ['tracks', 1, 'keys', 3, 'at'], 18, {}))));
    return performance.now() - startMs;
  });
  return quantile(times, 0.5);
}

async function measure(browser, folder, files) {
  const peerMs = plainEdit(writeScene(folder, files));
  const server = spawn(process.execPath, [COMMAND, 'studio', 'a.json', '-q'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  try {
    const designer = await designerAt(page, String((await once(server.stdout, 'data'))[0]).trim());
    const { keys, at, status } = designer;
    // For the waveform and the attacks.
    await page.waitForTimeout(30_000);
    heading(`With ${files} audio files, in ms`, 'work', 'median', '95th percentile', 'longest', 'plain edit / median');
    const print = (name, times, ratio) =>
      row(name, ...[0.5, 0.95, 1].map((share) => quantile(times, share)), ratio && peerMs / quantile(times, 0.5));

    const frames = async (name, move) => {
      const times = await scriptPerFrame(browser, page, move);
      print(
        `Script in a frame of ${name}`,
        times.map(([passed]) => passed),
      );
      print(
        'of which on a processor',
        times.map(([, used]) => used),
      );
    };
    const { x, y } = await at(5);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await frames('scrubbing', (step) => page.mouse.move(x + 4 * step, y));
    await page.mouse.up();
    await page.keyboard.down('Control');
    await frames('zooming', (step) => page.mouse.wheel(0, step % 120 < 60 ? -25 : 25));
    await page.keyboard.up('Control');

    const edit = async (name, key, said, repeats = 20) => {
      const times = await editTimes(designer, key, repeats);
      if (!said.test(await status())) throw new Error(`${name} ended with "${await status()}".`);
      print(
        name,
        times.map(([applied]) => applied),
        true,
      );
      print(
        'and drawn',
        times.map(([, drawn]) => drawn),
      );
    };
    await keys('Home', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'PageDown', 'Space');
    await edit('Move a key during play', '.', /Move key/);
    await edit('Undo that', 'Control+z', /Undone/);
    await keys('ArrowUp', 'PageUp');
    await edit('Move an audio clip during play', '.', /Move clip/);
    await keys('ArrowUp', 'PageUp');
    await edit('Move slow motion during play', '.', /Move span/);
    await keys('Control+a');
    await edit('Move all 20,000 keys', '.', /Move 200\d\d items/, 5);
  } finally {
    await page.close();
    server.kill();
  }
}

export async function studio() {
  // With no GPU, Chromium would still draw the sheet through a software one, many times as slowly.
  const browser = await launchChromium([
    '--autoplay-policy=no-user-gesture-required',
    '--disable-accelerated-2d-canvas',
  ]);
  for (const files of [1, 40]) {
    const folder = mkdtempSync(join(tmpdir(), 'twopop-bench-'));
    await measure(browser, folder, files).finally(() => rmSync(folder, { recursive: true, force: true }));
  }
  await browser.close();
}
