import { readFileSync } from 'node:fs';
import { polledClock } from 'twopop';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { cueTrack, rig } from '../../support/play.js';
import { fmod, wwise } from './queued-engines.js';

const manual = readFileSync(new URL('../../../docs/engines.md', import.meta.url), 'utf8');

/** Runs the manual's own code, so that what is tested is what people copy. */
function clockFromManual(word, globals) {
  const [, code] = [...manual.matchAll(/^```ts\n([^]*?)^```/gm)].find(([, block]) => block.includes(word));
  const script = ts.transpile(code.replace(/^import .*/gm, ''), { target: ts.ScriptTarget.ES2022 });
  const scope = { ...globals, polledClock };
  return new Function(...Object.keys(scope), `${script}; return audio;`)(...Object.values(scope));
}

describe.each([
  ['Wwise', 'SoundEngine', wwise],
  ['FMOD', 'FMOD.OK', fmod],
])('the %s recipe', (_, word, createEngine) => {
  /** Three seconds into a play. */
  function playing() {
    const engine = createEngine();
    const clock = { nowMs: 0, advance: (ms) => ((clock.nowMs += ms), engine.update(ms)) };
    const play = rig({ duration: 6, tracks: [cueTrack(2.5)] }, { audio: clockFromManual(word, engine.globals) }, clock);
    play.start().run(3);
    return Object.assign(play, { engine });
  }

  test.each([
    ['stop play', 1],
    ['skip play', 1],
    ['pause stop play', 1],
    ['stop play stop play', 1],
    ['stop play pause resume', 1],
    ['stop seek play', 5],
    ['stop play seek', 5],
    ['pause resume', 4],
    ['pause seek resume', 5],
  ])('after "%s" in one frame, plays one sound that the picture follows', (commands, storyTime) => {
    const play = playing();
    for (const command of commands.split(' ')) void play.director[command](4);
    play.step(0);
    expect(play.run(1)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(storyTime, 1) });
    expect(play.engine.heard()).toEqual([expect.closeTo(storyTime * 1000, -2)]);
    expect([play.names, play.codes]).toEqual(['a', []]);
  });

  test('is heard again in a play that starts in the frame in which the last one finishes', () => {
    const play = playing();
    play.finish();
    void play.director.play();
    expect(play.run(1)).toMatchObject({ driver: 'audio', storyTime: expect.closeTo(1, 1) });
    expect([play.engine.heard(), play.codes]).toEqual([[expect.closeTo(1000, -2)], []]);
  });

  test.each(['stop', 'pause', 'stop play stop'])('is silent after "%s"', (commands) => {
    const play = playing();
    for (const command of commands.split(' ')) void play.director[command]();
    play.step();
    expect(play.engine.heard()).toEqual([]);
  });
});
