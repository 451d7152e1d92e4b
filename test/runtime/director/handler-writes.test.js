import { compileTimeline } from 'twopop';
import { expect, test } from 'vitest';
import { rig } from '../../support/play.js';

const documentWith = (data) => ({
  version: 1,
  duration: 1,
  tracks: [{ type: 'cue', cues: [{ at: 0.5, name: 'loot', kind: 'state', data }] }],
});

/** The `data` that a handler gets from one play. */
function fire(data) {
  const play = rig(compileTimeline(documentWith(data))).start();
  play.finish();
  return play.cues[0].data;
}

test("a handler may change a cue's data at any depth, and no document, pass, play or other director sees that", () => {
  const original = () => ({ gold: 5, chest: { items: ['key', { name: 'map' }] } });
  const document = documentWith(original());
  const timeline = compileTimeline(document);
  const seen = [];
  for (const play of [rig(timeline), rig(timeline)]) {
    play.director.cue$.subscribe(({ data }) => {
      seen.push(structuredClone(data));
      data.gold = 0;
      data.chest.items.pop().name = 'torn';
    });
    play.director.loop = true;
    play.start().run(2.2);
    play.director.skip();
    expect(play.warnings).toEqual([]);
  }
  expect(seen).toEqual(Array.from({ length: 6 }, original));
  expect([document, timeline.cues[0].data]).toEqual([documentWith(original()), original()]);
});

test('the document stays writable, and a change to it does not reach a timeline that was compiled before', () => {
  const data = { chest: { gold: 5 } };
  const timeline = compileTimeline(documentWith(data));
  data.chest.gold = 6;
  expect(timeline.cues[0].data).toEqual({ chest: { gold: 5 } });
});

test('data that is very deep, refers to itself or has a key named __proto__ arrives whole', () => {
  const depth = 20_000;
  let levels = 0;
  for (let list = fire(JSON.parse('['.repeat(depth) + ']'.repeat(depth))); list; list = list[0]) levels++;
  expect(levels).toBe(depth);

  const ring = {};
  ring.next = ring;
  expect(fire(ring)).toSatisfy((copy) => copy !== ring && copy.next === copy);

  const text = '{"__proto__":{"a":1}}';
  expect(JSON.stringify(fire(JSON.parse(text)))).toBe(text);
});

test("the game's own functions and instances in data are passed on as they are", () => {
  const data = { door: new (class Door {})(), open: () => undefined };
  const copy = fire(data);
  expect([copy.door === data.door, copy.open === data.open]).toEqual([true, true]);
});

test('writes to the lines, waits and warnings that a handler gets do not reach the next play', () => {
  const play = rig({
    duration: 1,
    tracks: [
      { type: 'dialogue', lines: [{ at: 0, duration: 1, text: 'Halt.' }] },
      { type: 'wait', waits: [{ name: 'go', at: 0.5 }] },
      { type: 'cue', cues: [{ name: 'never', at: 2 }] },
    ],
  });
  const { director } = play;
  const seen = [];
  const deface = (object) => {
    seen.push(JSON.stringify(object));
    for (const key of Object.keys(object)) Reflect.set(object, key, 0);
  };
  director.subtitles$.subscribe((lines) => lines.length > 0 && [...lines, lines].forEach(deface));
  director.wait$.subscribe((wait) => wait && deface(wait));
  director.warning$.subscribe(deface);
  const [first, second] = [0, 1].map(() => {
    play.start().run(0.8);
    director.stop();
    return seen.splice(0);
  });
  expect(first).toHaveLength(4);
  expect(second).toEqual(first);
});

test("a game may add fields of its own to lines, waits, markers and cues, and handlers get the timeline's lines and waits", () => {
  const play = rig({
    duration: 1,
    tracks: [
      { type: 'dialogue', lines: [{ at: 0, duration: 1, text: 'Halt.' }] },
      { type: 'wait', waits: [{ name: 'go', at: 0.5 }] },
      { type: 'marker', markers: [{ name: 'mid', at: 0.5 }] },
      { type: 'cue', cues: [{ name: 'ring', at: 0.1 }] },
    ],
  });
  const { timeline, subtitles$, wait$ } = play.director;
  const annotate = (item) => item && Reflect.set(item, 'isSeen', true);
  subtitles$.subscribe((lines) => lines.forEach(annotate));
  wait$.subscribe(annotate);
  [...timeline.markers, ...timeline.cues].forEach(annotate);
  play.start().run(0.8);
  const { lines, waits, markers, cues } = timeline;
  expect([lines, waits, markers, cues].map(([item]) => item.isSeen)).toEqual([true, true, true, true]);
});
