import { followChoices } from 'twopop';
import { describe, expect, test } from 'vitest';
import { Curve, NumberBox } from '../../../lib/core/index.ts';
import { rig, timelineOf } from '../../support/play.js';
import { compile as compileForSet, onSet } from '../../support/shots/test-set.js';

const doc = (...tracks) => ({ version: 1, tracks });
const lasting = (duration, ...tracks) => ({ ...doc(...tracks), duration });
const sequence = (...clips) => ({ type: 'sequence', clips });
const keyList = (list) => list.map(([at, value, ease]) => ({ at, value, ease }));
const keys = (...list) => ({ type: 'property', target: 'x', keys: keyList(list) });
const fear = (...list) => ({ type: 'rtpc', rtpc: 'fear', keys: keyList(list) });
const cues = (...list) => ({ type: 'cue', cues: list.map(([at, name]) => ({ at, name })) });
const compile = (main, documents, options) =>
  timelineOf({ rtpcs: [{ name: 'fear' }], ...main }, { documents, ...options });

function xAt(time, main, documents) {
  const bind = { x: -1 };
  const play = rig(compile(main, documents), { bind });
  play.director.seek(time);
  play.step();
  return bind.x;
}

function fearAt({ rtpcs }, ...times) {
  const curve = new Curve(rtpcs.find(({ name }) => name === 'fear').keys);
  return times.map((time) => curve.toValue(new NumberBox().load(time)).value);
}

describe('a trimmed shot', () => {
  const trimmed = doc(sequence({ src: 'act', at: 0, offset: 4 }));
  const inner = lasting(1, keys([0, 5]));

  test.each([
    ['has moved since', keys([2, 0], [3, 9]), 9],
    ['has not', keys([0, 0], [0.5, 9]), 5],
  ])("starts with an inner shot's last pose unless its own track has moved since: it %s", (_, own, x) => {
    expect(xAt(0, trimmed, { inner, act: lasting(5, own, sequence({ src: 'inner', at: 0 })) })).toBe(x);
  });

  test('keeps the end of a line whose start it cuts off', () => {
    const a = doc({ type: 'dialogue', lines: [{ id: 'warn', at: 0, duration: 3, text: 'Run!' }] });
    const main = doc(sequence({ id: 's', src: 'a', at: 0, offset: 1 }), cues(['s/warn.end', 'blast']));
    expect(compile(main, { a }).cues[0].at).toBe(2);
  });

  test('fires the last cue of an inner shot that ends at the trim, in the part that shows that shot', () => {
    const documents = { a: doc(cues([1, 'end'])), act: lasting(2, sequence({ src: 'a', at: 0 })) };
    const main = doc(sequence({ src: 'act', at: 0, duration: 1 }, { src: 'act', at: 5, offset: 1 }));
    expect(compile(main, documents).cues.map(({ at }) => at)).toEqual([1]);
  });
});

describe('where two shots meet', () => {
  const camera = (at, name) => ({ type: 'camera', cuts: [{ at, camera: name }] });
  // In binary, 0.1 + 0.2 is more than 0.3.
  const main = doc(sequence({ src: 'b', at: 0.3 }), sequence({ src: 'a', at: 0.1 }));

  test('the last cue and cut of the first come before those of the second, wherever each is written', () => {
    const timeline = compile(main, {
      a: doc(cues([0.2, 'a']), camera(0.2, 'A')),
      b: lasting(1, cues([0, 'b']), camera(0, 'B')),
    });
    expect([...timeline.cues.map(({ name }) => name), ...timeline.cuts.map((cut) => cut.camera)].join('')).toBe('abAB');
  });

  test('a rounding error does not decide whose last pose stays', () => {
    const overlapping = lasting(1, sequence({ src: 'a', at: 0.1 }), sequence({ src: 'b', at: 0 }));
    expect(xAt(0.5, overlapping, { a: lasting(0.2, keys([0, 1])), b: lasting(0.3, keys([0, 2])) })).toBe(2);
  });
});

test('a shot of no length fires its cues and leaves its pose', () => {
  const [main, a] = [lasting(2, sequence({ src: 'a', at: 1 })), doc(keys([0, 5]), cues([0, 'a']))];
  expect([xAt(0.5, main, { a }), xAt(1, main, { a }), compile(main, { a }).cues.length]).toEqual([-1, 5, 1]);
});

test('a wait at 0 shows the first shot', () => {
  const main = doc({ type: 'wait', waits: [{ name: 'start', at: 0 }] }, sequence({ src: 'a', at: 0 }));
  expect(xAt(0, main, { a: lasting(1, keys([0, 5])) })).toBe(5);
});

