import { expect, test } from 'vitest';
import { rig, timelineOf } from '../../support/play.js';
import { dialogue, waitTrack } from '../../support/scripts.js';

const line = (text, at, duration) => ({ id: text, text, at, duration });

function watch(tracks, options) {
  const play = rig(timelineOf({ duration: 9, tracks }, options));
  play.screens = [];
  play.director.subtitles$.subscribe((lines) => play.screens.push(lines.map(({ text }) => text).join('')));
  return play;
}

test('they change only when a line comes or goes, and those that overlap are in the order of their start', () => {
  const play = watch([
    dialogue([line('b', 2, 3), line('d', 5, 1), line(' ', 7, 1)]),
    dialogue([line('a', 1, 3), line('c', 2.5, 0.5)]),
  ]);
  play.start().finish();
  expect(play.screens).toEqual(['', 'a', 'ab', 'abc', 'ab', 'b', 'd', '']);
});

test('they are right after any seek, before play too, and for a subscriber that comes late', () => {
  const play = watch([dialogue([line('a', 1, 1), line('b', 2, 1)])]);
  for (const time of [2.5, 1, 1.9, 2, 3, 2.9]) {
    play.director.seek(time);
    play.step();
  }
  expect(play.screens).toEqual(['', 'b', 'a', 'b', '', 'b']);
  let late;
  play.director.subtitles$.subscribe((lines) => (late = lines));
  expect(late).toEqual([play.director.timeline.lines[1]]);
});

test('they are those of the pose in a frame whose handler seeks', () => {
  const play = watch([dialogue([line('a', 0, 1), line('b', 5, 1)])]).start();
  play.step();
  play.director.timeScale.value$.subscribe((scale) => scale < 1 && play.director.seek(5));
  play.director.setDilation(2);
  play.step();
  expect(play.screens.at(-1)).toBe('a');
  play.step();
  expect(play.screens.at(-1)).toBe('b');
});

test.each(['stop', 'skip', 'dispose'])('%s takes them off the screen', (exit) => {
  const play = watch([dialogue([line('a', 0, 20)])]).start();
  play.director[exit]();
  expect(play.screens).toEqual(['', 'a', '']);
});

test('a word stays long enough to be read, unless the next line comes', () => {
  const lines = [1, 1.5].map((at, index) => ({ at, text: 'ab'[index], audio: 'word' }));
  const play = watch([dialogue(lines)], { audioLengths: { word: 0.2 } }).start();
  play.run(2.4);
  expect(play.screens).toEqual(['', 'a', 'b']);
  play.run(0.2);
  expect(play.screens.at(-1)).toBe('');
});

test('at a wait between two lines, the first stays and the second waits', () => {
  const play = watch([dialogue([line('a', 1, 1), line('b', 2, 1)]), waitTrack({ name: 'go', at: 'a.end' })]).start();
  play.run(5);
  expect(play.screens.at(-1)).toBe('a');
  play.director.release();
  play.step();
  expect(play.screens.at(-1)).toBe('b');
});

test('short lines that are said together both stay', () => {
  const play = watch([dialogue(['a', 'b'].map((text) => ({ at: 1, text, audio: 'word' })))], {
    audioLengths: { word: 0.2 },
  });
  play.start().run(1.9);
  expect(play.screens).toEqual(['', 'ab']);
});
