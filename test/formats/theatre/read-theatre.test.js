import fc from 'fast-check';
import { Group, Mesh, PerspectiveCamera, PointLight, Scene } from 'three';
import { compileTimeline } from 'twopop';
import { describe, expect, test } from 'vitest';
import { FormatError } from '../../../lib/formats/format-error.js';
import { printDocument } from '../../../lib/formats/json/print-document.js';
import { theatreImporter } from '../../../lib/formats/theatre/read-theatre.js';
import { MOST_IMPORTED_ITEMS, MOST_TRACKS } from '../../../lib/compiler/limits.js';
import { casesOf } from '../../support/fuzz.js';
import { rig } from '../../support/play.js';
import { named, staged } from '../../support/scene.js';
import { keyframe, projectOf, randomState, read, sheetOf, stateOf, VALUES } from './states.js';

const rise = [keyframe(0, 0), keyframe(2, 4)];
const keysOf = (x) => read(stateOf({ Box: { x } })).tracks[0].keys;
const targetsOf = (state, options) => read(state, options).tracks.map(({ target }) => target);

describe('keys', () => {
  test('a sheet becomes a document with its name, rate and length, and its static values first', () => {
    const state = stateOf(
      { Box: { 'position/x': rise } },
      { Box: { position: { x: 9, y: 3 } } },
      { length: 4, subUnitsPerUnit: 24 },
    );
    expect(read(state).document).toEqual({
      version: 1,
      name: 'Scene',
      fps: 24,
      duration: 4,
      tracks: [
        { type: 'property', target: 'Box.position.y', keys: [{ at: 0, value: 3 }] },
        {
          type: 'property',
          target: 'Box.position.x',
          keys: [
            { at: 0, value: 0, ease: [0.5, 0, 0.5, 1] },
            { at: 2, value: 4 },
          ],
        },
      ],
    });
  });

  test('straight handles give plain keys, and a hold or a gap gives a step', () => {
    const handles = [0.75, 0.75, 0.25, 0.25];
    const keyframes = [
      keyframe(0, 0, { handles }),
      keyframe(1, 1, { handles, type: 'hold' }),
      keyframe(2, 2, { connectedRight: false }),
      keyframe(3, 3),
    ];
    expect(keysOf(keyframes).map(({ ease }) => ease)).toEqual([undefined, 'step', 'step', undefined]);
  });

  test('two keyframes at one time make a jump', () => {
    const keys = keysOf([keyframe(0, 0), keyframe(1, 1), keyframe(1, 5), keyframe(2, 6)]);
    expect(keys.map(({ at, value }) => `${at}:${value}`)).toEqual(['0:0', '1:1', '1:5', '2:6']);
  });

  test('a string that looks like a colour stays a string', () => {
    const { tracks } = read(stateOf({ Box: { label: [keyframe(0, '#123'), keyframe(1, 'none')] } }));
    expect(tracks[0].valueType).toBe('string');
  });

  test('a fade between colours takes some dozens of keys, and alpha gets a track only if it is used', () => {
    const fade = (a) => [keyframe(0, { r: 1, g: 0.5, b: 0.1, a: 1 }), keyframe(2, { r: 0.1, g: 0.3, b: 0.9, a })];
    expect(keysOf(fade(1)).length).toBeLessThan(40);
    expect(targetsOf(stateOf({ Box: { tint: fade(1), glass: fade(0) } }))).toEqual([
      'Box.tint',
      'Box.glass',
      'Box.glass.a',
    ]);
  });

  test('keyframes that are saved as a set are read in order of time', () => {
    expect(keysOf({ allIds: { b: true, a: true }, byId: { b: rise[1], a: rise[0] } })).toEqual(keysOf(rise));
  });
});

