import { mediaClock } from 'twopop/audio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { stubGestures, VirtualElement } from '../../adapters/engines/virtual-page.js';
import { cueTrack, largest, rewinds, rig } from '../../support/play.js';

async function elementRig(fields, settings) {
  const gesture = stubGestures();
  const element = new VirtualElement(settings);
  const audio = mediaClock(element);
  const play = rig({ duration: 10, ...fields }, { audio }, element).start();
  // The element answers play() with a promise.
  await Promise.resolve();
  const error = () => play.last.storyTime - element.currentTime;
  const expectInStep = () =>
    expect([play.last.driver, element.paused, error()]).toEqual(['audio', false, expect.closeTo(0, 3)]);
  return Object.assign(play, { element, audio, gesture, error, expectInStep });
}

describe('dilation', () => {
  test('is the playback rate at unchanged pitch, set in steps on a ramp and exactly after it', async () => {
    const dilation = [{ from: 1, to: 5, speed: 0.5, ramp: 1.5 }];
    const play = await elementRig({ dilation }, { preservesPitch: false });
    const errors = [];
    while (play.step(1000 / 240).storyTime < 3) errors.push(play.error());
    expect(play.element).toMatchObject({ playbackRate: expect.closeTo(0.5, 9), preservesPitch: true });
    expect(play.element.rates.length).toBeLessThan(20);
    expect(largest(errors)).toBeLessThan(0.01);
    play.run(5);
    expect([play.element.playbackRate, play.codes]).toEqual([1, []]);
  });

  test('follows the curve while the page is hidden, on a timer that ends with the play', async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const page = Object.assign(new EventTarget(), { hidden: false });
    vi.stubGlobal('document', page);
    const play = await elementRig({ dilation: [{ from: 1, to: 2, speed: 0.25 }] });
    play.run(0.5);
    expect(vi.getTimerCount()).toBe(0);
    Object.assign(page, { hidden: true }).dispatchEvent(new Event('visibilitychange'));
    for (let ms = 0; ms < 6500; ms += 4) {
      play.element.advance(4);
      vi.advanceTimersByTime(4);
    }
    expect([play.element.rates, play.step().storyTime]).toEqual([[0.25, 1], expect.closeTo(4, 0.5)]);
    play.director.stop();
    expect(vi.getTimerCount()).toBe(0);
  });

  test('of 16 is played, and beyond it the picture goes on alone until it is back in range', async () => {
    const play = await elementRig({ dilation: [{ from: 1, to: 1.1, dilation: 16 }] });
    play.run(1.5);
    expect([play.element.playbackRate, play.codes]).toEqual([1 / 16, []]);
    play.director.setDilation(2);
    const from = play.run(0.1).storyTime;
    expect(play.run(0.32)).toMatchObject({ driver: 'fallback', storyTime: expect.closeTo(from + 0.01, 3) });
    expect([play.element.paused, play.codes]).toEqual([true, ['bad-dilation']]);
    play.run(5);
    play.expectInStep();
    expect([play.element.playbackRate, rewinds(play.frames)]).toEqual([0.5, 0]);
  });

  test.each([
    ['Firefox/140.0', 10, ['bad-dilation']],
    ['Firefox/140.0', 8, []],
    ['Chrome/140.0', 10, []],
  ])('in %s, of %i, warns %j of muting, and is followed', async (userAgent, dilation, codes) => {
    vi.stubGlobal('navigator', { userAgent });
    const play = await elementRig({ dilation: [{ at: 0, dilation }] });
    play.run(1);
    play.expectInStep();
    expect(play.codes).toEqual(codes);
    expect(play.director.activeWarnings).toEqual(play.warnings);
    play.director.setDilation(0.5);
    play.run(1);
    expect(play.director.activeWarnings).toEqual([]);
  });
});

