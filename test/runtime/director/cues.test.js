import fc from 'fast-check';
import { filter, take } from 'rxjs';
import { polledClock } from 'twopop';
import { describe, expect, test } from 'vitest';
import { bareClock, cueTrack, ramp, rig } from '../../support/play.js';

test('a cue at 0, at the end or on a frame boundary fires once', () => {
  const play = rig({ fps: 60, duration: 1, tracks: [cueTrack(0, '1f', '31f', 1)] }).start();
  const firedBy = play.frames.map(() => play.cues.length);
  while (play.director.state === 'playing') firedBy.push((play.step(), play.cues.length));
  play.run(1);
  expect(play.names).toBe('abcd');
  expect([1, 2, 3, 4].map((count) => firedBy.indexOf(count))).toEqual([0, 1, 31, 60]);
});

test('cues on both boundaries of a loop fire once a pass', () => {
  const play = rig({ duration: 1, tracks: [cueTrack(0, 0.5, 1)] });
  play.director.loop = true;
  play.start().run(3.25);
  expect(play.names).toBe('abcabcabca');
});

test('cues at one time keep their authored order, across tracks too', () => {
  const play = rig({
    tracks: [cueTrack(1, 1, 0.5), { type: 'cue', cues: [{ at: 1, name: 'A', data: { id: 7 } }] }],
  }).start();
  play.finish();
  expect(play.names).toBe('cabA');
  expect(play.cues[3]).toMatchObject({ at: 1, data: { id: 7 }, skipped: false });
});

test('one 500 ms frame over three cues fires each once, in order, on the posed scene', () => {
  const thing = { x: 0 };
  const play = rig({ tracks: [cueTrack(0.1, 0.2, 0.3), ramp('x', 2)] }, { bind: thing }).start();
  const seen = [];
  play.director.cue$.subscribe(() => seen.push(thing.x));
  play.step(500);
  expect(play.names).toBe('abc');
  expect(seen).toEqual([0.5, 0.5, 0.5]);
});

test('after a 6 s stall, each cue says how late it is in real seconds', () => {
  const play = rig({
    duration: 9,
    dilation: [{ from: 1, to: 2, dilation: 3 }],
    tracks: [cueTrack(0.5, 1.5, 3.9)],
  }).start();
  play.step(6000);
  expect(play.cues.map((cue) => cue.lateSeconds)).toEqual([5.5, 3.5, 0.1].map((late) => expect.closeTo(late, 9)));
});

test('of cues at 1, 2 and 3 s, a seek to 2.5 s leaves the last; a seek back brings them back', () => {
  const play = rig({ duration: 9, tracks: [cueTrack(1, 2, 3)] }).start();
  play.director.seek(2.5);
  play.run(1);
  expect(play.names).toBe('c');
  play.director.seek(2);
  play.finish();
  expect(play.names).toBe('cbc');
});

test('a skip fires the state cues still ahead, and no moment', () => {
  const cues = [0.5, 2, 3, 4].map((at, index) => ({ at, name: 'abcd'[index], kind: at === 3 ? 'moment' : 'state' }));
  const play = rig({ tracks: [{ type: 'cue', cues }] }).start();
  play.run(1);
  play.director.skip();
  expect(play.cues.map((cue) => [cue.name, cue.skipped])).toEqual([
    ['a', false],
    ['b', true],
    ['d', true],
  ]);
});

