import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileVersions } from '../../../../lib/tools/cli/studio/file-versions.ts';
import { Folder } from '../../../../lib/tools/cli/studio/folder.ts';
import { workIn } from '../folder.js';

test('the server gives the version of each visible file in its folder, and of no other', () => {
  const home = join(workIn({ 'in/a.json': '{}', 'in/vo/a b.wav': '1', 'in/.b.wav': '1', 'c.wav': '1' }), 'in');
  const document = { folder: new Folder(home), path: join(home, 'a.json') };
  const paths = ['/files/vo/a%20b.wav', '/files/none.wav', '/files/.b.wav', '/c.wav', '/files/%2e%2e/c.wav'];
  const ask = (body = paths) => fileVersions(document, '/files/a.json', Buffer.from(JSON.stringify(body)));
  const [{ tag }, ...others] = ask();
  expect([ask()[0].tag, others]).toEqual([tag, [null, null, null, null]]);
  writeFileSync('in/vo/a b.wav', '22');
  expect(ask()[0].tag).not.toBe(tag);
  expect(() => ask({})).toThrow('not a list of files');
});
