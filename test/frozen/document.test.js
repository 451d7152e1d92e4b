// A document of each version must go on meaning what it did. The files beside this are never edited.
import { renderAudio } from 'twopop/audio';
import { expect, test } from 'vitest';
import { frozen, gate, load, nearly, RATE } from './gate.js';

const meaning = frozen('document-1.meaning.json');

test.each(['en', 'de'])('version 1 has the same times and words in "%s"', async (language) => {
  const { timeline } = await gate(language);
  expect(timeline.warnings).toEqual([]);
  expect({ ...timeline, runningLength: timeline.runningTime(timeline.duration) }).toMatchObject(
    nearly(meaning[language], 6),
  );
});

test('version 1 poses the same', async () => {
  const play = await gate('en');
  const poses = meaning.poses.map(({ at }) => {
    play.at(at);
    const { hero, door, face, stage, director } = play;
    const camera = stage.camera ? [...stage.camera.position, ...stage.camera.quaternion, stage.camera.fov] : null;
    const gate = [door.position.y, ...door.scale, ...door.quaternion, door.visible];
    return { at, hero: hero.position.x, gate, camera, face: { ...face }, fear: director.rtpc('fear').value };
  });
  expect(poses).toEqual(nearly(meaning.poses, 2));
  expect(play.warnings).toEqual([]);
});

test('version 1 is as loud in each half second, to half a decibel', async () => {
  const { channels } = await renderAudio((await gate('en')).timeline, { load, sampleRate: RATE });
  const levelsDb = Array.from({ length: Math.floor((2 * channels[0].length) / RATE) }, (_, index) => {
    const part = channels[0].subarray((index * RATE) / 2, ((index + 1) * RATE) / 2);
    return 10 * Math.log10(part.reduce((sum, sample) => sum + sample * sample, 0) / part.length);
  });
  expect(levelsDb).toEqual(nearly(meaning.levelsDb, 0));
});
