import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { listing, text, twopop, workIn } from '../../cli/folder.js';
import { JOINED } from '../../../formats/audio/streamed-wav-files.js';
import { servePage } from '../../../support/page-server.js';
import { tone, wavBytes } from '../../../support/render.js';
import { levelNow } from '../ear.js';
import { eventually, serve, useChromium } from '../page-setup.js';

const SRT = '1\n00:00:01,000 --> 00:00:03,000\nGet down!\n\n2\n00:00:06,000 --> 00:00:07,000\nGet down!\n';
const take = (seconds, level = 0.5) => wavBytes(tone(220, seconds, 8000, level));
const saved = () => JSON.parse(text('a.json'));

const { newProfile, visit, visitGame } = useChromium();

async function openStudio(files, options) {
  workIn(files);
  return visit((await serve()).url, await newProfile(options));
}

test('a cue that is tied to an imported line follows a take that is replaced on disk, in that language only', async () => {
  const designer = await openStudio({});
  const { page, keys, drop, at } = designer;
  const language = page.getByLabel('Language', { exact: true });
  const cueTime = async () => {
    await designer.header('cue').click();
    await designer.timeline.focus();
    await keys('Home', 'PageDown');
    return designer.time();
  };
  await drop([['intro.srt', SRT]]);
  await drop([['down.wav', take(1.5)]], at(2, 'intro'));
  await language.selectOption({ label: 'Another…' });
  await page.getByLabel('Work in').fill('de');
  if (process.env.TWOPOP_SCREENSHOTS) await page.screenshot({ path: `${process.env.TWOPOP_SCREENSHOTS}/language.png` });
  await keys('Enter');
  await drop([['de.srt', SRT.replaceAll('Get down', 'Runter')]]);
  await drop([['runter.wav', take(2.5)]], at(2, 'intro'));

  await designer.goTo('5 s');
  await keys('c');
  await designer.enter('blast');
  await designer.drag(at(5, 'cue'), at(3.5, 'cue'));
  await designer.save();
  expect([saved().language, ...saved().tracks]).toMatchObject(['en', {}, { cues: [{ at: 'get_down.end' }] }]);
  const words = { en: 'Get down!', de: 'Runter!' };
  expect(saved().tracks[0].lines).toEqual([
    { id: 'get_down', at: 1, text: words, audio: { en: 'down.wav', de: 'runter.wav' } },
    { id: 'get_down_2', at: 6, duration: 1, text: words },
  ]);
  expect(await cueTime()).toBe('210f');

  // The exporter writes the file in two parts.
  const longer = take(4);
  writeFileSync('runter.wav', longer.subarray(0, 4000));
  await page.waitForResponse(
    (response) => response.url().endsWith('runter.wav') && response.request().method() === 'GET',
  );
  appendFileSync('runter.wav', longer.subarray(4000));
  // The cue is still selected, so the inspector shows its time.
  await page.locator('#inspector').getByText('5 s, 300f.').waitFor();
  expect(await cueTime()).toBe('300f');
  await language.selectOption('en');
  expect([await cueTime(), await designer.text('saved')]).toEqual(['150f', 'Saved']);
  expect(await twopop('check a.json')).toMatchObject({ status: 0 });
});

test('a new export replaces what is heard and keeps the settings, and a drop that does nothing says so', async () => {
  const line = { id: 'hi', at: 0, text: 'Hi', audio: { src: 'hi.wav', gainDb: -6, pitchSemitones: 2 } };
  const tracks = [
    { type: 'dialogue', name: 'voice', mute: true, lines: [line] },
    { type: 'audio', name: 'music', clips: [{ src: 'bed.wav', at: 0, gainDb: -6, fadeIn: 0.01 }] },
    { type: 'audio', name: 'air', clips: [{ src: 'air.wav', at: 0 }] },
  ];
  const files = { 'hi.wav': take(1), 'bed.wav': take(1, 0.2), 'air.wav': take(1, 0.01) };
  const designer = await openStudio({ ...files, 'a.json': { version: 1, tracks } }, { listens: true });
  const { page, keys, drop, at, status, endTime } = designer;

  await drop([['hi.wav', take(1)]], at(0.5, 'voice'));
  expect(await status()).toBe('Nothing changed. The document has hi.wav already.');
  writeFileSync('hi.wav', take(1.5));
  await drop(['hi.wav'], at(0.5, 'voice'));
  await designer.untilLength(1.5);
  expect(await endTime()).toBe('90f');
  await drop([['hi.wav', take(2)]], at(0.5, 'voice'));
  expect([await status(), await endTime()]).toEqual(['Done: Import hi.wav. It replaces "hi.wav".', '120f']);
  await drop([['score.wav', take(2, 0.4)]], at(0.5, 'music'));
  await designer.save();
  expect([saved().tracks[0].lines, saved().tracks[1].clips]).toEqual([
    [{ ...line, audio: { ...line.audio, src: 'hi-2.wav' } }],
    [{ ...tracks[1].clips[0], src: 'score.wav' }],
  ]);
  expect(readFileSync('hi.wav').equals(take(1.5))).toBe(true);

  await keys('Home', 'r', 'Space');
  const level = () => levelNow(page);
  await eventually(level).toBeCloseTo(0.2, 1);
  writeFileSync('score.wav', take(2, 0.8));
  await eventually(level).toBeCloseTo(0.4, 1);
  rmSync('score.wav');
  await eventually(level).toBeCloseTo(0.01, 2);
  writeFileSync('score.wav', take(2, 0.6));
  await eventually(level).toBeCloseTo(0.3, 1);
});