test('a jump to a question at the very end of a shot asks it again', () => {
  const a = doc({ type: 'wait', waits: [{ name: 'ask', at: 1, choices: [{ name: 'on' }] }] });
  const main = doc(sequence({ id: 's', src: 'a', at: 0 }), { type: 'jump', jumps: [{ at: 2, goTo: 's/ask' }] });
  const play = rig(compile(main, { a })).start();
  play.run(1.2);
  play.director.choose('on');
  play.run(1.2);
  expect(play.director.wait.name).toBe('ask');
});

test('a wait in a shot that is used twice holds the story twice, and names such as __proto__ are only names', () => {
  const a = lasting(1, { type: 'wait', waits: [{ name: 'constructor', at: 0.5 }] });
  const main = doc(sequence({ id: '__proto__', src: '__proto__', at: 0 }, { src: '__proto__', at: '__proto__.end' }));
  expect(compile(main, { ['__proto__']: a }).waits.map(({ at }) => at)).toEqual([0.5, 1.5]);
});

describe("a shot's RTPC keys", () => {
  test("do not apply before the shot, even if the parent's keys all come later", () => {
    const main = doc(fear([5, 0.25]), sequence({ src: 'a', at: 1 }));
    expect(fearAt(compile(main, { a: lasting(1, fear([0, 1])) }), 0.5, 1.5)).toEqual([0.25, 1]);
  });

  test('are joined from all its tracks, of which one may be empty', () => {
    const a = doc(fear([0, 0]), fear(), fear([2, 1]));
    expect(fearAt(compile(doc(sequence({ src: 'a', at: 0 })), { a }), 1)).toEqual([0.5]);
  });

  test('leave nothing behind in a path that skips the shot', () => {
    const main = lasting(4, sequence({ src: 'a', at: 1 }), { type: 'jump', jumps: [{ at: 1, goTo: 2 }] });
    expect(fearAt(followChoices(compile(main, { a: lasting(1, fear([0, 1])) })), 0.5, 1.5)).toEqual([0, 0]);
  });

  test('start at the very end of a shot that only its sound tail reaches', () => {
    const documents = { a: lasting(1, fear([0, 1])), act: lasting(2, sequence({ src: 'a', at: 2 })) };
    const main = lasting(3, sequence({ src: 'act', at: 0, duration: 1, soundTail: 1 }));
    expect(fearAt(compile(main, documents), 1.5, 2.5)).toEqual([0, 1]);
  });

  test("give way to the parent's next step, even if that goes to the value that an earlier shot has left", () => {
    const documents = { a: lasting(1, fear([0, 1])), b: lasting(1, fear([0, 0.5])) };
    const main = doc(fear([0, 0, 'step'], [4, 1]), sequence({ src: 'a', at: 0 }, { src: 'b', at: 2 }));
    expect(fearAt(compile(main, documents), 3.5, 4.5)).toEqual([0.5, 1]);
  });

  test('hold their last value where two uses of one ramp meet beneath them', () => {
    const ramp = lasting(4, fear([0, 0], [4, 1]));
    const act = lasting(2, sequence({ src: 'ramp', at: 0 }, { src: 'ramp', at: 0, duration: 2 }, { src: 'a', at: 1 }));
    const main = lasting(3, sequence({ src: 'act', at: 0, offset: 0.5 }));
    expect(fearAt(compile(main, { ramp, act, a: lasting(1, fear([0, 1])) }), 2.5)).toEqual([1]);
  });

  test('keep their name when a role has the same one', () => {
    const main = doc(sequence({ src: 'a', at: 0, cast: { fear: 'Ada' } }));
    expect(fearAt(compile(main, { a: lasting(1, fear([0, 1])) }), 0.5)).toEqual([1]);
  });
});

test.each([
  [4, 1],
  [0.25, 0.125],
])(
  "under an outer dilation of %s, an inner shot's real-time clip ends with that shot or by itself",
  (dilation, heard) => {
    const a = doc({ type: 'audio', mode: 'realtime', clips: [{ src: 'a.wav', at: 0, duration: 1 }] });
    const act = lasting(9, sequence({ src: 'a', at: 0, duration: 0.5 }));
    const main = { ...doc(sequence({ src: 'act', at: 0 })), dilation: [{ at: 0, dilation }] };
    expect(compile(main, { a, act }).audio[0].clips[0].duration).toBeCloseTo(heard, 9);
  },
);

test("a shot has the main document's metresPerUnit unless it has its own", () => {
  const a = (name) => lasting(1, { type: 'audio', name, space: { source: 'Ada', nearMetres: 2 }, clips: [] });
  const main = { ...doc(sequence({ src: 'a', at: 0 }, { src: 'b', at: 1 })), metresPerUnit: 0.01 };
  const { audio } = compile(main, { a: a('one'), b: { ...a('other'), metresPerUnit: 1 } });
  expect(audio.map(({ space }) => space.near)).toEqual([200, 2]);
});

