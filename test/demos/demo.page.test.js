import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { peakOver, withMeter } from './meter.js';
import {
  button,
  drop,
  eventually,
  MARKUP_NAME,
  page,
  record,
  serveDemos,
  shows,
  skipToEnd,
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

const FIRST_LINE = 'Pip Sync test, take… nine. One tiny tap on the bell, Otto.';
/** The places of three lines among the scrubber's marks. */
const [HATE, STOP, DING] = [4, 8, 10];

/** From here the film plays on into the hold, which repeats for as long as a test takes. */
const AFTER_THE_QUESTION = 7.6;

const scrubber = () => page.getByRole('slider', { name: 'Position' });
const position = async () => Number(await scrubber().inputValue());
const driftMs = async () => parseFloat((await text('drift')).replace('−', '-'));

function frames(count) {
  return page.evaluate(async (total) => {
    for (let i = 0; i < total; i++) await new Promise(globalThis.requestAnimationFrame);
  }, count);
}

const menu = (name) => page.getByRole('combobox', { name });
const subtitles = () => page.getByRole('log', { name: 'Subtitles' }).locator('p');
const reads = (...lines) => eventually(() => subtitles().allTextContents()).toEqual(lines);

/** Every subtitle that appears from now on, however briefly. */
async function recordSubtitles() {
  const seen = await page.locator('#stage').evaluateHandle((stage) => {
    const lines = new Set();
    const observer = new MutationObserver(() => {
      for (const line of stage.querySelectorAll('.twopop-line')) lines.add(line.textContent);
    });
    observer.observe(stage, { childList: true, subtree: true });
    return lines;
  });
  return () => seen.evaluate((lines) => [...lines]);
}

/** Clicks the scrubber a share of the way through one of its marks. */
async function scrubToMark(kind, index, share) {
  const { x, y, width } = await page.locator(`#marks .${kind}`).nth(index).boundingBox();
  await page.mouse.click(x + share * width, y + 1);
}

async function scrubTo(runningTime) {
  const slider = scrubber();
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
    await scrubTo(14.7);
    await reads('Otto I hate butterflies.');
    expect(await text('state')).toBe('idle');
    expect(await page.locator('#no-webgl').isVisible()).toBe(false);
  });

  test('it plays through the slow motion on the audio clock, and finds every target and file', async () => {
    const [scales, drivers, warnings] = [await record('time-scale'), await record('driver'), await record('warnings')];
    await scrubTo(24.2);
    await button('Play').click();
    await eventually(position).toBeGreaterThan(29);
    expect(await scales()).toContain('0.15×');
    await shows('time-scale', '1.00×');
    expect(await drivers()).not.toContain('bypass');
    await shows('driver', 'audio');
    // A starved machine may stall its audio device, and is rightly warned of that.
    expect((await warnings()).join()).not.toMatch(
      /left out|in part|cannot blend|\.ogg|no audio|note tracks|instrument/,
    );
  });

  test('after a scrub it plays on to its end, and offers to play again', async () => {
    await scrubTo(42.8);
    await shows('state', 'finished');
    await button('Play again').waitFor();
  });
});

