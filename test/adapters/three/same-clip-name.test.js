import * as THREE from 'three';
import { loadTimeline } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import { describe, expect, test } from 'vitest';
import { timelineOf } from '../../support/play.js';
import { named, staged } from '../../support/scene.js';

const CLIP = 'mixamo.com';
const tracks = [
  { type: 'animation', target: 'Knight', clips: [{ clip: CLIP, at: 1 }] },
  { type: 'animation', target: 'Archer', clips: [{ clip: CLIP, at: 2 }] },
];

/** What GLTFLoader gives for a file with one actor, whose clip moves `bone` to x = `seconds`. */
function model(actor, bone, seconds) {
  const scene = new THREE.Group();
  const root = named(new THREE.Group(), actor, scene);
  const hips = bone === actor ? root : named(new THREE.Bone(), bone, root);
  const track = new THREE.VectorKeyframeTrack(`${bone}.position`, [0, seconds], [0, 0, 0, seconds, 0, 0]);
  return { scene, root, hips, animations: [new THREE.AnimationClip(CLIP, seconds, [track])] };
}

const cast = (knightBone, archerBone) => [model('Knight', knightBone, 3), model('Archer', archerBone, 1)];
const clipsOf = (models) => models.flatMap(({ animations }) => animations);
const sceneOf = (models) => new THREE.Scene().add(...models.map(({ scene }) => scene));
const messages = ({ warnings }) => warnings.map(({ message }) => message);

describe.each([
  ['in order', (list) => list],
  ['swapped', (list) => [...list].reverse()],
])('two clips with one name, %s', (_, order) => {
  test.each([
    ['the models that they came with', () => cast('Hips', 'Hips')],
    ['the target, where they animate it', () => clipsOf(cast('Knight', 'Archer'))],
    [
      'the nodes under each target in a scene',
      (models = cast('KnightHips', 'ArcherHips')) => [sceneOf(models), ...clipsOf(models)],
    ],
    [
      "each object's own animations",
      () => cast('Hips', 'Hips').map(({ scene, animations }) => Object.assign(scene, { animations })),
    ],
  ])('get their lengths by %s', async (_, sources) => {
    const animations = order(sources());
    for (const timeline of [
      timelineOf({ tracks }, { animations }),
      await loadTimeline({ version: 1, tracks }, { animations }),
    ])
      expect([timeline.duration, timeline.warnings]).toEqual([4, []]);
  });

  test('count as the longest, with a warning that names them, where nothing tells them apart', () => {
    const timeline = timelineOf({ tracks }, { animations: order(clipsOf(cast('KnightHips', 'ArcherHips'))) });
    expect(timeline.duration).toBe(5);
    expect(messages(timeline)).toEqual([
      expect.stringMatching(/"mixamo\.com" \(3 s, 1 s\).*"Knight"/),
      expect.stringMatching(/"mixamo\.com" \(3 s, 1 s\).*"Archer"/),
    ]);
  });

  test.each([
    ['the models are given', (models) => models],
    [
      'they are the animations of the models in the scene',
      (models) => (models.forEach(({ scene, animations }) => (scene.animations = animations)), []),
    ],
    [
      "they are given, and are the targets' animations too",
      (models) => (models.forEach(({ root, animations }) => (root.animations = animations)), clipsOf(models)),
    ],
  ])('each play on their own actor of one rig if %s', (_, sources) => {
    const models = cast('Hips', 'Hips');
    const play = staged(sceneOf(models), { tracks }, { animations: sources(order(models)) });
    play.at(9);
    expect([...models.map(({ hips }) => hips.position.x), play.warnings]).toEqual([3, 1, []]);
  });

  test('each play on the clone of their own model', () => {
    const models = cast('Hips', 'Hips');
    const scene = sceneOf(models).clone();
    const play = staged(scene, { tracks }, { animations: order(models) });
    play.at(9);
    const hips = scene.getObjectsByProperty('name', 'Hips');
    expect([...hips.map(({ position }) => position.x), play.warnings]).toEqual([3, 1, []]);
  });

  test('give a warning in a play if both fit an actor, even if one has more tracks', () => {
    const models = cast('Hips', 'Hips');
    models[0].animations[0].tracks.push(new THREE.VectorKeyframeTrack('Hips.scale', [0], [1, 1, 1]));
    const play = staged(sceneOf(models), { tracks }, { animations: order(clipsOf(models)) });
    play.at(9);
    expect(messages(play)).toEqual(
      ['Knight', 'Archer'].map((actor) => expect.stringContaining(`"mixamo.com" fit "${actor}"`)),
    );
  });
});

test('a target is found in a model as the artist typed it, and under a parent', () => {
  const animations = [model('Sir_Knight001', 'Hips', 3), model('Armature', 'Hips', 2), model('Armature', 'Hips', 1)];
  animations[2].scene.name = 'Archer';
  const lengthOn = (target) =>
    timelineOf({ tracks: [{ type: 'animation', target, clips: [{ clip: CLIP, at: 0 }] }] }, { animations }).duration;
  expect(['Sir Knight.001', 'Archer/Armature', 'Archer'].map(lengthOn)).toEqual([3, 1, 1]);
});

test('equal clips, and lengths that the timeline does not depend on, give no warning', () => {
  const twins = [model('Knight', 'Hips', 3), model('Archer', 'Hips', 3)];
  const play = staged(sceneOf(twins), { tracks }, { animations: clipsOf(twins) });
  play.at(2);
  expect(play.warnings).toEqual([]);
  expect(timelineOf({ tracks }, { animations: clipsOf(twins) }).warnings).toEqual([]);
  expect(timelineOf({ duration: 4, tracks }, { animations: clipsOf(cast('Hips', 'Hips')) }).warnings).toEqual([]);
});

test('an option "animations" that is no list of clips or models is refused with the fix', () => {
  const [knight] = cast('Hips', 'Hips');
  expect(() => timelineOf({ tracks }, { animations: knight })).toThrow(/not a list.*\[knight, archer\]/);
  expect(() => bindScene(knight.scene, { animations: [knight, undefined] })).toThrow(/animations\[1\] is neither/);
  expect(() => timelineOf({ tracks }, { animations: [knight.animations] })).toThrow(/animations\[0\] is neither/);
});
