import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { discardDroppedFile, storeDroppedFile } from '../../../../lib/tools/cli/studio/dropped-files.ts';
import { ConfinedFolder } from '../../../../lib/tools/cli/studio/confined-folder.ts';
import { listing, workIn } from '../folder.js';

test('a dropped file is taken back only if the drop made it, and nobody has changed it or dropped it since', async () => {
  const home = workIn({ 'a.json': '{}', 'old.wav': 'sound' });
  const file = { folder: new ConfinedFolder(home), path: join(home, 'a.json') };
  const names = ['old.wav', 'new #1.wav', 'twice.wav', 'twice.wav', 'changed.wav'];
  const sources = [];
  for (const name of names) sources.push(await storeDroppedFile(file, name, Readable.from([Buffer.from('sound')])));
  writeFileSync('changed.wav', 'other');
  for (const src of [...sources, 'a.json']) await discardDroppedFile(file, src);
  expect(listing()).toEqual(['a.json', 'changed.wav', 'old.wav', 'twice.wav']);
});
