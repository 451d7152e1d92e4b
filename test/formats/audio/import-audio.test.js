import { compileTimeline } from 'twopop';
import { expect, test } from 'vitest';
import { fileOf } from '../../../lib/formats/audio/byte-file.ts';
import { importAudio } from '../../../lib/formats/audio/import-audio.ts';
import { Remarks } from '../../../lib/formats/remarks.ts';
import { fixture } from './reference.js';
import { adtl, chunk, cue, int, ints, join, label, region, smpl, wav } from './wav-parts.js';

/** Two seconds, with a frame to each millisecond. */
const withChunks = (...chunks) => wav({ rate: 1000 }, new Uint8Array(4000), ...chunks);

async function imported(bytes, options = { name: 'door.wav' }) {
  const remarks = new Remarks();
  const document = await importAudio(bytes.read ? bytes : fileOf(bytes), options, remarks);
  compileTimeline(document);
  const [{ clips }, { markers = [] } = {}] = document.tracks;
  return { document, clip: clips[0], markers, remarks: remarks.list.map(({ message }) => message) };
}

test('cue points, labels and regions become markers in order of time', async () => {
  const texts = adtl(
    label(7, 'slam', 'labl', { pad: [] }),
    label(8, Buffer.from('Ω ')),
    region(8, 250),
    label(2, 'creak', 'note'),
  );
  const { document, remarks } = await imported(withChunks(cue([7, 1500], [8, 500], [9, 0], [2, 2000]), texts));
  expect(remarks).toEqual([]);
  expect(document.tracks).toEqual([
    { type: 'audio', name: 'door', clips: [{ src: 'door.wav', at: 0, duration: 2 }] },
    {
      type: 'marker',
      name: 'door',
      markers: [
        { name: 'Cue 3', at: 0 },
        { name: 'Ω', at: 0.5, duration: 0.25 },
        { name: 'slam', at: 1.5 },
        { name: 'creak', at: 2 },
      ],
    },
  ]);
});

test('a label that is not UTF-8 is windows-1252 with a remark, or in the encoding that is named', async () => {
  const bytes = withChunks(cue([1, 0]), adtl(label(1, [0xe4, 0x80])));
  expect(await imported(bytes)).toMatchObject({ markers: [{ name: 'ä€' }], remarks: [expect.stringMatching(/1252/)] });
  expect(await imported(bytes, { name: 'a', encoding: 'windows-1251' })).toMatchObject({
    markers: [{ name: 'дЂ' }],
    remarks: [],
  });
  // Most of these bytes would also be valid in UTF-8.
  const chinese = withChunks(cue([1, 0]), adtl(label(1, [0xc3, 0xbf, 0xd2, 0xbb, 0xcc, 0xec, 0xb0, 0xa1])));
  expect((await imported(chinese, { encoding: 'gbk' })).markers[0].name).toBe('每一天啊');
  await expect(imported(bytes, { encoding: 'klingon' })).rejects.toThrow(/"klingon" is not known/);
});

test("a loop takes in its end frame, and is the clip's loop and one marker with its cue point", async () => {
  const { clip, markers, remarks } = await imported(
    withChunks(cue([5, 500]), smpl([{ id: 5, start: 500, end: 1499 }]), adtl(label(5, 'hum'))),
  );
  expect([clip.loop, markers, remarks]).toEqual([{ from: 0.5, to: 1.5 }, [{ name: 'hum', at: 0.5, duration: 1 }], []]);
});

test("Reaper's regions, which it stores as loops, do not repeat", async () => {
  const { clip, markers } = await imported(withChunks(cue([1, 500]), smpl([{ id: 1, start: 500, end: 1500 }], 0)));
  expect([clip.loop, markers]).toEqual([undefined, [{ name: 'Region 1', at: 0.5, duration: 1 }]]);
});

const loop = { start: 0, end: 999 };
test.each([
  [/ping-pong/, smpl([{ ...loop, type: 1 }])],
  [/reverse/, smpl([{ ...loop, type: 2 }])],
  [/play count of "Loop 1", 3/, smpl([{ ...loop, count: 3 }])],
  [/one loop, so "Loop 2"/, smpl([loop, loop])],
  [/does not end after it starts/, smpl([{ start: 9, end: 2 }])],
  [/"Loop 1" ends past the end/, smpl([{ start: 9, end: 9000 }])],
  [/"Cue 1" is past the end/, cue([1, 2001])],
  [/note "louder" on the marker "slam"/, join(cue([1, 0]), adtl(label(1, 'slam'), label(1, 'louder', 'note')))],
  [/"slam" belongs to no cue point/, adtl(label(1, 'slam'))],
  [/"cue " chunk is cut short/, chunk('cue ', int(-1, 4))],
  [/playlist/, chunk('plst', ints([1, 1, 10, 2], 4))],
  [/time reference, 3600 s/, chunk('bext', join(new Uint8Array(338), int(3600000, 8)))],
  [/tempo/, chunk('acid', new Uint8Array(24))],
  [/RF64 markers/, chunk('r64m', new Uint8Array(320))],
])('what cannot be carried over is a remark: %s', async (pattern, extra) => {
  expect((await imported(withChunks(extra))).remarks).toEqual([expect.stringMatching(pattern)]);
});

test('a WAV file of a codec that cannot be read still gives its length and its markers', async () => {
  const found = await imported(
    wav({ tag: 2, bits: 4 }, new Uint8Array(9), chunk('fact', int(16000, 4)), cue([1, 4000])),
  );
  expect(found).toMatchObject({
    clip: { duration: 2 },
    markers: [{ at: 0.5 }],
    remarks: [expect.stringMatching(/Microsoft ADPCM/)],
  });
});

test('the sound of a WAV file is not read', async () => {
  const bytes = wav({}, new Uint8Array(2 ** 24), cue([1, 4000]));
  let count = 0;
  await imported({
    size: bytes.length,
    read: async (start, end) => ((count += end - start), bytes.subarray(start, end)),
  });
  expect(count).toBeLessThan(2 ** 20);
});

test.each(['take #2?.wav', '100%41.wav', 'c:d.wav', ' Tür zu.wav'])(
  'the src for "%s" leads to that file',
  async (name) => {
    const { src } = (await imported(withChunks(), { name: `sounds/${name}` })).clip;
    expect(decodeURIComponent(new URL(src, 'file:///game/').pathname)).toBe(`/game/${name}`);
  },
);

test('any other audio file is a clip of its true length, under the src that is given', async () => {
  expect(await imported(fixture('vorbis.ogg'), { src: 'a/b.ogg' })).toMatchObject({
    clip: { src: 'a/b.ogg', duration: 3 },
    remarks: [],
  });
  expect((await imported(fixture('gapless.mp3').subarray(0, 12000))).clip.duration).toBeCloseTo(1.45, 1);
});
