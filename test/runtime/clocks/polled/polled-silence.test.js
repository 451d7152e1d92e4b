import { Director, polledClock } from 'twopop';
import { describe, expect, test } from 'vitest';
import { timelineOf } from '../../../support/play.js';
import { engineRig, seekable } from '../engine-rig.js';

/** The status that the clock source reports to a director after some seconds of play. */
function statusOf(engine, seconds = 0.1) {
  const director = new Director(timelineOf({ duration: 9 }), { audio: polledClock(engine), displayLead: 0 });
  let status;
  director.observe({ onPoll: (answer) => (status = answer.status) });
  void director.play();
  for (let nowMs = 0; nowMs <= seconds * 1000; nowMs += 10) director.update(nowMs);
  return status;
}

describe('a seek past the end of a file of 2 s', () => {
  const stops = (ms) => Math.min(ms, 2000);
  const vanishes = (ms) => (ms < 2000 ? ms : -1);
  const withLength = (engine) => ({ ...seekable(engine), durationMs: () => 2000 });

  test.each([
    ['tells its length and stops there', 0.02, stops, withLength],
    ['tells its length and gives -1', 0.02, vanishes, withLength],
    ['only stops there', 0.35, stops, seekable],
    ['only gives -1', 0.35, vanishes, seekable],
  ])('on an engine that %s holds for at most %s s, and a seek back is followed', (_, longest, report, callbacks) => {
    const play = engineRig({ duration: 9 }, { report, callbacks }).start();
    play.run(1);
    play.director.seek(5);
    expect(6 - play.run(1).storyTime).toBeLessThan(longest);
    play.director.seek(0.5);
    expect(play.run(1)).toMatchObject({ driver: 'audio', errorMs: expect.closeTo(0, 6) });
    expect(play.codes).toEqual(['audio-ended']);
  });
});

test.each([
  ['fetch-failed', 'lost'],
  ['decode-failed', 'lost'],
  ['audio-unavailable', 'lost'],
  ['autoplay-blocked', 'failed'],
  ['audio-timeout', 'pending'],
])('the fault %s means that the sound is %s', (code, status) => {
  const fault = { code, message: 'No sound.' };
  expect(statusOf({ positionMs: () => -1, fault: () => fault })).toBe(status);
});

test.each([
  ['its length', 500],
  ['-1', -1],
  ['0', 0],
])('a file that has ended, and reports %s, is lost', (_, afterMs) => {
  let ms = 0;
  const positionMs = () => ((ms += 10) < 500 ? ms : afterMs);
  expect(statusOf({ positionMs, durationMs: () => 500 }, 1.5)).toBe('lost');
});

test.each(['fault', 'durationMs'])(
  'a %s callback that throws is a warning, and the position is still followed',
  (name) => {
    const play = engineRig({ duration: 9 }, { callbacks: () => ({ [name]: () => JSON.parse('') }) }).start();
    expect(play.run(1)).toMatchObject({ driver: 'audio', errorMs: expect.closeTo(0, 6) });
    expect(play.warnings).toMatchObject([{ code: 'handler-failed', message: expect.stringContaining(name) }]);
  },
);

test.each([
  [{ durationMs: 5000 }, '"durationMs"'],
  [{ context: {} }, 'AudioContext'],
])('the engine %j is refused', (fields, text) => {
  expect(() => polledClock({ positionMs: () => 0, ...fields })).toThrow(text);
});

test.each([0.1, 1])('with frame timestamps rounded to %s ms, a position that stops is a stall after 250 ms', (step) => {
  let nowMs = 0;
  const audio = polledClock({ positionMs: () => Math.min(1000, nowMs) });
  const director = new Director(timelineOf({ duration: 90 }), { audio });
  void director.play();
  for (let frame = 1; director.update(nowMs).driver === 'audio'; frame++) {
    nowMs = Math.round((frame * 1000) / 60 / step) * step;
  }
  expect(nowMs).toSatisfy((ms) => ms >= 1250 && ms < 1300);
});
