import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { json, listing, text, workIn } from '../../cli/folder.js';
import { launchChromium } from '../../../support/browsers/chromium.js';
import { beepsIn, framesOf, hasFfmpeg, pictureAt } from '../../../support/decoded-video.js';
import { servePage } from '../../../support/page-server.js';
import { cueTrack } from '../../../support/play.js';
import { dialogue } from '../../../support/scripts.js';
import { beepTrack } from '../flash-and-beep.js';

const PATIENCE_MS = 60_000;
const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 20 });
const LONG = { duration: 60, tracks: [beepTrack([0])] };
const noteTrack = (at) => ({ type: 'note', instrument: 'lead', notes: [{ at, duration: 0.05, note: 'A5' }] });

let site, browser;
beforeAll(async () => {
  site = await servePage(fileURLToPath(new URL('tester-game.js', import.meta.url)));
  browser = await launchChromium(['--autoplay-policy=no-user-gesture-required']);
});
afterAll(() => Promise.all([browser?.close(), site?.close()]));

const addressOf = (plan) => `${site.url}#${encodeURIComponent(JSON.stringify(plan))}`;

/** A tester at the game. An error on the page fails the test. */
async function visit(plan) {
  const page = await browser.newPage({ viewport: { width: 900, height: 900 } });
  const errors = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  onTestFinished(async () => (await page.close(), expect(errors).toEqual([])));
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(addressOf(plan));
  const button = (name) => page.getByRole('button', { name, exact: true }).first();
  const entries = page.locator('#files > div');
  const tester = {
    page,
    button,
    entries,
    press: (name) => button(name).click(),
    flip: (name) => page.getByRole('checkbox', { name }).click(),
    game: (field) => page.evaluate((name) => globalThis.game[name], field),
    place: () => page.evaluate(() => [globalThis.game.director.state, globalThis.game.director.save().storyTime]),
    /** Waits until the story is playing, and past a time. */
    playsPast: (seconds) =>
      eventually(async () => {
        const [state, storyTime] = await tester.place();
        return state === 'playing' && storyTime > seconds;
      }).toBe(true),
    /** Does something that ends a job, and gives the caption of the files that it leaves. */
    async captionAfter(action) {
      const count = await entries.count();
      await action();
      await eventually(() => entries.count()).toBe(count + 1);
      return entries.first().locator('p').textContent();
    },
    async fetch(name) {
      const link = entries.getByRole('link', { name }).first();
      return (await Promise.all([page.waitForEvent('download'), link.click()]))[0].path();
    },
  };
  return tester;
}

test("an A/B is void after the game's bypass switch, a scrub or Pause, and Play goes on from there", async () => {
  const { page, press, flip, playsPast, captionAfter, fetch, place, game } = await visit({ fields: LONG });
  const during = async (action) => {
    await page.evaluate(() => globalThis.game.director.stop());
    await press('A/B');
    await playsPast(0);
    return captionAfter(action);
  };

  expect(await during(() => flip('Game bypass'))).toBe('The A/B is void: the bypass was switched.');
  expect(await page.evaluate(() => globalThis.game.director.bypass)).toBe(true);
  await flip('Game bypass');

  expect(await during(() => page.getByRole('slider').fill('55'))).toBe('The A/B is void: a seek moved the cinematic.');
  expect(JSON.parse(readFileSync(await fetch('report.json'), 'utf8'))).toMatchObject({
    verdict: { kind: 'void' },
    interference: { reason: 'a seek moved the cinematic', play: 'sync' },
    sync: { maxDriftMs: null },
    bypass: { maxDriftMs: null },
  });
  const report = readFileSync(await fetch('index.html'), 'utf8');
  expect([report.includes('<h1 class="void">The A/B is void: a seek'), /holds:|<svg/.test(report)]).toEqual([
    true,
    false,
  ]);

  expect(await during(() => press('Pause'))).toBe('The A/B is void: the cinematic was paused.');
  const [state, storyTime] = await place();
  expect(state).toBe('paused');
  await press('Play');
  await playsPast(storyTime);
  await page.getByRole('slider').fill('59.9');
  await eventually(() => game('outcomes')).toEqual(['finished']);
});

test('Pause ends an export with the reason and no file, and Play goes on from there with the sound', async () => {
  const { page, press, button, playsPast, place, entries } = await visit({ fields: LONG });
  await press('Export');
  await playsPast(0.1);
  await press('Pause');
  await eventually(() => page.getByRole('alert').allTextContents()).toEqual([
    expect.stringMatching(/^The export ended at 00:00:\S+ with no file, because the cinematic was paused\./),
  ]);
  const [state, storyTime] = await place();
  expect([state, storyTime > 0.1, await entries.count(), await button('Export').isEnabled()]).toEqual([
    'paused',
    true,
    0,
    true,
  ]);
  await press('Play');
  await playsPast(storyTime);
  await eventually(() =>
    page.evaluate(() => {
      const { options, playingId } = globalThis.game.director;
      return options.audio.context && options.audio.getSourcePlayPosition(playingId);
    }),
  ).toBeGreaterThan(storyTime);
});

