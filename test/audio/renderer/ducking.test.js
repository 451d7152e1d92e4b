import { describe, expect, test } from 'vitest';
import { timelineOf } from '../../support/play.js';
import { render, tone } from '../../support/render.js';
import { dialogue, steady } from '../../support/scripts.js';
import { mixerRig } from '../../support/virtual-device.js';

const RATE = 8000;
const FILES = { bed: steady(1), word: steady(1, 0), high: tone(3000, 3, RATE), low: tone(100, 3, RATE) };
const music = (more) => ({
  type: 'audio',
  name: 'score',
  content: 'music',
  mode: 'realtime',
  clips: [{ src: 'bed', at: 0, loop: true }],
  ...more,
});
const words = (times, track) =>
  dialogue(
    times.map((at) => ({ at, text: 'Word', audio: 'word' })),
    track,
  );

async function levelsDb(tracks, times, fields) {
  const [left] = await render({ duration: 8, tracks, ...fields }, FILES, { sampleRate: RATE });
  return times.map((time) => Math.round(200 * Math.log10(left[time * RATE])) / 10 + 0);
}

describe('ducking', () => {
  test('music is down by the first word, stays down between close lines, and comes back after them', async () => {
    expect(await levelsDb([music(), words([1, 2.5, 6])], [0.8, 1.05, 2.25, 3.5, 4.1, 6.5])).toEqual([
      0, -8, -8, -8, 0, -8,
    ]);
  });

  test('its depth and its times can be set, and those are not slowed', async () => {
    const tracks = [music({ duck: { depthDb: -20, attack: 1, release: 2 } }), words([1])];
    const levels = await levelsDb(tracks, [0.9, 1.51, 2.1, 4, 5.01, 6.1], { dilation: [{ at: 0, dilation: 2 }] });
    expect(levels).toEqual([0, expect.closeTo(-10, 0), -20, -20, expect.closeTo(-10, 0), 0]);
  });

  const subtitle = dialogue([{ at: 1, text: 'Word' }]);
  test.each([
    ['music that opts out', [music({ duck: false }), words([1])], 0],
    ['a track that is not music', [music({ content: 'effects' }), words([1])], 0],
    ['one that opts in', [music({ content: 'effects', duck: true }), words([1])], -8],
    ['music under a subtitle', [music(), subtitle], 0],
    ['music that asks for it under a subtitle', [music({ duck: true }), subtitle], -8],
    [
      'music under a line that outlasts its subtitle',
      [music(), dialogue([{ at: 0.6, duration: 0.1, text: '', audio: 'word' }])],
      -8,
    ],
    ['music under a muted voice', [music(), words([1], { mute: true })], 0],
    [
      'music under another track than it names',
      [music({ duck: { under: ['Bo'] } }), words([1]), words([5], { speaker: 'Bo' })],
      0,
    ],
  ])('%s', async (_, tracks, level) => {
    expect(await levelsDb(tracks, [1.5])).toEqual([level]);
  });

  test('the game can duck it for a voice of its own', async () => {
    const play = await mixerRig(
      { duration: 9, tracks: [music({ duck: { depthDb: -20 } })] },
      { clips: [], load: (src) => FILES[src] },
    ).begin();
    play.director.rtpc('score.duck').value = 1;
    expect(play.run(0.5).sample).toBeCloseTo(0.1, 5);
  });
});

test('occlusion can be keyed: it takes 12 dB off a low sound and far more off a high one, and at 0 changes nothing', async () => {
  const keys = [
    { at: 1, value: 0, ease: 'step' },
    { at: 1.5, value: 1 },
  ];
  const changeDb = async (src) => {
    const tracks = [
      { type: 'audio', name: 'radio', space: { source: [0, 0, 0] }, clips: [{ src, at: 0 }] },
      { type: 'rtpc', rtpc: 'radio.occlusion', keys },
    ];
    const [left] = await render({ tracks }, FILES, { sampleRate: RATE });
    expect(left.slice(0, RATE).map((x) => x + 0)).toEqual(FILES[src].channels[0].slice(0, RATE).map((x) => x + 0));
    return 20 * Math.log10(Math.max(...left.slice(2 * RATE)) / 0.5);
  };
  expect(await changeDb('low')).toBeCloseTo(-12, 1);
  expect(await changeDb('high')).toBeLessThan(-40);
});

test.each([
  [
    { tracks: [music({ duck: { under: ['Bob'] } }), words([1], { name: 'Bo' })] },
    'duck.under[0] is "Bob". No other dialogue track has this name. Did you mean "Bo"?',
  ],
  [{ tracks: [music({ duck: { depthDb: 9 } })] }, 'duck.depthDb is 9. Write how far it goes down'],
  [{ tracks: [music(), { type: 'rtpc', rtpc: 'score.occlusion', keys: [] }] }, 'or give that stem a "space"'],
  [
    { tracks: [music({ space: { source: 'A', farMetres: 2 } })] },
    'space.farMetres is 2. Write more than "nearMetres", which is 3.',
  ],
  [{ tracks: [music({ space: { source: [1, 2] } })] }, 'Write the name of an object, or a point'],
  [
    { tracks: [music(), music({ space: { source: 'A' } })] },
    'tracks[1].name is "score". A track with a "space" needs a name',
  ],
  [{ reverbZones: [{ centre: 'Cave' }] }, 'Give a "centre" with either "radiusMetres" or "sizeMetres"'],
  [{ reverbZones: Array(9).fill({}) }, 'A document can have 8 reverb zones.'],
])('%j is refused', (fields, message) => {
  expect(() => timelineOf(fields)).toThrow(message);
});