// The controls do not depend on the picture, and software WebGL would take most of the machine.
describe('without WebGL', () => {
  beforeAll(() => open({ width: 1280, height: 720 }, withoutWebGl));

  afterEach(async () => {
    for (const name of ['Inject stutter', 'Bypass sync', 'Cut the audio']) await toggle(name).uncheck();
    await skipToEnd();
  });

  async function play() {
    await button('Play').click();
    await shows('sync', 'locked');
  }

  test('the page says why there is no picture, and still plays its subtitles', async () => {
    expect(await page.getByText('this browser has no WebGL').isVisible()).toBe(true);
    const words = await recordSubtitles();
    await button('Play with sound').click();
    await eventually(words).toContain(FIRST_LINE);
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
    const { x, y, width, height } = await scrubber().boundingBox();
    await page.mouse.move(x + 20, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 8, y + height / 2, { steps: 3 });
    await shows('state', 'paused');
    const heldAt = await position();
    expect(heldAt).toBeCloseTo(43.8 / 8, 0);
    await page.mouse.up();
    await eventually(position).toBeGreaterThan(heldAt);
  });

  test('skip stops at the question, and then goes to the end', async () => {
    await play();
    await button('Skip').click();
    await shows('state', 'waiting');
    await reads('Otto Define “tiny”.');
    await button('Skip').click();
    await shows('time', await text('length'));
  });

  test('stutter costs no sync on the audio clock, and in bypass leaves the picture behind', async () => {
    await scrubTo(AFTER_THE_QUESTION);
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
    await scrubTo(AFTER_THE_QUESTION);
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
    await scrubber().focus();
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
    await page.keyboard.press('l');
    await shows('time', '0:05.6');
    await page.keyboard.press('n');
    await shows('state', 'waiting');
    await page.keyboard.press('n');
    await shows('state', 'skipped');
  });

  test('a file that is not audio is refused by name, as text, and the cinematic still plays', async () => {
    await drop(`${MARKUP_NAME}.wav`, Buffer.from('This is not audio.'));
    await eventually(() => text('warnings')).toContain(`“${MARKUP_NAME}.wav” cannot be played`);
    expect(await page.getByAltText('injected').count()).toBe(0);
    await play();
  });

  test('a dropped file plays as the first line, the film makes room for it, and its name stays text', async () => {
    await drop(`${MARKUP_NAME}.wav`, wav(30));
    await reads(`Pip ${MARKUP_NAME}.wav`);
    await shows('sync', 'locked');
    // 43.8 s, with 30 s in place of a line of 4.6 s.
    expect(await text('length')).toBe('1:09.2');
    expect(await text('warnings')).not.toContain('blob:');
    expect(await page.getByAltText('injected').count()).toBe(0);
  });

  test('a chosen file plays too, and Reset brings back the script', async () => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('choose one').click()]);
    await chooser.setFiles({ name: 'take two.wav', mimeType: 'audio/wav', buffer: wav(2) });
    await shows('file-name', 'take two.wav');
    await shows('state', 'playing');
    expect(await text('length')).toBe('0:41.2');

    await page.getByRole('link', { name: 'Reset' }).click();
    await button('Play with sound').waitFor();
    await scrubTo(3);
    await reads(FIRST_LINE);
  });
});

