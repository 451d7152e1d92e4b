import { describe, expect, test } from 'vitest';
import { cueTrack, rig } from '../../support/play.js';

/** One second into a wide vowel that the timeline's end cuts off. */
function speaking(tracks = [], options = {}) {
  const face = { jaw: 0.2, wide: 0.3 };
  const mouth = { type: 'mouth', keys: [{ at: 0, viseme: 'D' }], target: 'jaw', closed: -1, shapes: { D: 'wide' } };
  const play = rig({ duration: 2, tracks: [mouth, cueTrack(1.5), ...tracks] }, { bind: face, ...options }).start();
  play.run(1);
  return Object.assign(play, { face });
}

describe.each([
  ['stop', ({ director }) => director.stop()],
  ['dispose', ({ director }) => director.dispose()],
  ['skip', ({ director }) => director.skip()],
  ['the end', (play) => play.finish()],
  ['a stop while paused', ({ director }) => (director.pause(), director.stop())],
  ['a stop in a handler', (play) => (play.director.cue$.subscribe(() => play.director.stop()), play.run(0.6))],
  [
    'a stop after a seek with no play',
    (play) => [play.director.stop(), play.director.seek(1), play.step(), play.director.stop()],
  ],
])('%s', (_, exit) => {
  test('closes the jaw and the shapes of an open mouth', () => {
    const play = speaking();
    expect(play.face).toEqual({ jaw: 1, wide: 1 });
    exit(play);
    expect(play.face).toEqual({ jaw: -1, wide: 0 });
  });

  test('puts a mouth back as it was found, with revert', () => {
    const play = speaking([], { revert: true });
    exit(play);
    expect(play.face).toEqual({ jaw: 0.2, wide: 0.3 });
  });
});

test('a mouth that a stop has closed moves again in the next play', () => {
  const play = speaking();
  play.director.stop();
  play.start().run(1);
  expect(play.face).toEqual({ jaw: 1, wide: 1 });
});

test('a mouth that has closed by itself leaves the last pose of a later track alone', () => {
  const face = { jaw: 0 };
  const keys = ['D', 'X'].map((viseme, at) => ({ at, viseme }));
  const gape = { type: 'property', target: 'jaw', keys: [{ at: 2, value: 0.7 }] };
  rig({ tracks: [{ type: 'mouth', keys, target: 'jaw' }, gape] }, { bind: face })
    .start()
    .finish();
  expect(face.jaw).toBe(0.7);
});
