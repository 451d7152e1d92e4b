import { SnapshotError } from 'twopop';
import { expect, test } from 'vitest';
import { ramp, rig } from '../../support/play.js';
import { waitTrack } from '../../support/scripts.js';
import { hub } from '../../tools/qa/branching-scene.js';

/** Another director, which plays on from where one is. */
function reloaded({ director }, fields = director.timeline, options = {}) {
  const other = rig(fields, options);
  other.director.restore(JSON.parse(JSON.stringify(director.save())));
  return other.start();
}

const jumps = (...pairs) => ({ type: 'jump', jumps: pairs.map(([at, goTo]) => ({ at, goTo })) });

test('a snapshot keeps the choices that were given in advance and are still ahead', () => {
  const play = rig(hub());
  play.director.play({ choices: ['again', 'leave'] });
  play.run(0.2);
  const other = reloaded(play);
  expect(other.director.choices).toEqual([]);
  expect([other.run(2).state, other.director.choices]).toEqual(['finished', ['again', 'leave']]);
});

test('a snapshot keeps an early release for the next pass of a wait that has just been passed', () => {
  const play = rig(hub());
  play.director.play({ choices: ['more'] });
  play.run(2.5);
  play.director.release();
  play.director.release('nod');
  const other = reloaded(play);
  other.run(0.5);
  other.director.choose('more');
  other.run(2);
  expect(other.director.wait.name).toBe('topic');
});

test('a snapshot from a part that nothing leads to keeps the choices made after it', () => {
  const fields = hub();
  fields.tracks.push(jumps([0.2, 5]));
  const play = rig(fields);
  play.director.seek(0.6);
  play.start().run(1);
  play.director.choose('more');
  const { director } = reloaded(play);
  expect([director.storyTime, director.choices]).toEqual([2, ['more']]);
});

test('a snapshot is refused if a patch has put another jump on its way', () => {
  const play = rig(hub());
  play.director.seek(5.2);
  const patched = hub();
  patched.tracks.push(jumps([0.2, 0.4]));
  expect(() => reloaded(play, patched)).toThrow(SnapshotError);
});

test('a wait that was released early, and that a patch has made a question, is asked', () => {
  const fields = (wait) => ({ duration: 3, tracks: [waitTrack({ name: 'door', at: 1, ...wait })] });
  const play = rig(fields()).start();
  play.director.release('door');
  const other = reloaded(play, fields({ choices: [{ name: 'open', goTo: 2 }] }));
  expect(other.run(1.5)).toMatchObject({ state: 'waiting', storyTime: 1 });
});

test('in a story that starts with a jump, a seek to 0 and a snapshot from before the play take that jump', () => {
  const play = rig({ tracks: [ramp('x', 4), jumps([0, 3])] }, { bind: { x: 0 } });
  expect(reloaded(play, undefined, { bind: { x: 0 } }).last.storyTime).toBe(3);
  play.director.seek(0);
  expect(play.start().last.storyTime).toBe(3);
});
