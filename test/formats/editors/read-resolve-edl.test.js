import { expect, test } from 'vitest';
import { imported, refusal, said } from '../subtitles/importing.js';
import { edl } from './samples.js';

const timesOf = async (times, options, mode) =>
  (
    await imported(
      edl(
        times.map((time) => [time, 'a']),
        mode,
      ),
      options,
    )
  ).items.map(({ at }) => at);

test('markers count from the hour at which the timeline starts, and one frame is no length', async () => {
  const file = edl([
    ['01:00:01:12', 'door opens'],
    ['01:00:04:00', 'look | up', 48, 'Too slow.\n2. Ask Bo'],
  ]);
  const result = await imported(file.replaceAll('\n', '\r\n'), { fps: 24 });
  expect(result.format).toBe('resolve');
  expect(result.items).toEqual([
    { name: 'door opens', at: 1.5 },
    { name: 'look | up', at: 4, duration: 2 },
  ]);
  expect(said(result)).toMatch(
    /read at 24 frames a second[^]*taken to start at 01:00:00:00.*"timelineStart"[^]*7: The note/,
  );
});

test.each([
  [['00:00:02:00'], { fps: 25 }, [2]],
  [['10:00:02:05'], { fps: 25 }, [2.2]],
  [['01:00:01:00'], { fps: 23.976 }, [1.001]],
  [['01:00:00:00', '01:01:00:00'], { fps: 29.97 }, [0, 60.06]],
  [['01:00:01:060'], { fps: 120 }, [1.5]],
  [['01:00:01:12'], { fps: 24, timelineStart: '00:59:50:00' }, [11.5]],
  [['01:00:01:12'], { fps: 24, timelineStart: '00:00:00:00' }, [3601.5]],
])('%j with %j is at %j', async (times, options, seconds) => {
  expect(await timesOf(times, options)).toEqual(seconds);
});

test('drop-frame is told by the header or by a semicolon, and needs no rate', async () => {
  expect(await timesOf(['01:00:00:00', '01:01:00:02'], { fps: 29.97 }, 'DROP FRAME')).toEqual([0, 60.06]);
  expect(await timesOf(['01:01:00;02'], {})).toEqual([60.06]);
  expect(await timesOf(['01:01:00;04', '01:00:00;30'], {})).toEqual([60.06, 0.5005]);
  expect(await timesOf(['01:01:00;02'], { timelineStart: '01:00:00:00' })).toEqual([60.06]);
});

test('a marker in the leader does not make the timeline start an hour early', async () => {
  const result = await imported(
    edl([
      ['00:59:58:00', 'pop'],
      ['01:00:03:00', 'go'],
    ]),
    { fps: 24 },
  );
  expect(result.items.map(({ at }) => at)).toEqual([0, 3]);
  expect(result.remarks.at(-1)).toMatchObject({
    severity: 'warning',
    line: 4,
    message: expect.stringMatching(/before 01:00:00:00/),
  });
});

test('a marker with no name takes the first line of its note, or else a number', async () => {
  const { items } = await imported(
    edl([
      ['01:00:01:00', '', 1, 'slam\nloudly'],
      ['01:00:02:00', ''],
    ]),
    { fps: 24 },
  );
  expect(items.map(({ name }) => name)).toEqual(['slam', 'M2']);
});

test.each([
  ['01:00:01:12', {}, /^line 4: .*does not have the frame rate.*"fps"/],
  ['01:00:01:24', { fps: 24 }, /^line 4: There is no timecode "01:00:01:24".*00 to 23.*"fps"/],
  ['01:00:01;12', { fps: 24 }, /drop-frame, which does not exist at 24/],
  ['01:00:01:12', { fps: 24, timelineStart: '01:00:00:50' }, /"timelineStart"/],
])('%s with %j is refused with the fix', async (time, options, message) => {
  expect((await refusal(edl([[time, 'a']]), options)).message).toMatch(message);
});

test('a marker whose event is damaged is refused, and not given to the event before it', async () => {
  const file = edl([
    ['01:00:01:00', 'a'],
    ['01:00', 'b'],
  ]);
  expect((await refusal(file, { fps: 24 })).message).toMatch(/^line 8: This marker has no event/);
});
