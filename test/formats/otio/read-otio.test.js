import fc from 'fast-check';
import { compileTimeline } from 'twopop';
import { importFile } from 'twopop/formats';
import { describe, expect, test } from 'vitest';
import { refusal, said } from '../subtitles/importing.js';
import { audio, clip, gap, marker, range, stack, time, timeline, transition, video } from './edits.js';

/** Imports an edit, and compiles it with an empty document for each shot. */
async function read(text, options) {
  const { document, ...result } = await importFile(new TextEncoder().encode(text), { name: 'cut.otio', ...options });
  const ofType = (type) => document.tracks.filter((track) => track.type === type);
  const shots = ofType('sequence')[0]?.clips ?? [];
  const documents = Object.fromEntries(shots.map(({ src }) => [src, { version: 1, duration: 100 }]));
  const compiled = compileTimeline(document, { documents });
  return { ...result, document, compiled, shots, sounds: ofType('audio'), markers: ofType('marker')[0]?.markers };
}
const cuts = ({ shots }) => shots.map(({ id, at, offset = 0, duration }) => [id, at, offset, duration]);

describe('pictures', () => {
  test('become shots that follow one another, trimmed from the start of their media', async () => {
    const result = await read(
      timeline([
        video([
          clip('file:///Volumes/renders/sh010.mov', 12, 48, { mediaStart: 86400 }),
          transition(6, 6),
          clip('C:\\renders\\sh020.v2.mp4', 0, 24, { mediaStart: 1001 }),
          gap(12),
          clip('off.mov', 0, 12, { enabled: false }),
          clip('file://localhost/D%3a/r/030%20caf%C3%A9%231.mov', 0, 24),
          clip('file:///Volumes/renders/sh010.mov', 96, 24),
        ]),
      ]),
      { shotFolder: 'shots' },
    );
    expect(result.document).toEqual({
      version: 1,
      fps: 24,
      tracks: [
        {
          type: 'sequence',
          name: 'cut',
          clips: [
            { id: 'sh010', src: 'shots/sh010.json', at: 0, offset: 0.5, duration: 2 },
            { id: 'sh020_v2', src: 'shots/sh020.v2.json', at: 'sh010.end', duration: 1 },
            { id: 'shot_030_café_1', src: 'shots/030 café%231.json', at: 4, duration: 1 },
            { id: 'sh010_2', src: 'shots/sh010.json', at: 'shot_030_café_1.end', offset: 4, duration: 1 },
          ],
        },
      ],
    });
    expect([result.format, result.compiled.duration]).toEqual(['otio', 6]);
    expect(said(result)).toMatch(
      /starts at 01:00:00:00[^]*becomes a cut[^]*disabled[^]*expects "shots\/sh010.json", "shots\/sh020.v2.json"/,
    );
  });

  test('are named after every kind of media reference', async () => {
    const old = (media, fields) => ({
      OTIO_SCHEMA: 'Clip.1',
      source_range: range(0, 24),
      media_reference: media,
      ...fields,
    });
    const external = (url, available = null) => ({
      OTIO_SCHEMA: 'ExternalReference.1',
      target_url: url,
      available_range: available,
    });
    const { shots } = await read(
      timeline([
        video([
          old(external('a.mov', range(100, 48)), { source_range: null }),
          old({ OTIO_SCHEMA: 'MissingReference.1' }, { name: 'sc01.010' }),
          old({
            OTIO_SCHEMA: 'ImageSequenceReference.1',
            target_url_base: 'file:///r/',
            name_prefix: 'c.',
            name_suffix: '.exr',
          }),
          old(external('/r/d.[1001-1100].exr')),
          clip('proxy.mov', 0, 24, {
            media_references: { low: external('proxy.mov'), high: external('e.mov') },
            active_media_reference_key: 'high',
          }),
          old(external('/r/f/render.mov')),
          old(external('/r/g/render.mov')),
          old({ OTIO_SCHEMA: 'GeneratorReference.1' }, { name: 'Title' }),
        ]),
      ]),
    );
    expect(shots.map(({ src }) => src).join(' ')).toBe(
      'a.json sc01.010.json c.json d.json e.json f/render.json g/render.json',
    );
    expect(shots[0]).toEqual({ id: 'a', src: 'a.json', at: 0, duration: 2 });
  });

  test('whose media has no range count from the hour of their timecode', async () => {
    const result = await read(timeline([video([clip('a.mov', 86412, 24, { media_references: {} })])]));
    expect(cuts(result)).toEqual([['a', 0, 0.5, 1]]);
    expect(said(result)).toMatch(/whole hour before the clip/);
  });

  test.each([23.976, 23.98, 24000 / 1001])('at %d frames a second are on NTSC frames', async (rate) => {
    const result = await read(
      timeline([video([clip('a.mov', 24, 240, { rate, mediaStart: 86400 })])], { start: time(86400, rate) }),
    );
    expect([result.document.fps, cuts(result)]).toEqual([23.976, [['a', 0, 1.001, 10.01]]]);
    expect(said(result)).toMatch(/starts at 01:00:00:00/);
  });

  test('keep their place under a change of speed, with a warning', async () => {
    const effects = [{ OTIO_SCHEMA: 'LinearTimeWarp.1', time_scalar: 0.5 }];
    const result = await read(timeline([video([clip('a.mov', 0, 48, { effects }), clip('b.mov', 0, 24)])]));
    expect(cuts(result)).toEqual([
      ['a', 0, 0, 2],
      ['b', 'a.end', 0, 1],
    ]);
    expect(result.remarks.find(({ severity }) => severity === 'warning').message).toMatch(/speed on "a.mov"/);
  });

  test('in stacks, trimmed and on several tracks, show in each frame what the edit shows', async () => {
    const frames = fc.integer({ min: 1, max: 8 });
    const trim = fc.option(fc.tuple(fc.nat(5), frames).map(([start, length]) => range(start, length)));
    const { tracks } = fc.letrec((tie) => ({
      item: fc.oneof(
        { maxDepth: 2 },
        fc
          .tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(9), frames)
          .map(([name, start, length]) => clip(`${name}.mov`, start, length)),
        frames.map(gap),
        fc.tuple(tie('tracks'), trim).map(([children, source_range]) => stack(children, { source_range })),
      ),
      tracks: fc.array(
        fc.array(tie('item'), { maxLength: 3 }).map((children) => video(children)),
        { minLength: 1, maxLength: 3 },
      ),
    }));
    const lengthOf = ({ source_range, kind, children }) =>
      source_range?.duration.value ??
      children.map(lengthOf).reduce((all, each) => (kind ? all + each : Math.max(all, each)), 0);
    const shownBy = (item, frame) => {
      if (frame < 0 || frame >= lengthOf(item)) return undefined;
      let own = frame + (item.source_range?.start_time.value ?? 0);
      if (!item.children) return item.name && `${item.name[0]} ${own}`;
      if (!item.kind) return item.children.map((child) => shownBy(child, own)).findLast(Boolean);
      return item.children.map((child) => shownBy(child, (own -= lengthOf(child)) + lengthOf(child))).find(Boolean);
    };
    const property = fc.asyncProperty(tracks, async (children) => {
      const shown = Array(lengthOf(stack(children))).fill(undefined);
      let end = 0;
      for (const { src, at, offset = 0, duration } of (await read(timeline(children))).shots) {
        const start = typeof at === 'string' ? end : Math.round(at * 24);
        end = start + Math.round(duration * 24);
        for (let frame = start; frame < end; frame++)
          shown[frame] = `${src[0]} ${Math.round(offset * 24) + frame - start}`;
      }
      expect(shown).toEqual(shown.map((_, frame) => shownBy(stack(children), frame)));
    });
    await fc.assert(property, { seed: 20, numRuns: 40 });
  });
});