describe('when the handler of the first of three cues in a frame', () => {
  function dispatch(handler) {
    const play = rig({ duration: 5, tracks: [cueTrack(1, 1.1, 1.2, 3)] }).start();
    const later = [];
    play.director.cue$.subscribe((cue) => cue.name === 'a' && play.cues.length === 1 && handler(play.director));
    play.director.cue$.subscribe((cue) => later.push(cue.name));
    play.step(1500);
    play.run(6);
    expect(later.join('')).toBe(play.names);
    return play;
  }

  test('throws, it is a warning, and no cue is lost', () => {
    const cause = new Error('no such door');
    const play = dispatch(() => {
      throw cause;
    });
    expect(play.names).toBe('abcd');
    expect(play.warnings).toEqual([
      {
        severity: 'warning',
        path: [],
        code: 'handler-failed',
        message: 'A handler of the cue "a" threw: no such door',
        cause,
      },
    ]);
  });

  test.each([
    ['seeks far ahead', (director) => director.seek(4), 'abc'],
    ['seeks to between the others', (director) => director.seek(1.15), 'abcd'],
    ['seeks back', (director) => director.seek(0.5), 'abcabcd'],
    ['stops', (director) => director.stop(), 'abc'],
    ['skips', (director) => director.skip(), 'abc'],
    ['disposes', (director) => director.dispose(), 'abc'],
    ['pauses', (director) => director.pause(), 'abc'],
    ['stops and plays again', (director) => (director.stop(), director.play()), 'abcabcd'],
  ])('%s, the other two still fire once', (_, handler, names) => {
    expect(dispatch(handler).names).toBe(names);
  });
});

test('a handler that seeks back from the last cue keeps the play going', () => {
  const play = rig({ duration: 1, tracks: [cueTrack(1)] }).start();
  play.director.cue$.pipe(take(2)).subscribe(() => play.director.seek(0));
  expect(play.finish()).toBeGreaterThan(3);
  expect(play.names).toBe('aaa');
});

test('the streams work with operators, and let go on unsubscribe', () => {
  const play = rig({ tracks: [cueTrack(0.1, 0.2, 0.9)] });
  const seen = [];
  const piped = play.director.cue$.pipe(filter((cue) => cue.at > 0.1)).subscribe((cue) => seen.push(cue.name));
  const direct = play.director.frame$.subscribe({ next: (frame) => frame.storyTime > 0.6 && seen.push('late') });
  play.start().run(0.5);
  piped.unsubscribe();
  direct.unsubscribe();
  play.finish();
  expect(seen).toEqual(['b']);
});

test('each cue fires once, in order and never early, whatever the frames, the driver and the dilation', () => {
  const frameMs = fc.oneof(fc.constantFrom(0, 1000 / 240, 1000 / 60, 1000 / 24), fc.integer({ min: 1, max: 2500 }));
  const event = fc.constantFrom('', '', '', '', 'bypass', 'pause', 'drop');
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 0, max: 240 }), { maxLength: 10 }),
      fc.array(fc.tuple(frameMs, event), { maxLength: 60 }),
      fc.constantFrom(0.25, 1, 10),
      fc.constantFrom(1, 43, 186),
      (cueFrames, script, dilation, stepMs) => {
        const clock = bareClock();
        let isDropped = false;
        const positionMs = () =>
          isDropped
            ? -1
            : play.director.timeline.storyTime((Math.floor((clock.nowMs - 5000) / stepMs) * stepMs) / 1000) * 1000;
        const tracks = [cueTrack(...cueFrames.map((frame) => `${frame}f`))];
        const play = rig(
          { fps: 60, duration: 4, dilation: [{ from: 1, to: 1.5, dilation }], tracks },
          { audio: polledClock({ positionMs }) },
          clock,
        );
        play.start();
        for (const [ms, what] of script) {
          if (what === 'bypass') play.director.bypass = !play.director.bypass;
          if (what === 'drop') isDropped = !isDropped;
          play.director[what === 'pause' ? 'pause' : 'resume']();
          const { storyTime } = play.step(ms);
          const due = cueFrames.filter((frame) => frame / 60 <= storyTime + 1e-9).length;
          if (play.last.state === 'playing') expect(play.cues.length).toBe(due);
        }
        play.director.resume();
        play.finish();
        expect(play.names).toBe(play.director.timeline.cues.map((cue) => cue.name).join(''));
        expect(play.cues.length).toBe(cueFrames.length);
      },
    ),
    { seed: 4, numRuns: 300 },
  );
});
