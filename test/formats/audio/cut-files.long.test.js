import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readAudio } from '../../../lib/formats/audio/read-audio.ts';
import { encode, hasFfmpeg, messagesOf, temporaryFolder } from './reference.js';

const AS_PICTURE = (cover) => `-i ${cover} -map 0 -map 1 -c:v copy -disposition:v attached_pic`;

function withCover(name, optionsFor) {
  const cover = join(temporaryFolder(), 'cover.jpg');
  writeFileSync(cover, encode('testsrc=s=64x64', '-frames:v 1', 'cover.jpg'));
  return Buffer.from(encode('sine=d=0.5', optionsFor(cover), name));
}

test.runIf(hasFfmpeg).each([
  ['a.m4a', (cover) => `${AS_PICTURE(cover)} -movflags faststart`, ['trak', 'stsd', 'covr', 'mdat']],
  [
    'a.mka',
    (cover) => `-attach ${cover} -metadata:s:t mimetype=image/jpeg -c:a aac`,
    ['A_AAC', 'image/jpeg', '\x1fC\xb6u'],
  ],
  ['a.mp3', AS_PICTURE, ['APIC', 'Info']],
  ['a.flac', AS_PICTURE, ['image/jpeg']],
])(
  '%s with cover art is said to be cut short, wherever it is cut',
  async (name, optionsFor, landmarks) => {
    const bytes = withCover(name, optionsFor);
    expect(messagesOf(await readAudio(bytes)).join()).not.toMatch(/damaged|ends sooner/);
    const places = landmarks.map((text) => bytes.indexOf(text, 0, 'latin1'));
    expect(places).not.toContain(-1);
    for (const length of [...places.map((at) => at + 12), bytes.length - 1500]) {
      const said = await readAudio(bytes.subarray(0, length)).then(messagesOf, (error) => [error.message]);
      expect(said.join(), `at ${length}`).toMatch(/damaged|ends sooner/);
    }
  },
  60_000,
);

test.runIf(hasFfmpeg)('a codec that cannot be read is named, and that of the cover art is not', async () => {
  const bytes = withCover('a.mka', (cover) => `-attach ${cover} -metadata:s:t mimetype=image/jpeg -c:a ac3`);
  await expect(readAudio(bytes)).rejects.toThrow(/Its codec is ac3/);
});
