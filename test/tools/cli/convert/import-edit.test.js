import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edl } from '../../../formats/editors/samples.js';
import { audio, clip, marker, timeline, video } from '../../../formats/otio/edits.js';
import { documentOf, text, twopop, workIn } from '../folder.js';

const editOf = (firstFrames) =>
  timeline([video([clip('a.mov', 0, firstFrames), clip('b.mov', 0, 24)]), audio([clip('rain.wav', 0, 36)])], {
    markers: [marker('hit', 12)],
  });
const tracksOf = (name) => JSON.parse(text(name)).tracks;
const MARKED = documentOf({ tracks: [{ type: 'marker', name: 'own', markers: [{ name: 'a', at: 1 }] }] });

test('an edit becomes a document, which --at shifts as a whole', async () => {
  workIn({ 'cut.otio': editOf(48) });
  const { status, err } = await twopop('import cut.otio -o main.json --shot-folder shots --at 2');
  expect([status, err]).toEqual([0, expect.stringMatching(/"shots\/a.json", "shots\/b.json"/)]);
  expect(tracksOf('main.json').map(({ clips, markers }) => clips ?? markers)).toEqual([
    [
      { id: 'a', src: 'shots/a.json', at: 2, duration: 2 },
      { id: 'b', src: 'shots/b.json', at: 'a.end', duration: 1 },
    ],
    [{ src: 'rain.wav', at: 2, duration: 1.5, offset: 0 }],
    [{ name: 'hit', at: 2.5 }],
  ]);
});

test.each([
  ['do not exist yet', {}],
  ['exist', { 'a.json': documentOf({ duration: 5 }), 'b.json': documentOf({ duration: 5 }) }],
])(
  'an edit whose shots %s is merged, is unchanged by a second import, and is replaced on request',
  async (_, shots) => {
    workIn({ 'cut.otio': editOf(48), 'main.json': MARKED, ...shots });
    const merge = (flags = '') => twopop(`import cut.otio --into main.json ${flags}`);
    expect(await merge()).toMatchObject({ status: 0 });
    const merged = text('main.json');
    expect(tracksOf('main.json')[1].clips.map(({ id, at }) => [id, at])).toEqual([
      ['a_2', 0],
      ['b', 'a_2.end'],
    ]);
    expect([(await merge()).status, text('main.json')]).toEqual([0, merged]);

    writeFileSync('cut.otio', editOf(72));
    expect([(await merge()).err, text('main.json')]).toEqual([expect.stringContaining('--replace'), merged]);
    expect(await merge('--replace')).toMatchObject({ status: 0 });
    expect(text('main.json')).toBe(merged.replace('"duration": 2', '"duration": 3'));
  },
);

test('a new cut keeps the casts that the user has added, and names what it undoes', async () => {
  const cutOf = (...clips) => timeline([video(clips)]);
  const [first, second, b] = [clip('a.mov', 0, 24), clip('a.mov', 48, 24), clip('b.mov', 0, 24)];
  workIn({ 'cut.otio': cutOf(first, b, second, clip('c.mov', 0, 24)) });
  expect((await twopop('import cut.otio -o main.json')).err).toMatch(/longer take .* Remove the "duration"/);
  const document = JSON.parse(text('main.json'));
  const { clips } = document.tracks[0];
  ['Ada', 'Bo', 'Cy', 'Di'].forEach((name, index) => (clips[index].cast = { Speaker: name }));
  writeFileSync('main.json', JSON.stringify(document));
  expect((await twopop('import cut.otio --into main.json')).err).toContain('main.json is as it was');
  expect(tracksOf('main.json')).toEqual(document.tracks);

  delete clips[1].duration;
  writeFileSync('main.json', JSON.stringify(document));
  writeFileSync('cut.otio', cutOf(b, second, clip('b.mov', 48, 24)));
  const { err } = await twopop('import cut.otio --into main.json --replace');
  expect(tracksOf('main.json')[0].clips.map(({ id, cast }) => [id, cast.Speaker])).toEqual([
    ['b', 'Bo'],
    ['a', 'Cy'],
    ['b_2', 'Bo'],
  ]);
  for (const words of ['no longer has "c.json"', '"a.json" had different casts', 'gives "b.json" a "duration" again'])
    expect(err).toContain(words);
});

test('an edit is not merged into one of its own shots', async () => {
  workIn({ 'cut.otio': editOf(48), 'a.json': MARKED });
  const { status, out, err } = await twopop('import cut.otio --into a.json');
  expect([status, out + err]).toEqual([1, expect.stringMatching(/cannot contain itself/)]);
  expect(tracksOf('a.json')).toEqual(MARKED.tracks);
});

test("the flags give an EDL's rate and start", async () => {
  workIn({ 'm.edl': edl([['01:00:01:12', 'door']]), 'main.json': MARKED });
  expect((await twopop('import m.edl')).err).toMatch(/m\.edl:4: .*--fps/);
  expect((await twopop('import m.edl --fps 24 --timeline-start 1h')).err).toMatch(/such as 01:00:00:00/);
  await twopop('import m.edl --into main.json --fps 24 --timeline-start 00:59:58:00');
  expect(tracksOf('main.json')[1].markers).toEqual([{ name: 'door', at: 3.5 }]);
});

test('an import with --fps does not advise to give --fps', async () => {
  workIn({ 'm.edl': edl([['01:00:01:12', 'door']]) });
  const { out, err } = await twopop('import m.edl --fps 24');
  expect(out + err).toContain('read at 24 frames a second');
  expect(out + err).not.toContain('--fps');
});
