import { expect, test, vi } from 'vitest';
import { SourcePaths, sourceOf } from '../../../../lib/tools/cli/files/resolve-src.ts';

vi.mock('node:path', async (original) => (await original()).win32);
vi.mock('node:url', async (original) => {
  const url = await original();
  return {
    fileURLToPath: (address) => url.fileURLToPath(address, { windows: true }),
    pathToFileURL: (path) => url.pathToFileURL(path, { windows: true }),
  };
});

const paths = new SourcePaths('C:\\my game\\scenes\\a.json', 'C:\\my game');

test.each([
  ['voice/a%23.wav', 'C:\\my game\\scenes\\voice\\a#.wav'],
  ['..\\voice\\a.wav', 'C:\\my game\\voice\\a.wav'],
  ['/a b.wav', 'C:\\my game\\a b.wav'],
  ['\\a.wav', 'C:\\my game\\a.wav'],
  ['/../../a.wav', 'C:\\my game\\a.wav'],
  ['D:\\takes\\a.wav', 'D:\\takes\\a.wav'],
  ['\\\\host\\share\\a.wav', undefined],
])('on Windows, the src %s is the file %s', (src, path) => {
  expect(paths.pathOf(src)).toBe(path);
});

test.each([
  ['c:\\MY GAME\\voice\\50%.wav', '../voice/50%25.wav', 'C:\\my game\\voice\\50%.wav'],
  ['D:\\takes\\a.wav', 'file:///D:/takes/a.wav', 'D:\\takes\\a.wav'],
])('on Windows, the file %s gets the src %s, which leads back to it', (file, src, found) => {
  expect([sourceOf(file, 'C:\\my game\\scenes'), paths.pathOf(src)]).toEqual([src, found]);
});
