import { expect, it } from 'vitest';
import { imported, refusal } from '../subtitles/importing.js';

it.each([
  'Start (s)\tDuration (s)\tLabel\n1.5\t1\tintro\n',
  'onset,duration,label\n1.5,1,intro\n',
  'No,Start,End,Label\n1,1.5,2.5,intro\n',
  'Text;End;Start\nintro;2,5;1,5\n',
  'Start time [s]\tEnd time [s]\tDescription\n1.5\t2.5\tintro\n',
])('the header of %j says what its columns are', async (file) => {
  expect((await imported(file)).items).toEqual([{ name: 'intro', at: 1.5, duration: 1 }]);
});

it.each([
  ['Begin\tLength of it\tWhat\n1.5\t1\tintro\n', /second column.*"Length of it".*Title the columns/],
  ['Row\tBegin\tUntil\tWhat\n7\t1.5\t2.5\tintro\n', /second column.*"Begin"/],
  ['Start (ms)\tEnd (ms)\tLabel\n150\t250\tintro\n', /in seconds.*"Start \(ms\)"/],
  ['1\t1.5\t2.5\tintro\n2\t3\t4\tfall\n', /number the rows/],
  ['start\tend\ttext\n0\t2400\tHello\n', /"2400" is a whole number.*milliseconds/],
])('%j is not taken for labels', async (file, message) => {
  expect((await refusal(file)).message).toMatch(message);
});

it('whole seconds are read when they are few, or are said to be seconds', async () => {
  expect((await imported('1\t1\t3 knocks\n')).items).toEqual([{ name: '3 knocks', at: 1 }]);
  expect((await imported('0\t2400\tact\n', { timeUnit: 'seconds' })).items).toMatchObject([{ duration: 2400 }]);
});
