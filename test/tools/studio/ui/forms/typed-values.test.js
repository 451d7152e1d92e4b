import { expect, test } from 'vitest';
import { valueOfText } from '../../../../../lib/tools/studio/ui/forms/value-text.ts';
import {
  explainTime,
  textOfTime,
  timeOfText,
  timeValueOfText,
} from '../../../../../lib/tools/studio/ui/forms/time-text.ts';
import { editorOf } from '../../support.js';

test.each([
  ['-6 dB', ['number'], -6],
  ['10%', ['number'], 0.1],
  ['0,5x', ['number'], 0.5],
  ['250 ms', ['number', 'string'], 0.25],
  ['45f', ['number', 'string'], '45f'],
  ['0.1, 4f', ['number', 'string', 'array'], [0.1, '4f']],
  ['5', ['string', 'object'], '5'],
  ['1, two', ['string', 'object'], '1, two'],
  ['5 s', [], '5 s'],
  ['{"a":1}', [], { a: 1 }],
])('"%s", typed into a field that takes %j, is %j', (text, types, value) => {
  expect(valueOfText(text, { types: new Set(types) }, false)).toEqual(value);
});

test.each([
  ['90', 'frames', 30, 3],
  ['90', 'seconds', 30, 90],
  ['1,5 s', 'frames', 30, 1.5],
  ['1:30', 'frames', 30, 90],
  ['hit+1', 'frames', 30, 5],
  ['00:00:01:15', 'timecode', 30, 1.5],
  ['00:00:01:30', 'timecode', undefined, 1.5],
  ['soon', 'frames', 30, undefined],
])('"%s", typed into a clock that shows %s at an fps of %s, is %s', async (text, ruler, fps, seconds) => {
  const editor = await editorOf({ fps, tracks: [{ type: 'marker', markers: [{ name: 'hit', at: 4 }] }] });
  expect(timeOfText(text, { unit: ruler, times: editor.state.value.times })).toBe(seconds);
});

const TIME = { types: new Set(['number', 'string']) };
const rulerOf = async (unit, fps) => {
  const editor = await editorOf({ fps, tracks: [{ type: 'marker', markers: [{ name: 'hit', at: 4 }] }] });
  return { unit, times: editor.state.value.times };
};

test.each([
  ['90', 'frames', 30, '90f', 3],
  ['90', 'timecode', 30, '90f', 3],
  ['90', 'seconds', 30, 90, 90],
  ['250', 'frames', undefined, 4.166666666667, 250 / 60],
  ['90f', 'seconds', undefined, 1.5, 1.5],
  ['hit-30f', 'frames', undefined, 'hit-0.5', 3.5],
  ['00:00:01:30', 'frames', undefined, 1.5, 1.5],
  ['1,5 s', 'frames', 30, 1.5, 1.5],
  ['250 ms', 'frames', 30, 0.25, 0.25],
  ['1:30', 'frames', 30, 90, 90],
  ['4.166667', 'seconds', 60, '250f', 250 / 60],
  ['hit+1', 'frames', 30, 'hit+1', 5],
])(
  '"%s" means the same in a field as in the clock, with a ruler in %s at an fps of %s',
  async (text, unit, fps, stored, seconds) => {
    const ruler = await rulerOf(unit, fps);
    expect([timeValueOfText(text, TIME, true, ruler), timeOfText(text, ruler)]).toEqual([
      stored,
      expect.closeTo(seconds, 10),
    ]);
  },
);

test.each([
  [1.5, 'frames', '45f'],
  [1.51, 'frames', '1.51 s'],
  ['45f', 'seconds', '1.5 s'],
  [1.5, 'timecode', '00:00:01:15'],
  ['hit+1', 'frames', 'hit+1'],
  [[0.5, '3f'], 'frames', '15f, 3f'],
])('a field shows %j, with a ruler in %s, as "%s", which reads back as the same time', async (value, unit, shown) => {
  const ruler = await rulerOf(unit, 30);
  const shape = { types: new Set([...TIME.types, ...(Array.isArray(value) ? ['array'] : [])]) };
  const secondsOf = (times) => [times].flat().map((time) => ruler.times.read(time));
  expect(textOfTime(value, ruler)).toBe(shown);
  expect(secondsOf(timeValueOfText(shown, shape, true, ruler))).toEqual(secondsOf(value));
});

test('the note under a time field names the unit of a bare number, even if the field is empty', async () => {
  expect(explainTime(undefined, await rulerOf('timecode', 30))).toBe('Numbers are frames.');
  expect(explainTime('hit', await rulerOf('seconds', 30))).toBe('4 s, 120f. Numbers are seconds.');
  expect(explainTime('hit+10', await rulerOf('frames', 30))).toMatch(/^14 s, 420f. An offset is in seconds/);
});

test.each(['5 dB', '50%', '-3', '1e3'])('"%s" is not taken for a time', async (text) => {
  expect(timeOfText(text, await rulerOf('seconds', 30))).toBeUndefined();
});