describe('targets', () => {
  const state = stateOf(
    { 'Group / Box': { 'position/x': rise }, 'Cube.001': { 'rotation/y': rise }, 'Main camera': { fov: rise } },
    { 'Lights / Key': { color: { r: 1, g: 0.5, b: 0, a: 1 }, scale: { x: 2 } } },
  );

  test('namespaces, dots and spaces are found in a three.js scene', () => {
    const scene = new Scene();
    const box = named(new Mesh(), 'Box', named(new Group(), 'Group', scene));
    const cube = named(new Mesh(), 'Cube.001', scene);
    const camera = named(new PerspectiveCamera(), 'Main camera', scene);
    const light = named(new PointLight(), 'Lights/Key', scene);
    const play = staged(scene, read(state).document);
    play.at(2);
    expect(play.warnings).toEqual([]);
    expect([box.position.x, cube.rotation.y, camera.fov, light.scale.x, ...light.color]).toEqual([
      4, 4, 4, 2, 1, 0.5, 0,
    ]);
  });

  test('they are found in plain objects, where a dot is a step, and the remarks say so', () => {
    const { document, said } = read(
      stateOf({ 'Group / Box': { 'top speed': rise, 'a.b': rise }, 'Cube.001': { x: rise } }),
    );
    const bind = { 'Group/Box': { 'top speed': 0, a: { b: 0 } }, Cube: { '001': { x: 0 } } };
    const play = rig(document, { bind });
    play.director.seek(2);
    play.step();
    expect(bind).toEqual({ 'Group/Box': { 'top speed': 4, a: { b: 4 } }, Cube: { '001': { x: 4 } } });
    expect(said).toMatch(/now called "Group\/Box"[^]*"a.b", "Cube.001"/);
  });

  test('"__proto__" is harmless as a sheet, an object, a prop and a track id', () => {
    const text = JSON.stringify(
      projectOf({
        P: sheetOf({ P: { x: rise }, Box: { 'P/x': rise, constructor: rise, id: rise } }, { Box: { P: { y: 1 } } }),
      }),
    );
    const { document, tracks, said } = read(
      JSON.parse(
        text
          .replace(/"P(?=\\?")|(?<=")P(?=\/)/g, (found) => found.replace('P', '__proto__'))
          .replaceAll('"id":{', '"__proto__":{')
          .replace(':"id"', ':"__proto__"'),
      ),
    );
    expect([document.name, ...tracks.map(({ target }) => target)]).toEqual(['__proto__', 'Box.id']);
    expect(said).toContain('"__proto__.x", "Box.__proto__.x", "Box.constructor", "Box.__proto__.y"');
    expect([{}.x, {}.y]).toEqual([undefined, undefined]);
  });
});

describe('sheets', () => {
  const project = projectOf({
    Empty: {},
    Menu: sheetOf({}, { Title: { y: 1 } }),
    Intro: sheetOf({ Box: { x: rise } }),
  });

  test('the only sheet with something in it is taken without a word about the others', () => {
    const { document, said } = read(projectOf({ Empty: sheetOf({}), Intro: project.sheetsById.Intro }));
    expect(document.name).toBe('Intro');
    expect(said).not.toContain('Empty');
  });

  test('of several, the fullest is taken and the others are named', () => {
    expect(read(project).said).toMatch(/"Intro".* is taken. Left out: "Menu". .*the option "sheet"/);
  });

  test('the option picks one, and a wrong name is refused with the right ones', () => {
    expect(targetsOf(project, { sheet: 'menu' })).toEqual(['Title.y']);
    expect(() => read(project, { sheet: 'toString' })).toThrow('one of "Empty", "Menu", "Intro"');
  });

  test("the studio's localStorage is read, with sheets named by project when there are several", () => {
    const stored = (coreByProject) => ({ historic: { innerState: { coreByProject } } });
    expect(theatreImporter.recognises(stored({}))).toBe(true);
    expect(read(stored({ Game: project })).document).toEqual(read(project).document);
    expect(targetsOf(stored({ Game: project, Site: project }), { sheet: 'Site/Menu' })).toEqual(['Title.y']);
  });

  test("the studio's markers become a marker track, in order of time", () => {
    const byId = { a: { position: 3 }, b: { position: 1.5, label: 'Boom' }, c: { label: 'lost' } };
    const projects = {
      stateByProjectId: { Game: { stateBySheetId: { Intro: { sequenceEditor: { markerSet: { byId } } } } } },
    };
    const stored = { historic: { innerState: { coreByProject: { Game: project }, projects } } };
    const markers = [
      { name: 'Boom', at: 1.5 },
      { name: 'M2', at: 3 },
    ];
    expect(read(stored).tracks.at(-1)).toEqual({ type: 'marker', name: 'Intro', markers });
    expect(read(stored, { sheet: 'Menu' }).tracks.map(({ type }) => type)).toEqual(['property']);
  });

  test('a state with no sheets in it is refused with the way to export one', () => {
    const old = { definitionVersion: '0.2.0', projectState: {} };
    expect(theatreImporter.recognises(old)).toBe(true);
    expect(() => read(old)).toThrow('Export to JSON');
  });

  test('other JSON is not claimed', () => {
    expect([null, [], 3, { version: 1 }, { mouthCues: [] }].some(theatreImporter.recognises)).toBe(false);
  });
});

describe('what cannot be carried over', () => {
  test.each([
    [[keyframe(0, 0), keyframe(12, 1)], "past the sequence's length"],
    [[keyframe(-1, 0), keyframe(1, 1)], 'before 0 s'],
    [[keyframe(2, 0), keyframe(1, 1)], 'out of order'],
    [[...rise, keyframe(3, 'text')], 'another type than the rest'],
    [[keyframe(0, 0, { handles: null }), keyframe(1, 1)], 'straight lines'],
    [[keyframe(0, null)], 'no type that Theatre.js has'],
    [[], 'no keyframes'],
  ])('%j is remarked on', (x, words) => {
    const { said } = read(stateOf({ Box: { x } }));
    expect(said.split('\n').find((line) => line.includes(words))).toContain('"Box.x"');
  });

  test('unknown and unused tracks, and what lives in code, are remarked on', () => {
    const state = stateOf({ Box: { x: rise, y: rise } });
    const { trackData } = state.sheetsById.Scene.sequence.tracksByObject.Box;
    Object.assign(trackData, { y: { type: 'Spring' }, spare: trackData.x });
    expect(read(state).said).toMatch(/can be read: "Box.y"[^]*no prop.*"Box.spare"[^]*"range".*audio/);
  });

  test('numbers that have become text are refused', () => {
    expect(() => keysOf([keyframe('0.5', '3')])).toThrow('"0.5", in quotes');
  });

  test('a thousand faults make one short remark', () => {
    const props = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`p${index}`, []]));
    expect(read(stateOf({ Box: props })).said).toMatch(/^.{0,200} and 995 more.\n.*$/);
  });

  test('too many props or keyframes, too much nesting and too long a time are refused', () => {
    const statics = Object.fromEntries(Array.from({ length: MOST_TRACKS + 1 }, (_, index) => [`p${index}`, 1]));
    const deep = Array.from({ length: 200 }).reduce((inner) => ({ a: inner }), 1);
    expect(() => read(stateOf({}, { Box: statics }))).toThrow(`${MOST_TRACKS} props`);
    expect(() => keysOf(Array(MOST_IMPORTED_ITEMS + 1).fill(rise[0]))).toThrow(`${MOST_IMPORTED_ITEMS} keyframes`);
    expect(() => read(stateOf({}, { Box: deep }))).toThrow('nested');
    expect(() => keysOf([keyframe(1e9, 0)])).toThrow('360000 s at most');
    expect(() => read(stateOf({}, {}, { length: 1e9 }))).toThrow('360000 s at most');
  });
});

