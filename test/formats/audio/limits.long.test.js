import { expect, test } from 'vitest';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { encode, hasFfmpeg } from './reference.js';

const repeated = (part, count) => Buffer.alloc(part.length * count, part);

test.runIf(hasFfmpeg)(
  'a small file that hides its length is read if it is within the limit, and refused if not',
  async () => {
    const silence = encode(
      'anullsrc=r=48000:cl=stereo:n=48000',
      '-t 180 -compression_level 0 -frame_size 48000 -f flac',
    );
    expect((await readAudio(repeated(silence, 2))).channels[1]).toHaveLength(360 * 48000);
    await expect(readAudio(repeated(silence, 16))).rejects.toThrow(/268,435,456 samples/);
  },
);
