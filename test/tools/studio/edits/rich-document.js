import fc from 'fast-check';
import { keyed } from '../film-set.js';

/** A valid document for the film set, in two languages, with every type of track and every form of time. */
export const RICH = {
  version: 1,
  name: 'rich',
  fps: 30,
  language: 'en',
  speakers: { Ada: { en: 'Ada', de: 'Adele' } },
  rtpcs: [
    {
      name: 'fear',
      min: 0,
      max: 2,
      controls: [
        {
          target: 'music.gainDb',
          curve: [
            { x: 0, y: -6 },
            { x: 2, y: 0 },
          ],
        },
      ],
    },
  ],
  reverbZones: [],
  dilation: [
    { from: '240f', to: '00:00:09:00', speed: 0.5, ramp: ['3f', 0.2] },
    { at: 11, dilation: 2 },
  ],
  tracks: [
    {
      type: 'audio',
      name: 'music',
      clips: [
        { src: 'theme-2.wav', at: 0, fadeIn: '10f' },
        { src: 'theme-2.wav', at: 5, offset: 0.5, to: 6 },
      ],
    },
    { type: 'audio', name: 'wind', clips: [{ src: 'wind-1.wav', at: 7, duration: 3, loop: true }] },
    {
      type: 'dialogue',
      name: 'voice',
      speaker: 'Ada',
      lines: [
        {
          id: 'hi',
          at: 1,
          text: { en: 'Hi', de: 'Tag' },
          audio: { en: 'hi-1.wav', de: { src: 'tag-2.wav', offset: '3f' } },
        },
        { id: 'bye', at: 'hi.end+2', duration: '45f', text: 'Bye' },
      ],
    },
    {
      type: 'marker',
      markers: [
        { name: 'beat', at: { en: 'hi+50%', de: 'hi+10f' }, to: 'bye' },
        { name: 'last', at: 12 },
      ],
    },
    { type: 'mouth', speaker: 'Ada', target: 'Yard.scale.y', closed: 1, open: 2 },
    keyed('Door.position', [0, [0, 0, 0]], [2.5, [0, 3, 0], 'cubic-in'], ['beat.end+1', [1, 3, 0]]),
    keyed('Door.rotation.y', [1, 0], [6, 1]),
    keyed('Lamp.color', [0, '#ff0000'], [3, '#0000ff']),
    {
      type: 'animation',
      clips: [
        { clip: 'Roll', at: 1, speed: 0.5 },
        { clip: 'Run', at: 6, duration: 2, loop: true },
      ],
    },
    {
      type: 'camera',
      cuts: [
        { at: 0, camera: 'Wide', lookAt: 'Door' },
        { at: 'bye-6f', camera: 'Plan', blend: 1 },
        { at: 7, camera: 'Wide' },
      ],
    },
    {
      type: 'cue',
      cues: [
        { at: 'hi.end', name: 'glass' },
        { at: '100f', name: 'door', kind: 'state' },
      ],
    },
    { type: 'wait', waits: [{ name: 'ask', at: 10 }] },
    { type: 'note', instrument: 'lead', notes: [{ at: 3, note: 'C4', duration: 0.5 }] },
    {
      type: 'rtpc',
      rtpc: 'fear',
      keys: [
        { at: 2, value: 0 },
        { at: 4, value: 2 },
      ],
    },
    { type: 'sparks', bursts: [{ at: 4, count: 100 }] },
  ],
};

const VALUES = [
  null,
  true,
  -1,
  0,
  0.5,
  1e9,
  '',
  'x',
  '9f',
  'hi',
  'beat',
  'bye.end',
  'nobody.end',
  [],
  [null],
  [1, 2],
  {},
  { de: 'no' },
  { toString: 1 },
];

function pathsIn(value, path = []) {
  const inner = value && typeof value === 'object' ? Object.keys(value) : [];
  return inner.flatMap((key) => {
    const next = [...path, Array.isArray(value) ? Number(key) : key];
    return [next, ...pathsIn(value[key], next)];
  });
}

const PATHS = pathsIn(RICH).filter(([first]) => first !== 'version');
const mutation = fc.record({
  path: fc.oneof(fc.constantFrom(...PATHS), fc.constantFrom(...PATHS.filter((path) => path.includes('de')))),
  kind: fc.constantFrom('set', 'set', 'set', 'delete', 'copy'),
  value: fc.constantFrom(...VALUES),
});

function mutated(mutations) {
  const document = structuredClone(RICH);
  for (const { path, kind, value } of mutations) {
    const holder = path.slice(0, -1).reduce((each, key) => each?.[key], document);
    const key = path.at(-1);
    if (!holder || typeof holder !== 'object' || Array.isArray(holder) !== (typeof key === 'number')) continue;
    if (kind === 'set') holder[key] = structuredClone(value);
    else if (Array.isArray(holder))
      holder.splice(key, kind === 'copy' ? 0 : 1, ...(kind === 'copy' ? [structuredClone(holder[key])] : []));
    else if (kind === 'copy') holder[`${key}2`] = holder[key];
    else Reflect.deleteProperty(holder, key);
  }
  // This track depends on nothing, so it has to play whatever else is wrong.
  if (Array.isArray(document.tracks)) document.tracks.push(keyed('Lamp.decay', [0, 7]));
  return JSON.parse(JSON.stringify(document));
}

/** The document with up to four of its values changed, deleted or doubled. */
export const mutatedDocument = fc.array(mutation, { minLength: 1, maxLength: 4 }).map(mutated);
