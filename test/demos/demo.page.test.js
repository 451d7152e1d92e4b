import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import {
  button,
  drop,
  eventually,
  MARKUP_NAME,
  page,
  record,
  serveDemos,
  shows,
  text,
  toggle,
  visit,
  wav,
  withoutWebAudio,
  withoutWebGl,
} from './visitor.js';

serveDemos();

async function open(viewport, ...beforeLoad) {
  await visit('index.html', viewport, ...beforeLoad);
  await button('Play with sound').waitFor();
}

const position = async () => Number(await page.getByRole('slider').inputValue());
const driftMs = async () => parseFloat((await text('drift')).replace('−', '-'));

function frames(count) {
  return page.evaluate(async (total) => {
    for (let i = 0; i < total; i++) await new Promise(globalThis.requestAnimationFrame);
  }, count);
}

async function scrubTo(runningTime) {
  const slider = page.getByRole('slider');
  const { width, height } = await slider.boundingBox();
  const length = Number(await slider.getAttribute('max'));
  await slider.click({ position: { x: (width * runningTime) / length, y: height / 2 } });
}

describe('with a picture', () => {
  beforeAll(() => open({ width: 375, height: 900 }));

  test('the page fits the width of a phone', async () => {
    expect(await page.locator('html').evaluate((root) => root.scrollWidth)).toBe(375);
  });

  test('scrubbing before play poses the scene, with its subtitle', async () => {
    await scrubTo(9.8);
    await shows('words', 'I hate butterflies.');
    expect(await text('speaker')).toBe('Otto');
    expect(await text('state')).toBe('idle');
    expect(await page.locator('#no-webgl').isVisible()).toBe(false);
  });

  test('it plays through the slow motion on the audio clock, and finds every target and file', async () => {
    const [scales, drivers, warnings] = [await record('time-scale'), await record('driver'), await record('warnings')];
    await scrubTo(11.5);
    await button('Play').click();
    await eventually(position).toBeGreaterThan(16.5);
    expect(await scales()).toContain('0.15×');
    await shows('time-scale', '1.00×');
    expect(await drivers()).not.toContain('bypass');
    await shows('driver', 'audio');
    // A starved machine may stall its audio device, and is rightly warned of that.
    expect((await warnings()).join()).not.toMatch(/left out|in part|cannot blend|\.ogg|no audio/);
  });

  test('after a scrub it plays on to its end, and offers to play again', async () => {
    await scrubTo(26.3);
    await shows('state', 'finished');
    await button('Play again').waitFor();
  });
});

