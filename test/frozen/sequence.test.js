// A document with shots and choices, a snapshot of it and two traces of it. The files beside this are never edited.
import { followChoices } from 'twopop';
import { recordTrace, replayTrace } from 'twopop/qa';
import { describe, expect, test } from 'vitest';
import { readTrace } from '../../lib/tools/qa/trace/read-trace.ts';
import { rig } from '../support/play.js';
import { frozen, nearly } from './gate.js';
import { toll } from './toll.js';

const scene = () => ({ Guard: { x: -1 }, Fox: { x: -1 }, Gate: { y: -1 } });
const namesOf = (items = []) => items.map(({ name }) => name);

test.each([
  ['en', 0, 'Here.'],
  ['de', 1, 'Hier.'],
])('the sequence has the same shots, lines and choices in "%s"', (language, later, text) => {
  const { shots, lines, waits, duration, audio, animations } = toll(language);
  expect({ shots, lines, waits, duration }).toMatchObject(
    nearly(
      {
        duration: 5 + later,
        shots: [
          { id: 'ask', at: 0, end: 2 + later },
          { id: 'paid', at: 3 + later, end: 4 + later },
        ],
        lines: [{ speaker: 'Guard', at: 0, end: 1.5 + later }, { speaker: 'Fox' }],
        waits: [
          {
            name: 'toll',
            at: 2 + later,
            end: 2.5 + later,
            crossfade: 0.2,
            timeout: 1,
            default: 'leave',
            choices: [
              { name: 'why', text: 'Why?', goTo: 2.5 + later },
              { name: 'pay', text, goTo: 3 + later },
              { name: 'leave', text: 'leave', goTo: 4 + later },
            ],
          },
          { name: 'wave', at: 4.5 + later, timeout: 0.3 },
        ],
      },
      9,
    ),
  );
  expect([audio.find(({ name }) => name === 'wind').carryOn, animations[0].placements[0].idle]).toEqual([true, true]);
});

test.each([
  [[], 3.5, ['point', 'listen', 'gone'], -1, -1],
  [['why', 'pay'], 5.5, ['point', 'listen', 'shrug', 'coins', 'gone'], 1.5, 3],
])(
  'with the choices %j it lasts as long, fires the same cues and ends in the same pose',
  (choices, seconds, cues, x, y) => {
    const bind = scene();
    const play = rig(toll('en'), { bind });
    play.director.play({ choices });
    play.finish(10);
    expect([followChoices(toll('en'), choices).duration, namesOf(play.cues)]).toEqual([seconds, cues]);
    expect(bind).toEqual(nearly({ Guard: { x: 2 }, Fox: { x }, Gate: { y } }, 6));
  },
);

// The game had answered "why" in advance, hidden "leave", and released "wave". It saved 0.3 s into the second asking.
test.each(['en', 'de'])('a snapshot with choices restores all that it holds, in "%s"', (language) => {
  const play = rig(toll(language), { bind: scene() });
  const { director } = play;
  director.restore(frozen('snapshot-1-choices.json'));
  play.start();
  expect([director.choices, namesOf(director.wait.choices)]).toEqual([['why'], ['why', 'pay']]);
  expect([director.storyTime - director.wait.at, director.timeLeft]).toEqual(nearly([0.3, 0.7], 6));
  director.choose('pay');
  expect([play.finish(10), namesOf(play.cues)]).toEqual([expect.closeTo(2, 6), ['coins', 'gone']]);
});

const TRACES = ['trace-2-queued.json', 'trace-2-branch.json'];

describe.each(TRACES)('%s', (file) => {
  const stored = frozen(file);

  test('is read with no field lost or changed', () => {
    expect(readTrace(JSON.stringify(stored))).toEqual(stored);
  });

  test('replays to the picture times, states, cues and choices that the tester had', async () => {
    const { director, frames } = await replayTrace(stored, toll('en'), { bind: scene() });
    const recorder = recordTrace(director);
    expect(Array.from(frames)).toHaveLength(stored.frames.length);
    const essentials = ({ pictureTime, pathTime, state, driver, cues, choices = [] }) => [
      pictureTime,
      pathTime,
      state,
      driver,
      namesOf(cues),
      choices,
    ];
    expect(recorder.save().frames.map(essentials)).toEqual(nearly(stored.frames.map(essentials), 9));
  });
});

test('between them, the traces hold every field and every word that version 2 has added', () => {
  const text = JSON.stringify(TRACES.map(frozen));
  const commands = [
    'choose',
    'hideChoice',
    'showChoice',
    'skipLine',
    'takeTurn',
    'isQueued',
    'lateSeconds',
    'isSoundScheduled',
  ];
  const fields = ['queued', 'pathTime', 'heardPathTime', 'choices', 'timedOut', 'handlers', 'takesJumps'];
  expect([...commands, ...fields].filter((word) => !text.includes(`"${word}"`))).toEqual([]);
});
