import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { replayTrace } from 'twopop/qa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { json, listing, twopop, workIn } from '../../cli/folder.js';
import { launchChromium } from '../../../support/browsers/chromium.js';
import { beepsIn, flashesIn, framesOf, hasFfmpeg, pictureAt } from '../../../support/decoded-video.js';
import { servePage } from '../../../support/page-server.js';
import { cueTrack, largest, timelineOf } from '../../../support/play.js';
import { dialogue } from '../../../support/scripts.js';
import { beepTrack, flashTrack, judgeFlashes, MARKUP, outOfSync } from '../flash-and-beep.js';

const PATIENCE_MS = 60_000;
const halves = (seconds) => Array.from({ length: 2 * seconds - 1 }, (_, index) => (index + 1) / 2);
const beeping = (seconds, ...tracks) => ({
  duration: seconds,
  tracks: [beepTrack(halves(seconds)), flashTrack(halves(seconds)), ...tracks],
});
const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 30 });

let site, browser;
beforeAll(async () => {
  const routes = { '/blank': (_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('<p>Menu') };
  site = await servePage(fileURLToPath(new URL('game.js', import.meta.url)), { routes });
  browser = await launchChromium(['--autoplay-policy=no-user-gesture-required']);
});
afterAll(() => Promise.all([browser?.close(), site?.close()]));

const addressOf = (plan, query = '') => `${site.url}${query}#${encodeURIComponent(JSON.stringify(plan))}`;

/** A tester at the game. An error on the page fails the test. */
async function visit(plan, { query, before } = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 700 } });
  const errors = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  onTestFinished(async () => (await page.close(), expect(errors).toEqual([])));
  page.setDefaultTimeout(PATIENCE_MS);
  if (before) await page.addInitScript(before);
  await page.goto(addressOf(plan, query));
  const text = (id) => page.locator(`#${id}`).textContent();
  return {
    page,
    text,
    shows: (id, expected) => eventually(() => text(id)).toMatch(expected),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    toggle: (name) => page.getByRole('switch', { name }),
    game: (field) => page.evaluate((name) => globalThis.game[name], field),
    async download(action) {
      const [file] = await Promise.all([page.waitForEvent('download'), action()]);
      return file.path();
    },
    fetch(name) {
      return this.download(() => page.getByRole('link', { name }).first().click());
    },
  };
}

test('the overlay shows the play, keeps markup as text, and has the bypass on a switch, a key and the address', async () => {
  const tracks = [
    { type: 'cue', cues: [{ at: 0.1, name: MARKUP }] },
    dialogue([{ at: 0, duration: 60, text: MARKUP }]),
    { ...beepTrack([]), name: MARKUP },
    { type: 'property', target: MARKUP, keys: [{ at: 0, value: 1 }] },
  ];
  const fields = { ...beeping(60, ...tracks), fps: 25, dilation: [{ at: 0, dilation: 2 }] };
  const { page, shows, text, toggle, game } = await visit({ fields }, { query: '?twopop-bypass' });
  await shows('driver', 'bypass');
  await toggle('Bypass sync').click();
  await shows('driver', 'audio');
  await shows('sync', 'locked');
  await shows('latency', /^\d+ ms$/);
  await shows('drift', /^[+−]?\d+ ms$/);
  await shows('timecode', /^00:00:0[1-9]:[0-2]\d$/);
  await eventually(() => page.locator('.meter').first().textContent()).toBe('beeps−6 dB');
  expect([await text('speed'), await game('events')]).toEqual(['0.5×', []]);

  for (const id of ['cues', 'line', 'meters', 'warnings']) expect(await text(id)).toContain(MARKUP);
  expect([await page.locator('img').count(), await page.evaluate(() => globalThis.injected)]).toEqual([0, undefined]);

  await page.keyboard.press('F8');
  await shows('driver', 'bypass');
  expect(await toggle('Bypass sync').isChecked()).toBe(true);
  await page.evaluate(() => globalThis.game.overlay.dispose());
  await page.keyboard.press('F8');
  expect(
    await page.evaluate(() => [document.querySelector('.twopop-overlay'), globalThis.game.director.bypass]),
  ).toEqual([null, true]);
});