// The controls do not depend on the picture, and software WebGL would take most of the machine.
describe('without WebGL', () => {
  beforeAll(() => open({ width: 1280, height: 720 }, withoutWebGl));

  afterEach(async () => {
    for (const name of ['Inject stutter', 'Bypass sync', 'Cut the audio']) await toggle(name).uncheck();
    await button('Skip').click();
    await shows('state', 'skipped');
  });

  async function play() {
    await button('Play').click();
    await shows('sync', 'locked');
  }

  test('the page says why there is no picture, and still plays its subtitles', async () => {
    expect(await page.getByText('this browser has no WebGL').isVisible()).toBe(true);
    const words = await record('words');
    await button('Play with sound').click();
    await eventually(words).toContain('Sync test, take nine. One tiny tap on the bell, Otto.');
  });

  test('pause holds the picture, and play goes on from there', async () => {
    await play();
    await button('Pause').click();
    await shows('state', 'paused');
    const pausedAt = await position();
    await frames(10);
    expect(await position()).toBe(pausedAt);
    await button('Play').click();
    await eventually(position).toBeGreaterThan(pausedAt);
  });

  test('the mark on the scrubber is where the slow motion is', async () => {
    await play();
    await button('Pause').click();
    const mark = await page.getByText('slow motion').boundingBox();
    await page.mouse.click(mark.x + mark.width / 2, mark.y + mark.height / 2);
    await shows('time-scale', '0.15×');
    expect(await text('state')).toBe('paused');
  });

  test('a drag on the scrubber holds a play, which goes on from where it is let go', async () => {
    await play();
    const { x, y, width, height } = await page.getByRole('slider').boundingBox();
    await page.mouse.move(x + 20, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 4, y + height / 2, { steps: 3 });
    await shows('state', 'paused');
    const heldAt = await position();
    expect(heldAt).toBeCloseTo(6.8, 0);
    await page.mouse.up();
    await eventually(position).toBeGreaterThan(heldAt);
  });

  test('skip goes to the end', async () => {
    await play();
    await button('Skip').click();
    await shows('time', await text('length'));
  });

  test('stutter costs no sync on the audio clock, and in bypass leaves the picture behind', async () => {
    await play();
    await toggle('Inject stutter').check();
    await eventually(() => page.locator('#plot-stalls').getAttribute('d')).not.toBe('');
    await eventually(async () => Math.abs(await driftMs())).toBeLessThan(20);
    await toggle('Bypass sync').check();
    await shows('driver', 'bypass');
    await eventually(driftMs).toBeLessThan(-200);

    await toggle('Inject stutter').uncheck();
    await toggle('Bypass sync').uncheck();
    await eventually(async () => Math.abs(await driftMs())).toBeLessThan(20);
  });

  test('with the audio cut the picture goes on, across a pause too, until the sound rejoins it', async () => {
    await play();
    await toggle('Cut the audio').check();
    await shows('driver', 'fallback');
    await eventually(() => text('warnings')).toContain('suspended');
    await button('Pause').click();
    await shows('state', 'paused');
    const pausedAt = await position();
    await button('Play').click();
    await eventually(position).toBeGreaterThan(pausedAt + 1);
    await shows('driver', 'fallback');

    await toggle('Cut the audio').uncheck();
    await shows('sync', 'locked');
  });

  test('every control has a key', async () => {
    await page.getByRole('slider').focus();
    await page.keyboard.press('Home');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowLeft');
    await shows('time', '0:01.0');
    await page.keyboard.press('Space');
    await shows('state', 'playing');
    await page.keyboard.press('Space');
    await shows('state', 'paused');
    for (const [key, name] of Object.entries({ s: 'Inject stutter', b: 'Bypass sync', c: 'Cut the audio' })) {
      await page.keyboard.press(key);
      expect(await toggle(name).isChecked()).toBe(true);
    }
    await page.keyboard.press('n');
    await shows('state', 'skipped');
  });

  test('a file that is not audio is refused by name, as text, and the cinematic still plays', async () => {
    await drop(`${MARKUP_NAME}.wav`, Buffer.from('This is not audio.'));
    await eventually(() => text('warnings')).toContain(`“${MARKUP_NAME}.wav” cannot be played`);
    expect(await page.getByAltText('injected').count()).toBe(0);
    await play();
  });

  test('a dropped file plays as the dialogue, to its end, with its name as text', async () => {
    await drop(`${MARKUP_NAME}.wav`, wav(30));
    await shows('words', `${MARKUP_NAME}.wav`);
    await shows('sync', 'locked');
    expect(await text('length')).toBe('0:35.2');
    expect(await text('warnings')).not.toContain('blob:');
    expect(await page.getByAltText('injected').count()).toBe(0);
  });

  test('a chosen file plays too, and Reset brings back the script', async () => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('choose one').click()]);
    await chooser.setFiles({ name: 'take two.wav', mimeType: 'audio/wav', buffer: wav(2) });
    await shows('file-name', 'take two.wav');
    await shows('state', 'playing');
    expect(await text('length')).toBe('0:27.2');

    await page.getByRole('link', { name: 'Reset' }).click();
    await button('Play with sound').waitFor();
    await scrubTo(7.5);
    await shows('words', 'Imagine a butterfly.');
  });
});

describe('without Web Audio', () => {
  beforeAll(() => open({ width: 1280, height: 720 }, withoutWebGl, withoutWebAudio));

  test('the cinematic plays on frame time, and says why', async () => {
    const words = await record('words');
    await button('Play with sound').click();
    await shows('driver', 'fallback');
    await eventually(() => text('warnings')).toContain('no Web Audio');
    await eventually(words).toContain('Sync test, take nine. One tiny tap on the bell, Otto.');
    expect(await toggle('Cut the audio').isDisabled()).toBe(true);
  });

  test('it links to the slow-motion page, which links back', async () => {
    await page.getByRole('link', { name: 'Slow down any sound' }).click();
    await page.getByRole('link', { name: 'Watch the cutscene' }).click();
    await button('Skip').waitFor();
  });
});
