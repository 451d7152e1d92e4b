import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RATE } from '../../support/signals.js';
import { writeWav } from '../wav.js';
import { CONDITIONS, scoreOf, soundtrackOf } from './conditions.js';
import { compare, findBeeps, findFlashes, findGlitch } from './measure.js';
import { startRecorder } from './recorder.js';
import { plugInSlowDevice } from './slow-device.js';

/** A page that takes this much longer than its score has hung, in seconds. */
const PATIENCE = 20;

async function perform(page, player, score, caption, device) {
  await page.evaluate((args) => window.bench.prepare(...args), [player, score, caption]);
  const [report] = await Promise.all([
    page.evaluate(() => window.bench.play()),
    device && sleep(1000 * score.switchAt).then(device.select),
  ]);
  return report;
}

/** Plays one condition on one player in a fresh page, records it, and gives the figures, or `hasHung`. */
export async function take(room, page, player, condition) {
  const score = { ...scoreOf(CONDITIONS[condition]), src: `${room.url}${condition}.wav` };
  const caption = `${player}, ${condition}`;
  writeWav(join(room.folder, `${condition}.wav`), { rate: RATE, channels: [soundtrackOf(score, RATE)] }, 16);

  await page.goto(room.url);
  // Before the page opens its device, because a new listener changes how the sound server buffers.
  const recorder = await startRecorder(room.env, join(room.folder, 'take.nut'));
  let device, report;
  try {
    device = score.switchAt && plugInSlowDevice(room);
    const limit = sleep(1000 * (score.duration * score.dilation + PATIENCE), undefined, { ref: false });
    report = await Promise.race([perform(page, player, score, caption, device), limit]);
  } finally {
    await recorder.stop();
    device?.unplug();
  }
  if (!report) return { hasHung: true, glitch: 'the page hung', pairs: 0, warnings: [] };

  const { grabs, sound } = recorder.read();
  const beeps = findBeeps(device?.sound ?? sound);
  const expected = score.beeps.map((time) => time * score.dilation);
  const flashes = findFlashes(grabs, expected.length);
  return {
    ...report,
    ...compare(flashes, beeps),
    toScreenMs: compare(
      flashes,
      expected.map((_, i) => report.frameTimes[i]),
    ).medianMs,
    glitch: findGlitch(beeps, expected),
  };
}