describe('sound that leaves', () => {
  test('blocked autoplay is not waited for, and is started inside the first gesture that counts', async () => {
    const play = await elementRig({ tracks: [cueTrack(0, 1)] }, { isAllowed: false });
    expect(play.run(1)).toMatchObject({ driver: 'fallback', storyTime: expect.closeTo(1, 6) });
    play.gesture('keydown');
    await Promise.resolve();
    play.run(2);
    play.element.isAllowed = true;
    play.gesture();
    expect(play.element.paused).toBe(false);
    expect(play.run(1).storyTime).toBeCloseTo(4, 6);
    play.expectInStep();
    expect([play.codes, play.names]).toEqual([['autoplay-blocked'], 'ab']);
  });

  test.each(['pause', 'stop'])('a gesture after %s() starts nothing', async (command) => {
    const play = await elementRig({}, { isAllowed: false });
    play.run(1);
    play.director[command]();
    play.element.isAllowed = true;
    play.gesture();
    expect(play.element.paused).toBe(true);
  });

  test('a short wait for data holds the picture; a long one pauses the element, which then joins', async () => {
    const play = await elementRig();
    play.run(1);
    play.element.isStarved = true;
    expect(play.run(0.2)).toMatchObject({ driver: 'audio', sync: 'holding', storyTime: expect.closeTo(1, 6) });
    expect(play.run(1.8)).toMatchObject({ driver: 'fallback', storyTime: expect.closeTo(2.75, 6) });
    expect(play.element.paused).toBe(true);
    play.element.isStarved = false;
    expect(play.run(1).storyTime).toBeCloseTo(3.75, 6);
    play.expectInStep();
    expect(play.warnings).toMatchObject([{ code: 'audio-stalled', message: expect.stringContaining('data') }]);
  });

  test('a join that has to buffer is made again, and does not hold the picture', async () => {
    const play = await elementRig({}, { isLoaded: false });
    play.run(3);
    Object.assign(play.element, { isLoaded: true, seekMs: [1000] });
    expect(play.run(2).storyTime).toBeCloseTo(3, 6);
    play.expectInStep();
    expect(play.codes).toEqual(['audio-timeout']);
  });

  test.each([
    [2, '', 'fetch-failed'],
    [3, '', 'decode-failed'],
    [4, 'MEDIA_ELEMENT_ERROR: Format error', 'fetch-failed'],
    [4, 'DEMUXER_ERROR_COULD_NOT_OPEN', 'decode-failed'],
  ])('the media error %i "%s" is a %s at once, and a reload joins', async (code, message, warning) => {
    const play = await elementRig();
    play.run(1);
    play.element.error = { code, message };
    expect(play.run(1).storyTime).toBeCloseTo(2, 6);
    expect(play.warnings).toMatchObject([{ code: warning, message: expect.stringContaining('intro.ogg') }]);
    play.element.error = null;
    play.run(1);
    play.expectInStep();
  });

  test('an element with no source is not waited for, but one that was just given its source is', async () => {
    const empty = await elementRig({}, { isLoaded: false, networkState: 0 });
    expect([empty.run(1).storyTime, empty.codes]).toEqual([expect.closeTo(1, 6), ['fetch-failed']]);
    const fresh = await elementRig({}, { isLoaded: false, networkState: 3 });
    fresh.element.networkState = 2;
    expect([fresh.run(1).state, fresh.codes]).toEqual(['loading', []]);
  });

  test('a place that the element cannot seek to is played in silence, and one that it can is heard', async () => {
    const play = await elementRig({}, { seekableTo: 0 });
    play.run(1);
    play.director.seek(5);
    expect([play.run(1).storyTime, play.element.paused]).toEqual([expect.closeTo(6, 1), true]);
    expect(play.warnings).toMatchObject([{ message: expect.stringContaining('range requests') }]);
    play.director.seek(0);
    play.run(1);
    play.expectInStep();
  });
});

describe('the file', () => {
  test.each([
    [2, ['audio-ended']],
    [3.9, []],
    [4, []],
    [20, []],
  ])('of %s s leaves a timeline of 4 s on time, and warns %j', async (length, codes) => {
    const play = await elementRig({ duration: 4 }, { length });
    expect([play.finish(), play.codes, play.element.paused]).toEqual([expect.closeTo(4, 1), codes, true]);
  });

  test('that has ended is not started over by a resume', async () => {
    const play = await elementRig({}, { length: 1 });
    play.run(2);
    play.director.pause();
    play.director.resume();
    expect([play.run(1).storyTime, play.element.paused]).toEqual([expect.closeTo(3, 1), true]);
  });

  test('that turns out to end before the starting place is not waited for', async () => {
    const play = await elementRig({}, { length: 1, isLoaded: false });
    play.director.seek(5);
    play.step();
    play.element.isLoaded = true;
    expect([play.run(1).storyTime, play.codes]).toEqual([expect.closeTo(6, 1), ['audio-ended']]);
  });

  test.each([1, 2, 20])('of %i s is heard in each pass of a loop of 2 s', async (length) => {
    const play = await elementRig({ duration: 2, tracks: [cueTrack(0.2)] }, { length });
    play.director.loop = true;
    expect(play.run(6.5).storyTime).toBeGreaterThan(0.5 - 4 / 60);
    play.expectInStep();
    expect(play.names).toBe('aaaa');
  });
});

test('a slow seek holds the picture, and a hundred pauses add no offset', async () => {
  const play = await elementRig({}, { seekMs: [500] });
  play.director.seek(3);
  expect(play.run(0.4)).toMatchObject({ storyTime: 3, sync: 'holding' });
  for (let cycle = 0; cycle < 100; cycle++) {
    play.director.pause();
    play.run(0.05);
    play.director.resume();
    play.run(0.05);
  }
  play.expectInStep();
  expect(play.codes).toEqual([]);
});

test.each(['stop', 'skip', 'dispose'])('%s() in slow motion leaves the element as it was found', async (exit) => {
  const found = { playbackRate: 1.5, preservesPitch: false, loop: true };
  const play = await elementRig({ dilation: [{ at: 1, dilation: 4 }] }, found);
  expect(play.element).toMatchObject({ playbackRate: 1, preservesPitch: true, loop: false });
  play.run(2);
  play.director[exit]();
  expect(play.element).toMatchObject({ ...found, paused: true });
});

test.each([undefined, null, 'intro.ogg', {}])('%j is refused, with the fix', (value) => {
  expect(() => mediaClock(value)).toThrow('new Audio(url)');
});