function stateAt(time, main, documents) {
  const play = onSet(compileForSet({ rtpcs: [{ name: 'fear' }], ...main }, documents));
  play.director.seek(time);
  play.step();
  return play.state();
}

test('a mimed line has the same syllables wherever its shot starts', () => {
  const a = doc(
    { type: 'dialogue', speaker: 'Ada', lines: [{ at: 0, duration: 1, text: 'Run!' }] },
    { type: 'mouth', speaker: 'Ada', target: 'Ada.position.z' },
  );
  // In binary, 1.4 - 0.4 is less than 1.
  const [early, late] = [0, 0.4].map((at) => stateAt(at + 0.05, doc(sequence({ src: 'a', at })), { a })['Ada mouth']);
  expect(early).toBeGreaterThan(0.1);
  expect(late).toBeCloseTo(early, 9);
});

describe('what starts at the very end of a shot', () => {
  test("does not cover the pose that the next shot starts with, on a game's own track", () => {
    const rise = (base) => lasting(1, { type: 'rise', target: 'Ada.position.y', base, at: 0, duration: 0 });
    const documents = {
      a: rise(1),
      b: rise(2),
      first: lasting(1, sequence({ src: 'a', at: 1 })),
      second: lasting(3, sequence({ src: 'b', at: 0 })),
    };
    const main = doc(sequence({ src: 'first', at: 0 }, { src: 'second', at: 1, offset: 2 }));
    expect(stateAt(1.5, main, documents)['Ada own track']).toBe(2);
  });

  test('stays beneath a later animation track of that shot when a trim skips the shot', () => {
    const walk = (at, offset) => ({
      type: 'animation',
      target: 'Ada',
      clips: [{ clip: 'Walk', at, offset, duration: 0.5 }],
    });
    const documents = { a: lasting(1, walk(1, 0), walk(0, 2)), act: lasting(3, sequence({ src: 'a', at: 0 })) };
    const armAt = (time, offset) => stateAt(time, doc(sequence({ src: 'act', at: 0, offset })), documents)['Ada clips'];
    expect([armAt(2.5, 0), armAt(0.5, 2)]).toEqual([26, 26]);
  });
});

describe('actors whose clips have one name and different lengths', () => {
  const actor = (name, duration) => ({ name, children: [], animations: [{ name: 'Bow', duration }] });
  const warningsOf = (target, cast, duration) => {
    const a = { ...doc({ type: 'animation', target, clips: [{ clip: 'Bow', at: 0 }] }), duration };
    const animations = [actor('Ada', 2), actor('Bo', 3), actor('Cy', 2)];
    const { warnings } = compile(doc(sequence({ src: 'a', at: 0, cast: { [target]: cast } })), { a }, { animations });
    return warnings.map(({ message }) => message);
  };

  test.each(['Speaker', 'Ada'])('get a warning that asks for a duration, in the role %s', (role) => {
    expect(warningsOf(role, 'Bo')).toEqual([expect.stringMatching(/one length for every cast.*"duration"/)]);
    expect(warningsOf(role, 'Bo', 3)).toEqual([]);
  });

  test('get no warning if the cast keeps the length', () => {
    expect(warningsOf('Ada', 'Cy')).toEqual([]);
  });
});

describe('nesting that multiplies', () => {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const uses = (count, src) => doc(sequence(...many(count, () => ({ src, at: 0, duration: 1 }))));

  test('the clips of one line is refused', () => {
    const a = doc({ type: 'dialogue', lines: [{ at: 0, text: '', audio: many(3000, () => 'a.wav') }] });
    expect(() => compile(uses(1000, 'a'), { a })).toThrow('more than 2000000 keys, clips and other items');
  });

  test('the work of each level is refused', () => {
    const chain = Object.fromEntries(many(50, (depth) => [depth, uses(1, String(depth + 1))]));
    const documents = { ...chain, 50: uses(1000, 'a'), a: doc(cues(...many(1000, () => [0, 'a']))) };
    expect(() => compile(uses(1, '0'), documents)).toThrow('counting each once for every shot around it');
  });
});

test('a ramp of slow motion in a shot multiplies a ramp in its parent', () => {
  const dilation = [
    { at: 0, dilation: 1, ease: 'linear' },
    { at: 2, dilation: 4 },
  ];
  const timeline = compile({ ...doc(sequence({ src: 'a', at: 0 })), dilation }, { a: { ...doc(), dilation } });
  expect(timeline.dilationAt(1)).toBeCloseTo(4, 9);
});
