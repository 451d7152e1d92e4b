// snapshot-1.json was saved in the frozen document, in English, by the handler of the cue "growl". The game had released
// the waits "choose" and "leave", set a loop and an RTPC, and begun a ramp of the live dilation. It is never edited.
import { expect, test } from 'vitest';
import { frozen, gate, nearly } from './gate.js';

const snapshot = frozen('snapshot-1.json');

test('a snapshot of version 1 restores all that it holds', async () => {
  const play = await gate('en');
  const { director, timeline } = play;
  director.restore(snapshot);
  play.start();
  expect(play.last.storyTime).toBe(snapshot.storyTime);
  expect(director.loop).toEqual({ from: 1, to: 7.5 });
  expect(director.rtpc('fear').value).toBe(7);
  expect(play.last.timeScale).toBeCloseTo(1 / snapshot.dilation.value / timeline.dilationAt(snapshot.storyTime), 9);
  expect(play.run(3).timeScale * timeline.dilationAt(play.last.storyTime)).toBeCloseTo(0.5, 9);

  const waits = [];
  director.wait$.subscribe((wait) => wait && (waits.push(wait.name), director.release()));
  director.loop = false;
  play.finish();
  expect([play.cues.map(({ name }) => name), waits]).toEqual([['bark', 'open'], ['idle']]);
});

test('in another language, it is the same share of the way through the same line', async () => {
  const shares = [];
  for (const language of ['en', 'de']) {
    const play = await gate(language);
    play.director.restore(snapshot);
    const [{ at, end }, word] = [play.timeline.lines[1], play.timeline.markers.find(({ name }) => name === 'word')];
    expect(word.at).toBeLessThan(end);
    shares.push((play.step().storyTime - at) / (word.at - at));
  }
  expect(shares).toEqual(nearly([0.2, 0.2], 1));
  expect(shares[1]).toBeCloseTo(shares[0], 9);
});