test.runIf(hasFfmpeg)(
  'a recording holds each fault as it played, and its trace replays to the same picture times',
  async () => {
    const fields = beeping(90, { type: 'cue', cues: halves(90).map((at) => ({ at, name: String(at) })) });
    const tester = await visit({ fields });
    const { page, shows, press, toggle, game } = tester;
    const playOn = async (count) => {
      const goal = (await game('cues')).length + count;
      await eventually(async () => (await game('cues')).length).toBeGreaterThanOrEqual(goal);
    };
    await shows('sync', 'locked');
    await press('Record');
    await page.getByRole('button', { name: 'Stop' }).waitFor();
    await press('Hide tab 2 s');
    await eventually(() => game('events')).toEqual(['visibilitychange true', 'visibilitychange false']);
    await toggle('Audio loss').click();
    await shows('driver', 'fallback');
    await shows('warnings', 'suspended');
    await playOn(3);
    await toggle('Audio loss').click();
    await shows('driver', 'audio');
    await playOn(4);
    await press('Stop');
    const video = await tester.fetch('.webm');
    const recorded = JSON.parse(readFileSync(await tester.fetch('.trace.json'), 'utf8'));

    await page.keyboard.press('F8');
    await toggle('Stutter').click();
    await shows('drift', /^−\d{3,} ms$/);
    await toggle('Stutter').click();
    for (let flip = 0; flip < 101; flip++) await page.keyboard.press('F8');
    await shows('drift', /^0 ms$/);
    const cues = await game('cues');
    expect(cues).toEqual(halves(90).slice(0, cues.length).map(String));

    const [frames, flashes, beeps] = [framesOf(video), flashesIn(video), beepsIn(video)];
    const gap = frames.findIndex(({ seconds }, index) => seconds - frames[index - 1]?.seconds > 1.9);
    const between = (times, from, to) => times.filter((time) => time > from && time < to).length;
    expect(between(beeps, frames[gap - 1].seconds, frames[gap].seconds)).toBeGreaterThanOrEqual(3);
    const loss = beeps.findIndex((beep, index) => beep - beeps[index - 1] > 1.2);
    expect(
      between(
        flashes.map(({ seconds }) => seconds),
        beeps[loss - 1] + 0.25,
        beeps[loss] - 0.25,
      ),
    ).toBeGreaterThanOrEqual(2);
    // The beeps are all alike, so their story times are found from the frame after the hidden tab, which both files have.
    const shown = recorded.frames.findLast(({ pageMs }, index, all) => pageMs - all[index - 1]?.pageMs > 1900);
    const storyTimeAt = (seconds) => {
      const pageMs = shown.pageMs + (seconds - frames[gap].seconds) * 1000;
      const near = recorded.frames.find((frame) => frame.pageMs >= pageMs);
      return Math.round(2 * (near.pictureTime - (near.pageMs - pageMs) / 1000)) / 2;
    };
    const cards = beeps.slice(loss, loss + 3).map((heardAt) => ({ at: storyTimeAt(heardAt), heardAt }));
    expect([cards.length, outOfSync(judgeFlashes(flashes, cards, recorded))]).toEqual([3, []]);
    // The game's picture is plain black or white, so anything else in the top rows is the burnt-in text.
    const dark = pictureAt(
      video,
      frames.findIndex(({ light }) => light < 0.2),
    );
    expect(
      [dark.subarray(0, 320 * 13), dark.subarray(320 * 20)].map((rows) => rows.some((level) => level > 128)),
    ).toEqual([true, false]);

    const trace = readFileSync(await tester.download(() => press('Save trace')));
    const replay = await replayTrace(trace, timelineOf(fields, { audioLengths: { 'beep.wav': 0.05 } }));
    const rows = Array.from(replay.frames, ({ frame, recorded }) => [
      frame.storyTime - recorded.pictureTime,
      frame.driver,
    ]);
    expect([largest(rows.map(([error]) => error)), new Set(rows.map(([, driver]) => driver)).size]).toEqual([0, 3]);
  },
);

test.runIf(hasFfmpeg)(
  "A/B runs in the game, which goes on only afterwards, and the trace outlasts the game's director",
  async () => {
    const fields = beeping(2, { type: 'wait', waits: [{ name: 'start', at: 0.2 }] });
    const tester = await visit({ fields, disposes: true });
    const { page, shows, press, toggle, game } = tester;
    await shows('state', 'waiting');
    await press('A/B');
    await eventually(() => page.getByRole('status').textContent()).toBe('Playing in bypass');
    expect([await game('outcome'), await toggle('Bypass sync').isDisabled()]).toEqual([undefined, true]);

    const report = JSON.parse(readFileSync(await tester.fetch('report.json'), 'utf8'));
    expect([report.stalls.length, report.sync.frames > 5, await game('outcome')]).toEqual([1, true, 'finished']);
    expect(await tester.text('files')).toContain(report.verdict.headline);
    expect(flashesIn(await tester.fetch('ab.webm'), 'left').length).toBeGreaterThan(0);
    expect(await page.getByRole('button', { name: 'A/B' }).isDisabled()).toBe(true);
    expect(await toggle('Bypass sync').isChecked()).toBe(false);
    expect(
      JSON.parse(readFileSync(await tester.download(() => press('Save trace')), 'utf8')).frames.length,
    ).toBeGreaterThan(10);
  },
);

