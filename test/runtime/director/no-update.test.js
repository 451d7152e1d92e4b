import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { rig } from '../../support/play.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

function playing() {
  const play = rig({ duration: 1 });
  void play.director.play();
  return play;
}

test('a play with no update for 3 s warns once, and plays when updates come', () => {
  const play = playing();
  vi.advanceTimersByTime(2900);
  expect(play.codes).toEqual([]);
  vi.advanceTimersByTime(60_000);
  expect(play.warnings).toEqual([
    { severity: 'warning', path: [], code: 'no-update', message: expect.stringContaining('director.update(now)') },
  ]);
  expect([play.run(1.1).state, vi.getTimerCount()]).toEqual(['finished', 0]);
});

test('a later play warns too, if the game has stopped updating since the first', () => {
  const play = playing();
  play.run(1.1);
  void play.director.play();
  vi.advanceTimersByTime(3000);
  expect(play.codes).toEqual(['no-update']);
});

test.each([
  ['one update', (play) => play.step()],
  ['stop', ({ director }) => director.stop()],
  ['skip', ({ director }) => director.skip()],
  ['dispose', ({ director }) => director.dispose()],
])('%s cancels the warning and its timer', (_, act) => {
  const play = playing();
  act(play);
  expect(vi.getTimerCount()).toBe(0);
  vi.advanceTimersByTime(60_000);
  expect(play.codes).toEqual([]);
});

test.each([
  ['in a hidden tab', (_, hidden) => vi.stubGlobal('document', { hidden })],
  ['while paused', ({ director }, isPaused) => (isPaused ? director.pause() : director.resume())],
])('time %s does not count', (_, setAway) => {
  const play = playing();
  setAway(play, true);
  vi.advanceTimersByTime(60_000);
  setAway(play, false);
  vi.advanceTimersByTime(2000);
  expect(play.codes).toEqual([]);
  vi.advanceTimersByTime(1000);
  expect(play.codes).toEqual(['no-update']);
});

test('the timer does not keep Node alive', () => {
  vi.useRealTimers();
  const setInterval = vi.spyOn(globalThis, 'setInterval');
  const play = playing();
  expect(setInterval.mock.results.map(({ value }) => value.hasRef())).toEqual([false]);
  play.director.stop();
  setInterval.mockRestore();
});