test('a damaged state gives a document that compiles, or a FormatError', () => {
  const placesIn = (value) =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  const samples = Object.values(VALUES).map((value, seed) => randomState({ seed, count: 2, value, reach: 0.2 }));
  samples.push(
    stateOf({}, { Box: { at: { x: 1 }, tint: { r: 0, g: 0, b: 0, a: 0 }, map: { type: 'file', id: 'a' } } }),
  );
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.double(),
    fc.constantFrom(1e308, -1e308, 5e-324, '__proto__', '', undefined),
  );
  const damage = fc.array(fc.tuple(fc.nat(), junk, fc.boolean()), { maxLength: 6 });
  const survives = fc.property(fc.constantFrom(...samples), damage, (sample, changes) => {
    const state = structuredClone(sample);
    const places = placesIn(state);
    for (const [index, value, renames] of changes) {
      const [holder, key] = places[index % places.length];
      if (!renames || typeof value !== 'string' || Array.isArray(holder)) holder[key] = value;
      else Object.defineProperty(holder, value, { value: holder[key], enumerable: true, writable: true });
    }
    theatreImporter.recognises(state);
    try {
      compileTimeline(JSON.parse(printDocument(read(state).document)));
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
    }
  });
  fc.assert(survives, { seed: 6, numRuns: casesOf(300) });
});
