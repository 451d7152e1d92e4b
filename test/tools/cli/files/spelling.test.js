import { realpathSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { tone } from '../../../support/render.js';
import { audioTrack, documentOf, twopop, workIn } from '../folder.js';

/** Checks a document whose `src` leads to a file that the disk says is named `onDisk`, as Windows and macOS may. */
function check(src, onDisk) {
  workIn({ 'game/a.json': documentOf({ tracks: [audioTrack([{ src, at: 0 }])] }), [`game/${src}`]: tone(440, 0.1) });
  const { native } = realpathSync;
  vi.spyOn(realpathSync, 'native').mockImplementation((path) => native(path).replace(`game/${src}`, onDisk));
  return twopop('check game/a.json --strict');
}

test.each([
  ['line.wav', 'game/Line.WAV', 'Line.WAV'],
  ['vo/line.wav', 'game/VO/line.wav', 'VO/line.wav'],
  ['caf\u00e9.wav', 'game/cafe\u0301.wav', 'cafe%CC%81.wav'],
])('the src %s, which only a lenient disk finds, is a warning with the right spelling', async (src, onDisk, right) => {
  expect(await check(src, onDisk)).toMatchObject({ status: 1, err: expect.stringContaining(`Write "${right}"`) });
});

test.each(['GAME/line.wav', 'takes/final.wav'])('a file that is really at %s is no misspelling', async (onDisk) => {
  expect((await check('line.wav', onDisk)).status).toBe(0);
});
