import { beforeAll, describe, expect, test } from 'vitest';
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
} from './visitor.js';

const LAPTOP = { width: 1280, height: 720 };
const TONE_HZ = 1760;
/** The RMS level of the tone that `wav` makes. */
const TONE_DB = -15;
/** Longer than any test waits, so that the loop does not come round. */
const LONG_SECONDS = 200;

// The page needs no GPU, and an emulated one would take most of the machine.
serveDemos(['--disable-gpu']);

const radio = (name) => page.getByRole('radio', { name: new RegExp(`^${name}`) });
const slider = (name) => page.getByRole('slider', { name });
const figure = async (id) => parseFloat((await text(id)).replace('−', '-'));
const position = async () => Number(await slider('Position').inputValue());
const shownDocument = async () => JSON.parse(await text('document'));
const hears = (hertz) => eventually(async () => Math.abs((await figure('pitch')) - hertz)).toBeLessThan(3);

async function dilate(dilation) {
  await button(`Dilation ${dilation}`).click();
  await shows('time-scale', `${(1 / dilation).toFixed(2)}×`);
}

async function playTone(name, seconds) {
  await radio('stretch').check();
  await drop(name, wav(seconds, TONE_HZ));
  await shows('file-name', name);
  await hears(TONE_HZ);
}

async function pause() {
  await button('Pause').click();
  await shows('state', 'paused');
}

async function clickAlong(name, share) {
  const { width, height } = await slider(name).boundingBox();
  await slider(name).click({ position: { x: width * share, y: height / 2 } });
}

/** The frequency of the brightest row in the newest column of the spectrogram, which runs from 20 kHz down to 30 Hz. */
function brightestHz() {
  return page.locator('#spectrogram').evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(canvas.width - 1, 0, 1, canvas.height);
    const rows = Array.from(
      { length: canvas.height },
      (_, row) => data[4 * row] + data[4 * row + 1] + data[4 * row + 2],
    );
    const brightest = Math.max(...rows);
    const middle = (rows.indexOf(brightest) + rows.lastIndexOf(brightest) + 1) / 2;
    return 20000 * (30 / 20000) ** (middle / canvas.height);
  });
}