test('a file that is refused is not left in the project, also when it is the edit that is refused', async () => {
  const clips = [{ src: 'a.wav', at: 0 }];
  const tracks = Array.from({ length: 32 }, (_, index) => ({ type: 'audio', name: `stem ${index}`, clips }));
  const { drop, alerts, status } = await openStudio({
    'a.json': { version: 1, tracks },
    'a.wav': take(0.1),
    'b.png': '1',
  });
  const model = { asset: { version: '2.0' }, buffers: [{ uri: 'b.bin' }], images: [{ uri: 'b.png' }] };
  await drop([
    ['noise.ogg', 'OggS\0 and no more'],
    ['more.wav', take(1)],
    ['b.gltf', JSON.stringify(model)],
    ['b.bin', '1'],
    ['b.png', '2'],
  ]);
  expect(await alerts()).toEqual(
    [/noise\.ogg.*not be decoded/, /more\.wav was not added.*32 tracks/, /another "b\.png"/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  expect([await status(), listing()]).toEqual(['', ['a.json', 'a.wav', 'b.png']]);
});

test('the studio takes a joined WAV file at its whole length, and refuses an EDL and speech marks by name', async () => {
  const designer = await openStudio({});
  const { page } = designer;
  await page.getByText('Drop a recording here').waitFor();
  await designer.drop([
    ['line.wav', JOINED['true sizes']],
    ['cut.txt', '001  001  V  C  01:00:01:12 01:00:01:13 01:00:01:12 01:00:01:13\r\n'],
    ['line.marks', '{"time":6,"type":"viseme","value":"p"}\n'],
  ]);
  await page.getByText(/cut\.txt.*This is an EDL/).waitFor();
  await page.getByText(/line\.marks.*speech marks/).waitFor();
  await designer.untilLength(1.5);
  expect(await designer.endTime()).toBe('90f');
});

test('over a game, a take that changes under Vite is picked up, and one that is dropped with no plug-in plays in another tab', async () => {
  const tracks = [{ type: 'audio', name: 'bed', clips: [{ src: 'bed.wav', at: 0 }] }];
  const root = workIn({
    'index.html': '<!doctype html>',
    'public/scenes/a.json': { version: 1, tracks },
    'public/scenes/bed.wav': take(1, 0.01),
  });
  const vite = await createServer({
    root,
    cacheDir: resolve('cache'),
    configFile: false,
    logLevel: 'silent',
    server: { middlewareMode: true, ws: false },
  });
  onTestFinished(() => vite.close());
  const routes = {
    '/scenes/': (request, response) =>
      vite.middlewares(Object.assign(request, { url: `/scenes/${request.url}` }), response),
  };
  const site = await servePage(fileURLToPath(new URL('../game.js', import.meta.url)), { routes });
  onTestFinished(() => site.close());
  const profile = await newProfile({ listens: true });
  const [first, second] = [await visitGame(site.url, profile), await visitGame(site.url, profile)];

  writeFileSync('public/scenes/bed.wav', take(2, 0.01));
  for (const { untilLength, endTime } of [first, second]) {
    await untilLength(2);
    expect(await endTime()).toBe('120f');
  }
  await first.drop([['hum.wav', take(3)]]);
  await second.untilLength(3);
  expect(await second.endTime()).toBe('180f');
  await second.press('Loop');
  await second.timeline.press('Space');
  await eventually(() => levelNow(second.page)).toBeGreaterThan(0.4);
});
