import { expect, test } from 'vitest';
import { formatTimecode, frameRate, parseTime } from '../../lib/core/time/timecode.ts';
import { rig } from '../support/play.js';

const seconds = (text, fps) => parseTime(text, frameRate(fps)).seconds;

test('frames and timecode name the same instant', () => {
  expect(seconds('1071f', 60)).toBe(17.85);
  expect(seconds('00:00:17:51', 60)).toBe(17.85);
  expect(seconds(' 1071 F ', 60)).toBe(17.85);
  expect(seconds('01:00:00:00', 25)).toBe(3600);
});

test('NTSC rates are exact fractions, however they are written', () => {
  for (const fps of [23.976, 23.98, 24000 / 1001]) expect(seconds('24000f', fps)).toBe(1001);
  expect(seconds('60000f', 59.94)).toBe(1001);
  expect(seconds('25f', 12.5)).toBe(2);
});

test.each([
  [29.97, 30, 2],
  [59.94, 60, 4],
])('at %s fps, every drop-frame label of 21 minutes is the frame after the label before', (fps, nominal, skipped) => {
  const two = (value) => String(value).padStart(2, '0');
  const wrong = [];
  let count = 0;
  for (let label = 0; label < 21 * 60 * nominal; label++) {
    const [minute, second, frame] = [
      Math.floor(label / nominal / 60),
      Math.floor(label / nominal) % 60,
      label % nominal,
    ];
    const text = `00:${two(minute)}:${two(second)};${two(frame)}`;
    const exists = minute % 10 === 0 || second > 0 || frame >= skipped;
    if (seconds(text, fps) !== (exists ? seconds(`${count++}f`, fps) : undefined)) wrong.push(text);
  }
  expect(wrong).toEqual([]);
});

test('an hour of drop-frame timecode is within 4 ms of an hour, and without dropping it is 3.6 s over', () => {
  expect(seconds('01:00:00;00', 29.97)).toBeCloseTo(3599.9964, 4);
  expect(seconds('01:00:00:00', 29.97)).toBeCloseTo(3603.6, 9);
});

test.each([
  ['00:00:01:30', 30, /00 to 29/],
  ['00:61:00:00', 30, /00 to 59/],
  ['00:00:01;15', 25, /29\.97 or 59\.94/],
  ['00:01:00;00', 29.97, /skips this label/],
  ['soon', 30, /seconds .* frames .* timecode/],
])('%s at %s fps is refused with the fix', (text, fps, fix) => {
  expect(parseTime(text, frameRate(fps)).fix).toMatch(fix);
});

test('a key on each of 100,000 frames at 30 fps shows on exactly its frame, with no rounding to the one before', () => {
  const keys = Array.from({ length: 100_000 }, (_, frame) => ({ at: `${frame}f`, value: frame, ease: 'step' }));
  const shown = { frame: -1 };
  const play = rig({ fps: 30, tracks: [{ type: 'property', target: 'frame', keys }] }, { bind: shown });
  let wrong = 0;
  for (let frame = 0; frame < keys.length; frame++) {
    play.director.seek(frame * (1 / 30));
    play.director.update(0);
    if (shown.frame !== frame) wrong++;
  }
  expect(wrong).toBe(0);
});

test.each([24, 23.976, 25, 29.97, 59.94, 60, 120])(
  'at %s fps, the label written for a frame reads back as that frame',
  (fps) => {
    const wrong = [];
    for (let frame = 0; frame < 4000 * fps; frame += frame < 40_000 ? 1 : 97) {
      const start = seconds(`${frame}f`, fps);
      const labels = [start, start + 0.99 / fps].map((time) => formatTimecode(time, frameRate(fps)));
      if (labels[0] !== labels[1] || seconds(labels[0], fps) !== start) wrong.push(frame);
    }
    expect(wrong).toEqual([]);
  },
);