describe('with Web Audio', () => {
  beforeAll(async () => {
    await visit('slow-motion.html', LAPTOP);
    await button('Play with sound').waitFor();
  });

  test('on a laptop every control is in view without scrolling', async () => {
    for (const part of ['html', 'aside']) {
      expect(await page.locator(part).evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
    }
  });

  test("each of the page's own sounds is drawn and heard", async () => {
    await button('Play with sound').click();
    const outlines = new Set();
    for (const [name, file] of Object.entries({ Music: 'tiptoe.ogg', Impact: 'crack.ogg', Voice: 'en/order.ogg' })) {
      await button(name).click();
      await shows('file-name', file);
      await eventually(() => figure('level')).toBeGreaterThan(-60);
      outlines.add(await page.locator('#peaks').getAttribute('d'));
    }
    expect(outlines.size).toBe(3);
  });

  test('a dropped tone keeps its pitch in stretch and falls in varispeed, on the meter and the spectrogram', async () => {
    const sees = (hertz) =>
      eventually(async () => Math.abs(Math.log2((await brightestHz()) / hertz))).toBeLessThan(0.1);
    await playTone('tone.wav', LONG_SECONDS);
    await dilate(4);
    await radio('varispeed').check();
    await hears(TONE_HZ / 4);
    await sees(TONE_HZ / 4);
    await radio('stretch').check();
    await hears(TONE_HZ);
    await sees(TONE_HZ);
  });

  test('a change of mode or hint neither reloads the sound nor moves the playhead back', async () => {
    await clickAlong('Position', 0.25);
    await eventually(position).toBeGreaterThan(LONG_SECONDS / 5);
    await shows('state', 'playing');
    const states = await record('state');
    for (const name of ['speech', 'varispeed', 'trigger', 'realtime', 'stretch', 'none']) {
      const before = await position();
      await radio(name).check();
      await hears(name === 'varispeed' ? TONE_HZ / 4 : TONE_HZ);
      expect(await position()).toBeGreaterThanOrEqual(before);
    }
    expect(await states()).toEqual([]);
  });

  test('muffling takes the top off slow motion, and leaves normal speed alone', async () => {
    await dilate(10);
    await toggle('Muffle as time slows').check();
    await eventually(() => figure('level')).toBeCloseTo(TONE_DB - 19, -0.5);
    await dilate(1);
    await eventually(() => figure('level')).toBe(TONE_DB);
    await toggle('Muffle as time slows').uncheck();
    await dilate(10);
    await eventually(() => figure('level')).toBe(TONE_DB);
  });

  test('the document on show follows the settings', async () => {
    await radio('music').check();
    await toggle('Muffle as time slows').check();
    expect(await shownDocument()).toMatchObject({
      tracks: [{ name: 'sound', mode: 'stretch', content: 'music', clips: [{ src: 'tone.wav', at: 0 }] }],
      rtpcs: [{ name: 'dilation', controls: [{ target: 'sound.lowpassHz' }] }],
    });
    await toggle('Muffle as time slows').uncheck();
    await radio('varispeed').check();
    expect(await text('document')).not.toMatch(/content|rtpcs/);
    expect(await radio('music').isDisabled()).toBe(true);
    expect(await text('calls')).toContain('setDilation(10,');
  });

  test('the slider is logarithmic, from 0.25 to 16', async () => {
    await clickAlong('Dilation', 0.5);
    await shows('time-scale', '0.50×');
    await page.keyboard.press('Home');
    await shows('time-scale', '4.00×');
    await page.keyboard.press('End');
    await hears(TONE_HZ / 16);
  });

  test('bullet time lasts as long as its button or its key is held', async () => {
    await dilate(1);
    await button('Hold for bullet time').hover();
    await page.mouse.down();
    await shows('time-scale', '0.10×');
    await page.mouse.move(0, 0);
    await page.mouse.up();
    await shows('time-scale', '1.00×');
    await page.keyboard.down('b');
    await shows('time-scale', '0.10×');
    await page.keyboard.up('b');
    await shows('time-scale', '1.00×');
  });

  test('keys choose the mode, muffle, seek and play, and the dilation slider keeps its own arrows', async () => {
    await pause();
    await slider('Position').press('Home');
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowLeft', '4', 'm']) await page.keyboard.press(key);
    await shows('time', '0:01.0');
    expect(await shownDocument()).toMatchObject({ tracks: [{ mode: 'realtime' }], rtpcs: [{}] });
    await slider('Dilation').press('ArrowRight');
    await shows('dilation-value', '1.04');
    expect(await text('time')).toBe('0:01.0');
    await page.keyboard.press('m');
    await page.keyboard.press('Space');
    await shows('state', 'playing');
  });

  test('a seek to the very end loops, at the same dilation', async () => {
    await dilate(4);
    await slider('Position').press('Home');
    await slider('Position').press('End');
    await eventually(position).toSatisfy((seconds) => seconds > 0.1 && seconds < LONG_SECONDS / 2);
    await shows('state', 'playing');
    await shows('time-scale', '0.25×');
  });

  test('a triggered clip ends ahead of the playhead, and the page says why, while realtime loops on', async () => {
    await dilate(16);
    await playTone('short.wav', 0.5);
    await radio('trigger').check();
    await page.getByText('waits for the playhead').waitFor();
    await radio('realtime').check();
    await hears(TONE_HZ);
    expect(await page.getByText('waits for the playhead').isVisible()).toBe(false);
  });

  test('a file that is not audio is refused by name, as text, and the last sound plays on', async () => {
    await drop(`${MARKUP_NAME}.wav`, Buffer.from('This is not audio.'));
    await eventually(() => text('warnings')).toContain(`“${MARKUP_NAME}.wav” cannot be played`);
    expect(await page.getByAltText('injected').count()).toBe(0);
    await shows('file-name', 'short.wav');
    await hears(TONE_HZ);
  });

  test('a chosen file plays, with its name as text', async () => {
    const name = `"${MARKUP_NAME}".wav`;
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('choose one').click()]);
    await chooser.setFiles({ name, mimeType: 'audio/wav', buffer: wav(2, 330) });
    await hears(330);
    expect((await shownDocument()).tracks[0].clips[0].src).toBe(name);
    expect(await text('file-name')).toBe(name);
    expect(await text('warnings')).not.toContain('cannot be played');
    expect(await page.getByAltText('injected').count()).toBe(0);
  });

  test('narrowed to the width of a phone the page still fits, with a long file name too', async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    const name = `${'long'.repeat(40)}.wav`;
    await drop(name, wav(1));
    await shows('file-name', name);
    expect(await page.locator('html').evaluate((root) => root.scrollWidth)).toBe(360);
  });
});

test('without Web Audio the page says so', async () => {
  await visit('slow-motion.html', LAPTOP, withoutWebAudio);
  await eventually(() => text('warnings')).toContain('no Web Audio');
  expect(await radio('varispeed').isDisabled()).toBe(true);
});
