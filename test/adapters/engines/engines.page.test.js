import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { launchChromium } from '../../support/browsers/chromium.js';
import { rewinds } from '../../support/play.js';
import { openSite } from './site.js';

const ON_CONTEXT = ['three', 'positional', 'howler'];
const ON_ELEMENT = ['audio', 'video', 'howler-html5'];
const FROM_FILE = ['three', 'howler', 'audio', 'howler-html5'];
/** For a busy machine, where loading and seeking are slow. */
const PATIENT = { audioTimeout: 20 };

// The tests spend their time listening, so several can share a core.
vi.setConfig({ maxConcurrency: 3 });

let site, permissive, strict;
let lastId = 0;
beforeAll(async () => {
  site = await openSite();
  permissive = await launchChromium(['--autoplay-policy=no-user-gesture-required']);
  strict = await launchChromium(['--autoplay-policy=document-user-activation-required']);
});
afterAll(() => Promise.all([permissive?.close(), strict?.close(), site?.close()]));

/** Runs one of the page's scripts. Each row is a frame, and its `sound` is the time that the samples told then. */
async function run(plan, browser = permissive) {
  const page = await browser.newPage();
  const address = `${site.url}#${encodeURIComponent(JSON.stringify({ ...plan, id: ++lastId }))}`;
  const result = await new Promise((resolve, reject) => {
    page.on('pageerror', reject);
    page.on('console', (message) => {
      if (message.text() === 'click') page.mouse.click(5, 5).catch(reject);
      if (message.text().startsWith('{')) resolve(JSON.parse(message.text()));
    });
    page.goto(address, { waitUntil: 'commit' }).catch(reject);
  }).finally(() => page.close());
  return { ...result, part: (name) => result.rows.filter((row) => row.part === name) };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const heard = (rows) => rows.filter((row) => row.sound !== undefined && row.driver === 'audio');
/** Picture minus sound, in story milliseconds. */
const errorMs = (rows) => median(heard(rows).map((row) => (row.storyTime - row.sound) * 1000));
/** An element is judged through a tap that buffers, by a clock that moves in steps of 10 ms. */
const toleranceMs = (clock) => (ON_CONTEXT.includes(clock) ? 8 : 60);
const secondsOf = (rows) => (rows.at(-1).raf - rows[0].raf) / 1000;

/** Story seconds of sound to a second of the device, over spans long enough to even out a stretcher's grains. */
function soundSpeed(rows) {
  const all = heard(rows);
  const span = all.length >> 2;
  return median(all.slice(span).map((row, i) => (row.sound - all[i].sound) / (row.earTime - all[i].earTime)));
}

describe.concurrent.each([...ON_CONTEXT, ...ON_ELEMENT])('the %s clock', (clock) => {
  test('keeps the picture on the sound through slow motion, a pause and seeks, and leaves silence', async () => {
    const fields = { dilation: [{ from: 3, to: 3.6, speed: 0.25, ramp: 0.05 }] };
    const { part, codes } = await run({ clock, script: 'tour', fields, options: PATIENT });
    const errors = ['normal', 'slow', 'after', 'resumed', 'ahead', 'back'].map((name) => [name, errorMs(part(name))]);
    console.info(`${clock}: ${errors.map(([name, ms]) => `${name} ${ms?.toFixed(1)} ms`).join(', ')}`);
    expect(errors.filter(([, ms]) => !(Math.abs(ms) < toleranceMs(clock)))).toEqual([]);
    expect(soundSpeed(part('slow'))).toBeCloseTo(0.25, 1);
    expect(soundSpeed(part('after'))).toBeCloseTo(1, 0.5);
    expect(rewinds(['normal', 'slow', 'after', 'paused', 'resumed'].flatMap(part))).toBe(0);
    expect([part('ahead')[0].storyTime, part('back')[0].storyTime].map(Math.floor)).toEqual([20, 10]);
    expect([part('paused').at(-3).sound, part('stopped').at(-1).sound, codes]).toEqual([undefined, undefined, []]);
  });
});

describe.concurrent.each(FROM_FILE)('the %s clock', (clock) => {
  test('has a file that loads late join the picture, with nothing stale heard', async () => {
    const plan = { clock, script: 'late', src: '/time.wav?from=0', options: { audioTimeout: 0.3 } };
    const { rows, part, codes } = await run(plan);
    expect([new Set(codes), rewinds(rows)]).toEqual([new Set(['audio-timeout']), 0]);
    expect(Math.abs(errorMs(part('joined')))).toBeLessThan(toleranceMs(clock));
    expect(rows.filter((row) => row.sound < 0.9)).toEqual([]);
  });

  test('reports blocked autoplay, and joins the picture at the first click', async () => {
    const plan = { clock, script: 'blocked', isTapped: false, options: PATIENT };
    const { rows, part, codes } = await run(plan, strict);
    expect([codes[0], rewinds(rows)]).toEqual(['autoplay-blocked', 0]);
    expect(part('clicked').at(-1)).toMatchObject({ driver: 'audio', state: 'playing' });
    expect(part('clicked').find((row) => row.driver === 'audio').driftSeconds).toBeLessThan(0.8);
  });

  test('does not wait for a file that is missing', async () => {
    const plan = { clock, script: 'through', src: '/missing.wav', fields: { duration: 0.3 }, options: PATIENT };
    const { rows, codes } = await run(plan);
    expect(codes).toEqual(['fetch-failed']);
    expect(secondsOf(rows)).toBeLessThan(10);
  });

  test('does not hold for a seek past the end of a short file, and plays it again after a seek back', async () => {
    const { part, codes } = await run({ clock, script: 'short', src: '/time.wav?seconds=3', options: PATIENT });
    expect([codes[0], part('back').at(-1).sound]).toEqual(['audio-ended', undefined]);
    expect(part('past').filter((row) => row.sync === 'holding')).toEqual([]);
    expect(Math.abs(errorMs(part('back')))).toBeLessThan(toleranceMs(clock));
  });
});

test.concurrent.each(['three', 'audio'])('the %s clock reports a file that is no audio', async (clock) => {
  const plan = { clock, script: 'through', src: '/garbage.wav', fields: { duration: 0.3 }, options: PATIENT };
  expect((await run(plan)).codes).toEqual(['decode-failed']);
});

test.concurrent.each(['three', 'howler'])(
  'the %s clock plays nothing stale when its context resumes',
  async (clock) => {
    const { rows, part, codes } = await run({ clock, script: 'suspended', options: PATIENT });
    expect([new Set(codes), rewinds(rows)]).toEqual([new Set(['audio-suspended']), 0]);
    expect(Math.abs(errorMs(part('joined')))).toBeLessThan(toleranceMs(clock));
    const { renderTime, storyTime } = part('start').at(-1);
    const sounded = part('returning').filter((row) => row.earTime > renderTime && row.sound !== undefined);
    expect(sounded[0].sound).toBeGreaterThan(storyTime - 0.1);
  },
);

test.concurrent('an element that runs out of data is left behind, and joins when it has more', async () => {
  const { rows, part, codes } = await run({
    clock: 'audio',
    script: 'starved',
    src: '/time.wav?from=5',
    options: PATIENT,
  });
  expect([codes[0], rewinds(rows)]).toEqual(['audio-stalled', 0]);
  const alone = part('starved').filter((row) => row.driver === 'fallback');
  expect(alone.at(-1).storyTime - alone[0].storyTime).toBeGreaterThan(0.9);
  expect(Math.abs(errorMs(part('joined')))).toBeLessThan(toleranceMs('audio'));
});

test.concurrent('an element whose server has no range requests is not waited for after a seek', async () => {
  const plan = { clock: 'audio', script: 'unseekable', src: '/time.wav?whole&from=10', options: PATIENT };
  const { part, codes } = await run(plan);
  expect([codes, part('past').filter((row) => row.sync === 'holding')]).toEqual([['audio-unavailable'], []]);
});
