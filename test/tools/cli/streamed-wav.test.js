import { readFileSync } from 'node:fs';
import { readAudio } from 'twopop/formats';
import { expect, test } from 'vitest';
import { answer, JOINED, JOINED_SAMPLES } from '../../formats/audio/streamed-wav-files.js';
import { largestDifference } from '../../formats/audio/reference.js';
import { audioTrack, documentOf, twopop, workIn } from './folder.js';

const withLine = (bytes) =>
  workIn({ 'line.wav': bytes, 'a.json': documentOf({ tracks: [audioTrack([{ src: 'line.wav', at: 0 }])] }) });

test.each(['true sizes', 'the sizes 0x7fffffff and 0x7fffffff'])(
  'WAV files that are joined with %s pass a strict check, and render whole with no clicks',
  async (name) => {
    withLine(JOINED[name]);
    expect((await twopop('check a.json --strict')).status).toBe(0);
    expect((await twopop('render a.json -o out.wav --sample-rate 8000')).status).toBe(0);
    const [left] = (await readAudio(readFileSync('out.wav'))).channels;
    expect(left).toHaveLength(JOINED_SAMPLES.length);
    // The mixer fades the ends of the timeline.
    expect(largestDifference([left], [JOINED_SAMPLES], 100, left.length - 100)).toBeLessThan(1e-4);
  },
);

test('a strict check passes a placeholder, and fails a real size that the file falls short of', async () => {
  withLine(answer(0, { size: 0x7fffffff }));
  expect((await twopop('check a.json --strict')).status).toBe(0);
  withLine(answer(0, { size: 16000 }));
  const { status, out, err } = await twopop('check a.json --strict');
  expect([status, out + err]).toEqual([1, expect.stringContaining('ends sooner than it says')]);
});