describe('the start', () => {
  const pictures = [clip('a.mov', 0, 48), clip('b.mov', 0, 48)];

  test.each([
    ['a gap', [video([gap(86400), ...pictures])]],
    ['the range of a track that was an EDL', [video(pictures, { source_range: range(-86400, 96) })]],
  ])('is removed where it is %s', async (_, tracks) => {
    const result = await read(timeline(tracks, { start: null }));
    expect(cuts(result)).toEqual([
      ['a', 0, 0, 2],
      ['b', 'a.end', 0, 2],
    ]);
    expect(said(result)).toMatch(/taken to start at 01:00:00:00/);
  });

  test('can be earlier or later than the file says', async () => {
    const edit = timeline([video(pictures)]);
    expect(cuts(await read(edit, { timelineStart: '00:59:59:00' }))[0]).toEqual(['a', 1, 0, 2]);
    const later = await read(edit, { timelineStart: '01:00:03:00' });
    expect(cuts(later)).toEqual([['b', 0, 1, 1]]);
    expect(said(later)).toMatch(/before 01:00:03:00 is left out/);
  });

  test.each([107892, 108000])('at frame %d of 29.97 is an hour, in drop-frame or not', async (frame) => {
    const edit = timeline([video(pictures)], { start: time(frame, 30000 / 1001) });
    expect(said(await read(edit))).toMatch(/starts at 01:00:00[:;]00/);
    expect(cuts(await read(edit, { timelineStart: '01:00:00:00' }))[0]).toEqual(['a', 0, 0, 2]);
  });
});