test.runIf(hasFfmpeg)(
  "an A/B keeps each flash on its beep when a cue's handler seeks past a flash and a line",
  async () => {
    const lines = dialogue([{ at: 3, duration: 0.5, text: 'Jumped over' }]);
    const tracks = [beepTrack([0.3, 3, 5.5]), flashTrack([0.3, 3, 5.5]), cueTrack(0.8), lines];
    const tester = await visit({ fields: { duration: 5.9, tracks }, cueSeeksTo: 5, options: { stalls: false } });
    const read = async (name) => JSON.parse(readFileSync(await tester.fetch(name), 'utf8'));
    await tester.press('A/B');
    const { interference, sync, bypass } = await read('report.json');
    const played = { cues: [{ name: 'a' }], lines: [] };
    expect([interference, sync, bypass]).toMatchObject([null, played, played]);

    const video = await tester.fetch('ab.webm');
    const beeps = beepsIn(video);
    const cards = [0.3, 5.5].map((at, index) => ({ at, heardAt: beeps[index] }));
    const left = judgeFlashes(flashesIn(video, 'left'), cards, await read('sync.trace.json'));
    const right = judgeFlashes(flashesIn(video, 'right'), cards, await read('bypass.trace.json'));
    expect([beeps.length, outOfSync(left), right.filter(({ isRight }) => !isRight)]).toEqual([2, [], []]);
  },
);

test.runIf(hasFfmpeg)(
  'an export has every frame once on a machine that stumbles, and one that is cancelled leaves no file',
  async () => {
    const keys = [
      { at: 0, value: 0 },
      { at: 1, value: 1 },
    ];
    const fields = { fps: 20, duration: 1, tracks: [{ type: 'property', target: 'card.flash', keys }] };
    const tester = await visit({ fields, drawMs: 120 });
    const { page, press } = tester;
    await press('Export');
    const lights = framesOf(await tester.fetch('.webm')).map(({ light }) => Math.round(light * 20));
    expect(lights).toEqual([...Array(20).keys()]);

    await press('A/B');
    await press('Cancel');
    await eventually(() => page.getByRole('button', { name: 'Export' }).isEnabled()).toBe(true);
    expect([await page.getByRole('link').count(), await page.locator('[role=alert]').textContent()]).toEqual([1, '']);
  },
);

test.each(['VideoEncoder', 'AudioEncoder'])(
  'with no %s each button says so, makes no file, and the play goes on',
  async (name) => {
    const { page, press, shows } = await visit({ fields: beeping(60) }, { before: `delete globalThis.${name}` });
    for (const button of ['Record', 'Export', 'A/B']) {
      await press(button);
      await eventually(() => page.locator('[role=alert]').textContent()).toMatch(/no WebCodecs encoder.*Use a current/);
      await eventually(() => page.getByRole('button', { name: button }).isEnabled()).toBe(true);
    }
    expect(await page.getByRole('link').count()).toBe(0);
    await shows('state', 'playing');
  },
);

test("the command runs an A/B on the game's page and fails its limit, and says so of a page with no overlay", async () => {
  workIn({});
  const blank = await twopop(`ab --page ${site.url}blank -o out --timeout 2`);
  expect([blank.status, blank.err, listing()]).toEqual([
    1,
    expect.stringMatching(/did not call showOverlay.*--timeout/),
    [],
  ]);

  // Its clock steps back in the middle, which leaves the picture ahead.
  const slipping = addressOf({ fields: beeping(1.5), slips: 0.6, disposes: true, startsInJob: true });
  const result = await json(`ab --page ${slipping} -o out --no-stalls --max-drift-ms 40`);
  expect(result).toMatchObject({
    status: 1,
    problems: [{ code: 'drift', message: expect.stringContaining('--max-drift-ms is 40') }],
  });
  expect(listing()).toHaveLength(8);
});
