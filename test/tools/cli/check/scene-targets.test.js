import { expect, test } from 'vitest';
import { documentOf, json, twopop, workIn } from '../folder.js';
import { actor, fixture, LIGHTS, model, slide, textured, WIDE } from '../models.js';

const SET = model({
  nodes: [
    { name: 'Crate', mesh: 0 },
    { name: 'Close', children: [2] },
    { name: 'Close_Orientation', camera: 0 },
    { name: 'Door.001' },
    { name: 'Hall', children: [5] },
    { name: 'Big Lamp', extensions: { [LIGHTS]: { light: 0 } } },
    { name: null },
  ],
  clips: [{ name: 'Slide', seconds: 1, channels: [slide(0, 0, 1)] }],
  extensionsUsed: [LIGHTS],
  extensions: { [LIGHTS]: { lights: [{ type: 'point' }] } },
});

const keyed = (target, value = 0) => ({ type: 'property', target, keys: [{ at: 1, value }] });
const cut = (camera, lookAt) => ({ type: 'camera', cuts: [{ at: 0, camera, lookAt }] });
const plays = (target, clip, at = 0) => ({ type: 'animation', target, clips: [{ clip, at }] });
const mouth = (fields) => ({ type: 'mouth', keys: [{ at: 0, viseme: 'A' }], ...fields });
const sounds = (source) => ({ type: 'audio', space: { source }, clips: [] });

function check(tracks, flags = '', files = { 'set.gltf': SET }, fields = {}) {
  workIn({ 'a.json': documentOf({ scene: Object.keys(files)[0], duration: 2, tracks, ...fields }), ...files });
  return json(`check a.json --strict ${flags}`);
}

test.each([
  ['Clsoe', 'Close', 'tracks[0].cuts[0].camera', (name) => cut(name)],
  ['Crat', 'Crate', 'tracks[0].cuts[0].lookAt', (name) => cut('Close', name)],
  ['Carte', 'Crate', 'tracks[0].target', (name) => keyed(`${name}.position.x`)],
  ['positon', 'position', 'tracks[0].target', (name) => keyed(`Crate.${name}.x`)],
  ['colour', 'color', 'tracks[0].target', (name) => keyed(`Crate.material.${name}`, '#ff0000')],
  ['Piant', 'Paint', 'tracks[0].target', (name) => keyed(`${name}.opacity`)],
  ['fvo', 'fov', 'tracks[0].target', (name) => keyed(`Close_Orientation.${name}`, 20)],
  ['opne', 'open', 'tracks[0].target', (name) => keyed(`Crate.morphTargetInfluences.${name}`)],
  ['opn', 'open', 'tracks[0].shapes.A', (name) => mouth({ shapes: { A: `Crate.morphTargetInfluences.${name}` } })],
  ['rotaton', 'rotation', 'tracks[0].target', (name) => mouth({ target: `Hall.${name}.x` })],
  ['Hal', 'Hall', 'tracks[0].space.source', sounds],
  ['Crte', 'Crate', 'tracks[0].target', (name) => plays(name, 'Slide')],
  ['Slid', 'Slide', 'tracks[0].clips[0].clip', (name) => plays('Crate', name)],
])('check --strict fails on "%s" at its place and suggests "%s", which passes', async (wrong, right, path, trackOf) => {
  const { status, problems } = await check([trackOf(wrong)]);
  const message = expect.stringMatching(new RegExp(`"${wrong}".*Did you mean "${right}"`));
  expect({ status, problems }).toMatchObject({ status: 1, problems: [{ severity: 'warning', path, message }] });
  expect(await check([trackOf(right)])).toMatchObject({ status: 0, problems: [] });
});

test('check --strict passes every form of name that a play binds', async () => {
  const targets = ['Door.001.position.x', 'Door001.scale.y', 'Hall/Big_Lamp.intensity', 'Big Lamp.distance'];
  expect(await check(targets.map((target) => keyed(target)))).toMatchObject({ status: 0, problems: [] });
});

test('check --strict fails on keys of the wrong shape, on a cut to no camera, and on a clip that misses its target', async () => {
  const { problems } = await check([keyed('Crate.position'), cut('Hall'), plays('Door.001', 'Slide')]);
  expect(problems.map(({ path }) => path)).toEqual([
    'tracks[0].target',
    'tracks[1].cuts[0].camera',
    'tracks[2].clips[0].clip',
  ]);
});

