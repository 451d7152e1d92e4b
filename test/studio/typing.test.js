import { expect, test } from 'vitest';
import { commandFor, COMMANDS } from '../../lib/studio/commands.ts';
import { valueOfText } from '../../lib/studio/ui/entry.ts';
import { timeOfText } from '../../lib/studio/ui/time-entry.ts';
import { editorOf } from './support.js';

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
  expect(timeOfText(text, { unit: ruler, times: editor.edition.value.times })).toBe(seconds);
});

test.each([
  ['a letter with Command', { key: 'z', code: 'KeyY', metaKey: true }, 'undo'],
  ['a letter that is not Latin', { key: 'я', code: 'KeyZ', ctrlKey: true }, 'undo'],
  ['a sign that takes AltGr', { key: ']', code: 'Digit9', ctrlKey: true, altKey: true }, 'next'],
  ['a suggestion that is picked', {}, undefined],
])('the key event of %s finds its command, if it has one', (_, event, name) => {
  expect(commandFor(event)).toBe(COMMANDS[name]);
});
