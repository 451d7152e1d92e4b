import { expect, test } from 'vitest';
import { rig } from '../../support/play.js';
import { cuesAt, dialogue, waitTrack } from '../../support/scripts.js';
import { mixerRig } from '../../support/virtual-device.js';
import { hub } from '../../tools/qa/branching-scene.js';

const choices = [{ name: 'on' }, { name: 'off', goTo: 3 }];

test("a cue's handler that seeks a little ahead does not repeat the cues of a frame that has gone over a jump", () => {
  const play = rig({
    duration: 4,
    tracks: [cuesAt({ a: 0.9, b: 0.95, c: 3.01 }), { type: 'jump', jumps: [{ at: 1, goTo: 3 }] }],
  });
  play.director.cue$.subscribe(({ name }) => name === 'a' && play.director.seek(0.92));
  play.start().step(1100);
  play.finish();
  expect(play.names).toBe('abc');
});

test('a seek to the start of a branch does not fire the cue that closes the repeating question before it', () => {
  const line = dialogue([{ id: 'ask', at: 0.5, duration: 0.5, text: 'Well?' }]);
  const play = rig({
    duration: 4,
    tracks: [line, cuesAt({ a: 'ask.end', b: 3 }), waitTrack({ name: 'ask', at: 0.5, to: 'ask.end', choices })],
  });
  play.director.seek(3);
  play.start().finish();
  expect(play.names).toBe('b');
});

test('the game hears of a choice before the state cues that its crossfade skips', () => {
  const cues = { type: 'cue', cues: [{ name: 'late', at: 0.9, kind: 'state' }] };
  const wait = { name: 'ask', at: 0, duration: 1, crossfade: 0.1, choices };
  const { director } = rig({ duration: 4, tracks: [cues, waitTrack(wait)] }).start();
  const events = [];
  for (const stream of [director.cue$, director.choice$]) stream.subscribe(({ name }) => events.push(name));
  director.choose('off');
  expect(events).toEqual(['off', 'late']);
});

test('a question is withdrawn when it is answered, even while the picture waits for its sound', async () => {
  const play = await mixerRig(hub(), { waitForAudio: true, mode: 'varispeed' }).begin();
  const { director } = play;
  play.run(1.5);
  play.device.state = 'suspended';
  play.run(0.5);
  director.hideChoice('more');
  expect([director.state, director.wait.choices.length]).toEqual(['loading', 2]);
  director.choose('leave');
  expect(director.wait).toBeUndefined();
});

test.each([undefined, 'sine-in'])(
  'a branch that is played again holds a value until its first key, with the ease %s',
  (ease) => {
    const fields = hub();
    const keys = [
      { at: 2.4, value: 0, ease },
      { at: 2.6, value: 90 },
    ];
    fields.tracks.push({ type: 'property', target: 'door', keys });
    const bind = { door: 0 };
    const play = rig(fields, { bind });
    play.director.play({ choices: ['more', 'more'] });
    play.director.release('nod');
    expect([play.run(2.5).storyTime, bind.door]).toEqual([expect.closeTo(2.2, 1), 90]);
  },
);