test("a game's own targets pass: those unlike any object of a scene as they are, and the rest with --from-game", async () => {
  expect(await check([keyed('hud.opacity')])).toMatchObject({ status: 0, problems: [{ severity: 'note' }] });
  const tracks = [
    keyed('hud.opacity'),
    keyed('Player/Hand.position.x'),
    cut('Follow', 'Player'),
    plays('Player', 'Run'),
  ];
  const zones = { reverbZones: [{ centre: 'Player', radiusMetres: 2 }] };
  const all = [...tracks, sounds('Player')];
  expect((await check(all, '', undefined, zones)).status).toBe(1);
  const flags = ['hud', 'Player', 'Follow', 'Run'].map((name) => `--from-game ${name}`).join(' ');
  expect(await check(all, flags, undefined, zones)).toMatchObject({ status: 0, problems: [] });
});

test.each(['draco.glb', 'meshopt.glb'])('check binds to %s without decoding it', async (name) => {
  const files = { [name]: fixture(name) };
  expect(await check([plays('Crate', 'Slide')], '', files)).toMatchObject({ status: 0, problems: [] });
  expect((await check([keyed('Crate.material.opacty')], '', files)).status).toBe(1);
});

test('check knows which textures a material has', async () => {
  const tracks = [keyed('Crate.material.map.offset.x')];
  expect(await check(tracks, '', { 'set.gltf': textured('red.ktx2') })).toMatchObject({ status: 0, problems: [] });
  expect((await check(tracks)).status).toBe(1);
});

test('check names each extension and each pointer that a play ignores', async () => {
  const channels = ['/cameras/0/perspective/yfov', '/nodes/0/extras/mood'].map((pointer) => ({
    pointer,
    values: [1, 2],
  }));
  const extensionsUsed = ['KHR_animation_pointer', 'KHR_xmp_json_ld', 'ACME_fur'];
  const files = {
    'set.gltf': model({ nodes: [WIDE], clips: [{ name: 'Zoom', seconds: 1, channels }], extensionsUsed }),
  };
  const tracks = [plays(undefined, 'Zoom')];
  expect(await check(tracks, '', files)).toMatchObject({
    status: 1,
    problems: [/needs a plug-in/, /^set\.gltf: .*"\/nodes\/0\/extras\/mood"/, /"ACME_fur" is ignored/].map((text) => ({
      code: 'model',
      message: expect.stringMatching(text),
    })),
  });
  expect((await check(tracks, '--from-game ACME_fur --from-game KHR_animation_pointer', files)).status).toBe(0);
});

const ACTORS = { 'knight.gltf': actor('Knight', 3, -2), 'archer.gltf': actor('Archer', 1, 2) };
const DUEL = [plays('Knight', 'mixamo.com', 1), plays('Archer', 'mixamo.com', 2)];

test.each([
  ['no scene', undefined],
  ['a scene without the actors', 'set.gltf'],
  ['one actor for a scene', 'archer.gltf'],
])("with %s, each actor's clip has its own length in either order of the files", async (_, scene) => {
  workIn({ 'a.json': documentOf({ scene, tracks: DUEL }), 'set.gltf': SET, ...ACTORS });
  for (const files of [Object.keys(ACTORS), Object.keys(ACTORS).reverse()]) {
    const result = await json(`check a.json --strict --animations ${files.join(' --animations ')}`);
    expect(result).toMatchObject({ status: 0, problems: [], summaries: [{ storySeconds: 4 }] });
  }
});

test.each(['Crowd', 'Stranger'])('a clip that two files offer for %s alike is named in a warning', async (target) => {
  const crowd = model({ nodes: [{ name: 'Crowd', children: [1] }, { name: 'mixamorig:Hips' }] });
  const document = documentOf({ scene: 'set.gltf', tracks: [plays(target, 'mixamo.com')] });
  workIn({ 'a.json': document, 'set.gltf': crowd, ...ACTORS });
  const { err, out } = await twopop('check a.json --animations knight.gltf --animations archer.gltf');
  expect([err, out]).toEqual([
    expect.stringMatching(/warning: .*"mixamo\.com"/),
    expect.stringContaining('length 3 s'),
  ]);
});
