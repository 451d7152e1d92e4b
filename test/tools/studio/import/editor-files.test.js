import { openSession } from '../open-session.js';
import { expect, test } from 'vitest';
import { importFiles } from '../../../../lib/tools/studio/import/import-files.ts';
import { edl } from '../../../formats/editors/samples.js';
import { clip, timeline, video } from '../../../formats/otio/edits.js';

const drop = (session, text, name, at = 0) => importFiles(session, [new File([text], name)], { at, laneId: undefined });
const tracksOf = (session) => session.editor.source.value.document.tracks;
const EDIT = timeline([video([clip('a.mov', 0, 48), clip('b.mov', 0, 24)])]);

test("a dropped EDL is read at the document's frame rate, and a notice says so", async () => {
  const { session } = await openSession({ fps: 24, tracks: [] });
  await drop(session, edl([['01:00:01:12', 'door']]), 'm.edl');
  expect(tracksOf(session)).toEqual([{ type: 'marker', name: 'm', markers: [{ name: 'door', at: 1.5 }] }]);
  expect(session.notices.list.value).toContainEqual(expect.stringMatching(/read at 24 frames a second/));
});

test('a dropped edit is added once, with free ids, before its shots exist', async () => {
  const { session } = await openSession({ tracks: [{ type: 'marker', markers: [{ name: 'a', at: 1 }] }] });
  await drop(session, EDIT, 'cut.otio');
  await drop(session, EDIT, 'cut.otio');
  expect(tracksOf(session).slice(1)).toEqual([
    {
      type: 'sequence',
      name: 'cut',
      clips: [
        { id: 'a_2', src: 'a.json', at: 0, duration: 2 },
        { id: 'b', src: 'b.json', at: 'a_2.end', duration: 1 },
      ],
    },
  ]);
});

test('a second edit with the same shots gets ids of its own', async () => {
  const { session } = await openSession({ tracks: [] });
  await drop(session, EDIT, 'cut.otio');
  await drop(session, EDIT, 'other.otio');
  expect(tracksOf(session)[1].clips.map(({ id }) => id)).toEqual(['a_2', 'b_2']);
});

test('an edit starts where it is dropped', async () => {
  const { session } = await openSession({ tracks: [] });
  await drop(session, EDIT, 'cut.otio', 3);
  expect(tracksOf(session)[0].clips.map(({ at }) => at)).toEqual([3, 'a.end']);
});