describe('dialogue', () => {
  beforeAll(() => open({ width: 1280, height: 720 }, withoutWebGl, withMeter));

  const lastsAsGerman = () => eventually(() => text('length')).toMatch(/^0:57\.[56]$/); // decoders differ by some ms
  const enough = () => button('That’s enough butterfly');
  const ding = () => button('Cue the ding');

  test('lines that overlap are both shown, in the language chosen for subtitles, with the timing of the voices', async () => {
    await scrubToMark('line', STOP, 0.2);
    await reads('Otto One tiny tap.', 'Pip Otto? Otto, wait!');
    await menu('Subtitles').selectOption('日本語');
    await reads('オットー ちょこんと一回。', 'ピップ オットー？ ねえ、待って！');
    await menu('Subtitles').selectOption('العربية');
    await reads('أوتو نقرة صغيرة واحدة.', 'بيب أوتو؟ أوتو، انتظر!');
    expect(await subtitles().first().getAttribute('dir')).toBe('rtl');
    expect([await text('length'), await text('state')]).toEqual(['0:43.8', 'idle']);
    await menu('Subtitles').selectOption('Off');
    await reads();
    await menu('Subtitles').selectOption('As spoken');
    await reads('Otto One tiny tap.', 'Pip Otto? Otto, wait!');
  });

  test('the question keeps its music, is asked with subtitles off and in German, and a key takes the second branch', async () => {
    await scrubToMark('line', 1, 0.8);
    await menu('Subtitles').selectOption('Off');
    await button('Play').click();
    await button('Imagine a butterfly.').waitFor();
    expect(await page.locator('#go-on').isVisible()).toBe(false);
    // All else that sounds here is the wind, which stays under 0.05.
    await eventually(() => peakOver(0.3)).toBeGreaterThan(0.07);
    await menu('Subtitles').selectOption('Deutsch');
    await button('Stell dir einen Schmetterling vor.').focus();
    await page.keyboard.press('2');
    await reads('Pip Verlass dich einfach auf dein Fingerspitzengefühl.');
    await button('Pause').click();
    await scrubToMark('line', 5, 0.5);
    await menu('Subtitles').selectOption('As spoken');
    await reads('Pip Use your best judgement.');
  });

  test('the hold repeats, with its notes, through a change of voices, until its button is pressed', async () => {
    await scrubToMark('wait', 1, 0.8);
    const times = await record('time');
    await button('Play').click();
    await eventually(async () => (await times()).some((time, i, all) => i > 1 && time < all[i - 1])).toBe(true);
    // All else that sounds here is the wind, which stays under 0.05.
    await eventually(() => peakOver(0.1)).toBeGreaterThan(0.07);

    await menu('Voices').selectOption('Deutsch');
    await lastsAsGerman();
    await shows('sync', 'locked');
    const words = await recordSubtitles();
    await enough().click();
    await eventually(async () => (await words())[0]).toBe('Otto Ich hasse Schmetterlinge. Ausnahmslos.');
    expect(await enough().isVisible()).toBe(false);
  });

  test('a change of voices in a pause keeps the pause, and the place in the line', async () => {
    await button('Pause').click();
    await scrubToMark('line', HATE, 0.5);
    await menu('Voices').selectOption('English');
    await reads('Otto I hate butterflies.');
    await shows('state', 'paused');
    // In English the line runs from 13.94 s to 15.53 s.
    await eventually(position).toBeCloseTo(14.73, 0.7);
  });

  test('at the wait for the ding the story stands still, and the crickets play on', async () => {
    await menu('Voices').selectOption('Deutsch');
    await lastsAsGerman();
    await scrubToMark('line', DING, 0.9);
    await button('Play').click();
    await shows('state', 'waiting');
    const waitingAt = await position();
    await eventually(() => peakOver(0.3)).toBeGreaterThan(0.005);
    expect(await position()).toBe(waitingAt);
    expect(await ding().isVisible()).toBe(true);
  });

  test('a save outlives the page, with its language and its wait, which Enter releases', async () => {
    expect(await button('Restore').isDisabled()).toBe(true);
    await button('Save').click();
    await page.reload();
    await eventually(() => text('saved')).toMatch(/^Saved at 0:45\.[89]$/);
    expect(await text('length')).toBe('0:43.8');
    await button('Restore').click();
    await shows('state', 'waiting');
    await reads('Pip (lautlos) Müsste es jetzt nicht bimmeln?');
    expect(await menu('Voices').inputValue()).toBe('de');

    await page.keyboard.press('Enter');
    await eventually(position).toBeGreaterThan(46.1);
    expect(await ding().isVisible()).toBe(false);
  });

  test('the headphones switch makes every placed stem binaural', async () => {
    const models = () => page.evaluate(() => [...new Set([...globalThis.panners].map((node) => node.panningModel))]);
    expect(await models()).toEqual(['equalpower']);
    await toggle('Headphones').check();
    await eventually(models).toEqual(['HRTF']);
    await toggle('Headphones').uncheck();
  });

  test('a damaged save is refused with the reason, and the film plays on', async () => {
    await page.evaluate(() => {
      const key = localStorage.key(0);
      localStorage.setItem(key, localStorage.getItem(key).replace('"outline"', '"lost"'));
    });
    await button('Restore').click();
    await eventually(() => text('warnings')).toContain('The snapshot cannot be restored');
    expect(await position()).toBeGreaterThan(46.1);
  });

  test('the dialogue volume silences a voice, and leaves the rest', async () => {
    const volume = page.getByRole('slider', { name: 'Dialogue volume' });
    await drop('hum.wav', wav(30, 220, 32000));
    await reads('Pip hum.wav');
    await eventually(() => peakOver(0.1)).toBeGreaterThan(0.3);
    await volume.press('Home');
    await eventually(() => peakOver(0.3)).toBeLessThan(0.2);
    await eventually(() => peakOver(0.1)).toBeGreaterThan(0.005);
    await reads('Pip hum.wav');
  });
});

describe('without Web Audio', () => {
  beforeAll(() => open({ width: 1280, height: 720 }, withoutWebGl, withoutWebAudio));

  test('the cinematic plays on frame time, and says why', async () => {
    const words = await recordSubtitles();
    await button('Play with sound').click();
    await shows('driver', 'fallback');
    await eventually(() => text('warnings')).toContain('no Web Audio');
    await eventually(words).toContain(FIRST_LINE);
    expect(await toggle('Cut the audio').isDisabled()).toBe(true);
    expect(await toggle('Headphones').isDisabled()).toBe(true);
  });

  test('it still changes language, and waits', async () => {
    const length = await text('length');
    await menu('Voices').selectOption('Deutsch');
    await eventually(() => text('length')).not.toBe(length);
    await scrubToMark('line', DING, 0.9);
    await reads('Pip (lautlos) Müsste es jetzt nicht bimmeln?');
    await shows('state', 'waiting');
    await button('Cue the ding').click();
    await shows('state', 'playing');
  });

  test('it links to the slow-motion page, which links back', async () => {
    await page.getByRole('link', { name: 'Slow down any sound' }).click();
    await page.getByRole('link', { name: 'Watch the cutscene' }).click();
    await button('Skip').waitFor();
  });
});