test.runIf(hasFfmpeg)(
  'closing the overlay loses no recording and no file, and leaving the page asks first',
  async () => {
    const fields = { fps: 5, duration: 0.6, tracks: [beepTrack([0.3])] };
    const { page, press, button, flip, game, entries, captionAfter, fetch } = await visit({ fields });
    const asksBeforeLeaving = async () => {
      const asked = page.waitForEvent('dialog');
      await page.evaluate(() => void setTimeout(() => location.reload()));
      const dialog = await asked;
      await dialog.dismiss();
      return dialog.type() === 'beforeunload';
    };
    await press('Record');
    await button('Stop').waitFor();
    await flip('QA');
    await press('Play');
    await eventually(() => game('outcomes')).toEqual(['finished']);
    expect([await page.locator('.twopop-overlay').count(), await asksBeforeLeaving()]).toEqual([0, true]);
    await flip('QA');
    expect(await captionAfter(() => press('Stop'))).toBe('Recording');

    // Newer entries do not push out one that has not been downloaded.
    for (let count = 0; count < 7; count++) await press('Save trace');
    await flip('QA');
    expect(await asksBeforeLeaving()).toBe(true);
    await flip('QA');
    while ((await entries.count()) > 1) await press('Discard');
    expect(beepsIn(await fetch('.webm'))).toHaveLength(1);
    await fetch('.trace.json');

    await press('Export');
    await flip('QA');
    await flip('QA');
    await entries.getByText('Export', { exact: true }).waitFor();
    expect(framesOf(await fetch('.webm'))).toHaveLength(3);
    const dialogs = [];
    page.on('dialog', (dialog) => (dialogs.push(dialog.type()), dialog.accept()));
    await page.reload();
    expect(dialogs).toEqual([]);
  },
);

test.runIf(hasFfmpeg).each([false, true])(
  "a recording has the mixer, a Tone instrument and the game's own effect once each, and no job warns (Tone's context: %s)",
  async (isToneFirst) => {
    const fields = { fps: 5, duration: 2, tracks: [beepTrack([0.2]), noteTrack(0.8), cueTrack(1.4)] };
    const { press, button, game, captionAfter, fetch } = await visit({ fields, isToneFirst });
    await press('Record');
    await button('Stop').waitFor();
    await press('Play');
    await eventually(() => game('outcomes')).toEqual(['finished']);
    await captionAfter(() => press('Stop'));
    const video = await fetch('.webm');
    // Each is played at half of full scale, so one that was recorded twice would pass 0.8.
    expect([beepsIn(video).length, beepsIn(video, 0.8).length]).toEqual([3, 0]);

    expect(await captionAfter(() => press('Export'))).toBe('Export, without the note tracks. Record has them.');
    expect((await game('warnings')).filter((message) => /mixer/.test(message))).toEqual([]);
  },
);

test.runIf(hasFfmpeg)('an export, a recording and an A/B have subtitles only while the page shows them', async () => {
  const fields = {
    fps: 5,
    duration: 0.4,
    tracks: [beepTrack([0]), dialogue([{ at: 0, duration: 0.4, text: 'Run!' }])],
  };
  const { page, press, button, flip, captionAfter, fetch } = await visit({ fields });
  // The game's picture is black, and the timecode is in the top rows.
  const hasSubtitle = async (name) => {
    const video = await fetch(name);
    return pictureAt(video, framesOf(video).length >> 1)
      .subarray(320 * 150)
      .some((level) => level > 128);
  };
  const inEachVideo = async () => {
    await captionAfter(() => press('Export'));
    const inExport = await hasSubtitle('.webm');
    await page.getByRole('slider').fill('0.1');
    await press('Record');
    await button('Stop').waitFor();
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    await captionAfter(() => press('Stop'));
    const inRecording = await hasSubtitle('.webm');
    expect(await captionAfter(() => press('A/B'))).not.toMatch(/void/);
    return [inExport, inRecording, await hasSubtitle('sync.webm')];
  };
  expect(await inEachVideo()).toEqual([true, true, true]);
  await flip('Subtitles');
  expect(await inEachVideo()).toEqual([false, false, false]);
});

test('the command exits with 1 for a void run, says why, and leaves no video of an earlier run beside its report', async () => {
  workIn({ 'out/ab.webm': 'old', 'out/notes.txt': 'mine' });
  const result = await json(`ab --page ${addressOf({ fields: LONG, skipsAt: 0.1 })} -o out`);
  expect(result).toMatchObject({ status: 1, ok: false, verdict: { kind: 'void' }, sync: { maxDriftMs: null } });
  expect(result.problems.at(-1)).toMatchObject({
    severity: 'error',
    code: 'void',
    message: expect.stringContaining('skipped'),
  });
  expect(JSON.parse(text('out/report.json')).interference).toEqual(result.interference);
  expect(listing().filter((name) => name !== 'out')).toEqual(
    ['index.html', 'notes.txt', 'report.json', 'sync.trace.json', 'sync.webm'].map((name) => `out/${name}`),
  );
});