describe('sound', () => {
  const pictures = video([clip('a.mov', 0, 48), clip('b.mov', 24, 48)]);
  const soundOf = ({ shots }) =>
    shots.map(({ soundLead = 0, soundTail = 0, soundFade = 0 }) => [soundLead, soundTail, soundFade]);

  test.each([
    [
      'a straight cut',
      [clip('a.mov', 0, 48), clip('b.mov', 24, 48)],
      [
        [0, 0, 0],
        [0, 0, 0],
      ],
    ],
    [
      'a J cut',
      [clip('a.mov', 0, 36), clip('b.wav', 12, 60)],
      [
        [0, 0, 0],
        [0.5, 0, 0],
      ],
    ],
    [
      'an L cut',
      [clip('a.mov', 0, 48), clip('a.mov', 48, 6), clip('a.mov', 54, 6), clip('b.mov', 36, 36)],
      [
        [0, 0.5, 0],
        [0, 0, 0],
      ],
    ],
    [
      'a crossfade',
      [clip('a.mov', 0, 48), transition(6, 12), clip('b.mov', 24, 48)],
      [
        [0, 0.5, 0.75],
        [0.25, 0, 0.75],
      ],
    ],
  ])('of the pictures makes %s, and no audio track', async (_, clips, expected) => {
    const result = await read(timeline([pictures, audio(clips), audio(clips)]));
    expect([soundOf(result), result.sounds]).toEqual([expected, []]);
  });

  test('that Resolve links to a picture is that of the shot', async () => {
    const metadata = { Resolve_OTIO: { 'Link Group ID': 3 } };
    const result = await read(
      timeline([video([clip('a.mov', 0, 24, { metadata })]), audio([clip('mix.wav', 7, 36, { metadata })])]),
    );
    expect([soundOf(result), result.sounds]).toEqual([[[0, 0.5, 0]], []]);
    expect(said(result)).toMatch(/no audio track plays "mix.wav"/);
  });

  test('plays once under a cutaway', async () => {
    const main = [clip('a.mov', 0, 96)];
    const result = await read(timeline([video(main), video([gap(24), clip('b.mov', 0, 24)]), audio(main)]));
    expect(cuts(result)).toEqual([
      ['a', 0, 0, 1],
      ['b', 'a.end', 0, 1],
      ['a_2', 'b.end', 2, 2],
    ]);
    expect(soundOf(result)).toEqual([
      [0, 1, 0],
      [0, 0, 0],
      [0, 0, 0],
    ]);
  });

  test('with no picture becomes an audio track, once for all channels', async () => {
    const music = [gap(24), clip('file:///m/theme.wav', 24000, 96000, { rate: 48000 }), transition(12, 0), gap(24)];
    const tracks = [
      pictures,
      audio(music, { name: 'Music' }),
      audio(music),
      audio([clip('rain.wav', 0, 24)]),
      audio(music, { enabled: false }),
    ];
    expect((await read(timeline(tracks), { audioFolder: 'audio/' })).sounds).toEqual([
      {
        type: 'audio',
        name: 'Music',
        clips: [{ src: 'audio/theme.wav', at: 1, duration: 2, offset: 0.5, fadeOut: 0.5 }],
      },
      { type: 'audio', name: 'A3', clips: [{ src: 'audio/rain.wav', at: 0, duration: 1, offset: 0 }] },
    ]);
  });
});

test('markers of the timeline and of clips land at their times, and no shot takes their names', async () => {
  const onClip = { mediaStart: 86400, markers: [marker('hit', 86436, 1), marker('trimmed', 86400)] };
  const clips = [gap(24), clip('a.mov', 24, 48, onClip), clip('b.mov', 0, 24)];
  const result = await read(
    timeline([video(clips), audio(clips)], {
      markers: [marker('a', 48, 24), marker('late', 240), marker('as timecode', 86412)],
    }),
  );
  expect(result.markers).toEqual([
    { name: 'as timecode', at: 0.5 },
    { name: 'hit', at: 1.5 },
    { name: 'a', at: 2, duration: 1 },
    { name: 'late', at: 10 },
  ]);
  expect(cuts(result)).toEqual([
    ['a_2', 1, 1, 2],
    ['b', 'a_2.end', 0, 1],
  ]);
});

test('a collection gives its first timeline', async () => {
  const children = ['a.mov', 'b.mov'].map((url) => JSON.parse(timeline([video([clip(url, 0, 24)])])));
  const result = await read(JSON.stringify({ OTIO_SCHEMA: 'SerializableCollection.1', children }));
  expect(cuts(result)).toEqual([['a', 0, 0, 1]]);
  expect(said(result)).toMatch(/Only the first timeline/);
});

test.each([
  [timeline([video([clip('a.mov', 0, 24, { rate: 0 })])]), /tracks.children\[0\].children\[0\].*"rate"/],
  [timeline([video([clip('a.mov', 0, -1)])]), /source_range needs.*0 or more/],
  [timeline([video([{ OTIO_SCHEMA: 'Clip.2' }])]), /has no length/],
  [timeline([video([{ OTIO_SCHEMA: 'Widget.1' }])]), /"Widget", which is not a track/],
  [timeline([video([clip('a.mov', 0, 1e12)])]), /past 100 hours/],
  [
    JSON.stringify(
      video(
        Array(10_001).fill({
          OTIO_SCHEMA: 'Clip.1',
          source_range: { start_time: { value: 0, rate: 1 }, duration: { value: 1, rate: 1 } },
        }),
      ),
    ),
    /more than 10,000 clips/,
  ],
  [`PK\x03\x04${'\0'.repeat(26)}version.txt`, /\.otioz.*content\.otio/],
])('fault %# is refused with its place and the fix', async (file, message) => {
  expect((await refusal(file)).message).toMatch(message);
});
