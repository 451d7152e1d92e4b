import { Compiler } from 'inkjs/full';
import { Group } from 'three';
import { compileTimeline, Director, followChoices } from 'twopop';
import { bindScene } from 'twopop/three';
import { describe, expect, test } from 'vitest';
import { runSample, sampleOf } from '../../support/manual.js';
import { rig, timelineOf } from '../../support/play.js';

const GATE = JSON.parse(sampleOf('choices.md', 'jsonc', '"gate"'));
const placeNamed = (id) => timelineOf({ tracks: [{ type: 'dialogue', lines: [{ id, at: 0, text: id }] }] });

/** What the samples take for granted, and a player. In place of the overlay, the player sees the director's streams. */
function level() {
  const gate = Object.assign(new Group(), { name: 'Gate' });
  const seen = { lines: [], cues: [], offers: [], warnings: [] };
  const scope = {
    ...{ Director, Compiler, bindScene, scene: new Group().add(gate), gltf: { animations: [] } },
    ...{ mixer: undefined, gameCamera: undefined, game: { trigger: (name) => seen.cues.push(name) } },
    fetch: async () => new Response(sampleOf('ink.md', 'text')),
    loadTimeline: async (url) => (url === '/gate.json' ? compileTimeline(GATE) : placeNamed(url.slice(1, -5))),
    showSubtitles(director) {
      director.subtitles$.subscribe((lines) => seen.lines.push(...lines.map(({ id }) => id)));
      director.wait$.subscribe((wait) => wait && seen.offers.push(wait.choices.map(({ name }) => name).join(' ')));
      director.warning$.subscribe(({ message }) => seen.warnings.push(message));
    },
  };
  let nowMs = 0;
  /** Draws frames until `outcome` settles. When the answers run out, the player lets the time run out. */
  async function play(outcome, current, answers, { skips = false } = {}) {
    let isOver = false;
    void outcome.finally(() => (isOver = true));
    for (let frame = 0; frame < 1000 && !isOver; frame++) {
      const director = current();
      director?.update((nowMs += 100));
      if (director?.wait && answers.length > 0) director.choose(answers.shift());
      else if (skips) director?.skip();
      await Promise.resolve();
    }
    expect([isOver, seen.warnings]).toEqual([true, []]);
    return outcome;
  }
  return { scope, gate, seen, play };
}

describe("the manual's branching conversation", () => {
  async function open() {
    const game = level();
    const sample = sampleOf('choices.md', 'ts', 'talkToGuard');
    const { gate, talkToGuard } = await runSample(sample, game.scope, '{ gate, talkToGuard }');
    return { ...game, talk: (coins, ...answers) => game.play(talkToGuard(coins), () => gate, answers) };
  }

  test('asks again without the choice that was used, and a bribe opens the gate', async () => {
    const { talk, seen, gate } = await open();
    expect(await talk(5, 'ask', 'bribe')).toBe(true);
    expect(seen).toMatchObject({
      lines: ['halt', 'wolves', 'paid', 'next'],
      offers: ['ask bribe leave', 'bribe leave'],
      cues: ['pay'],
    });
    expect(gate.rotation.y).toBe(1.5);
  });

  test('offers a poor player no bribe, leaves the gate shut at the timeout, and can be had again', async () => {
    const { talk, seen, gate } = await open();
    expect(await talk(4, 'ask')).toBe(false);
    expect(seen).toMatchObject({ lines: ['halt', 'wolves', 'refused', 'next'], cues: [] });
    expect(gate.rotation.y).toBe(0);
    expect(await talk(9, 'bribe')).toBe(true);
    expect(seen.offers).toEqual(['ask leave', 'leave', 'ask bribe leave']);
  });
});

test("the manual's answers in advance play with no stop, and its path has the length of its three lines", async () => {
  const play = rig(compileTimeline(GATE));
  const { director } = play;
  const logged = [];
  const scope = { director, timeline: director.timeline, followChoices, console: { log: (x) => logged.push(x) } };
  await runSample(sampleOf('choices.md', 'ts', 'followChoices'), scope);
  play.finish(10);
  expect([play.names, director.choices]).toEqual(['pay', ['ask', 'bribe']]);
  expect(play.frames.map(({ state }) => state)).not.toContain('waiting');
  const [halt, , , refused, next] = director.timeline.lines.map(({ at, end }) => end - at);
  expect(logged).toEqual([expect.closeTo(halt + refused + next, 6)]);
});

describe("the manual's recipes for skipping", () => {
  async function listenWith(including, play) {
    let listener;
    const triggered = [];
    const scope = {
      director: play.director,
      game: { trigger: (name) => triggered.push(name) },
      addEventListener: (_, added) => (listener = added),
    };
    const done = runSample(sampleOf('recipes.md', 'ts', including), scope);
    play.step();
    return { send: listener, triggered, done };
  }

  test('Escape stops at the question, and the level starts only after the answer and another skip', async () => {
    const play = rig(compileTimeline(GATE));
    const { send, triggered, done } = await listenWith("'Escape'", play);
    send({ key: 'Escape' });
    await Promise.resolve();
    expect([play.director.wait.name, triggered]).toEqual(['want', []]);
    play.director.choose('bribe');
    send({ key: 'Escape' });
    await done;
    expect([play.names, triggered]).toEqual(['pay', ['start-level']]);
  });

  test.each([
    ['before', 0.5],
    ['at', 3],
  ])('an answer in advance skips to the end from %s the question', async (_, seconds) => {
    const play = rig(compileTimeline(GATE)).start();
    play.run(seconds, 10);
    await runSample(sampleOf('recipes.md', 'ts', 'choices:'), { director: play.director });
    expect([await play.outcome, play.director.choices, play.names]).toEqual(['skipped', ['leave'], '']);
  });

  test('a click skips one line', async () => {
    const play = rig(compileTimeline(GATE)).start();
    (await listenWith('skipLine', play)).send();
    expect(play.director.storyTime).toBe(play.director.timeline.lines[0].end);
  });
});

describe("the manual's story in Ink", () => {
  async function tell(coins, answers, options) {
    const game = level();
    const ink = await runSample(sampleOf('ink.md', 'ts'), game.scope, '{ story, playStory, current: () => playing }');
    ink.story.variablesState.coins = coins;
    await game.play(ink.playStory(), ink.current, answers, options);
    return { ...game.seen, coins: ink.story.variablesState.coins, angle: game.gate.rotation.y };
  }

  test('offers a choice once, takes the bribe from the coins, and goes on to the town', async () => {
    expect(await tell(7, ['ask', 'bribe'])).toMatchObject({
      offers: ['ask bribe leave', 'bribe leave'],
      lines: ['halt', 'wolves', 'paid', 'next', 'town'],
      coins: 2,
      angle: 1.5,
    });
  });

  test('hides the bribe from a poor player, and follows a timeout to the forest', async () => {
    expect(await tell(4, [])).toMatchObject({
      offers: ['ask leave'],
      lines: ['halt', 'refused', 'next', 'forest'],
      coins: 4,
      angle: 0,
    });
  });

  test('misses no answer of a player who skips everything', async () => {
    expect(await tell(5, ['ask', 'bribe'], { skips: true })).toMatchObject({ coins: 0, angle: 1.5 });
  });
});
