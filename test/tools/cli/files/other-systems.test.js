/** The behaviour of Windows and macOS, played by mocks of `process.platform` and of the file system's calls. */
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findCommand, programAt } from '../../../../lib/tools/cli/browser/find-program.ts';
import { launchBrowser } from '../../../../lib/tools/cli/browser/launch-browser.ts';
import { foldName } from '../../../../lib/tools/cli/files/compare-paths.ts';
import { OutputFiles } from '../../../../lib/tools/cli/files/output-files.ts';
import { SourcePaths } from '../../../../lib/tools/cli/files/resolve-src.ts';
import { ConfinedFolder } from '../../../../lib/tools/cli/studio/confined-folder.ts';
import { pretendPlatform } from '../../../support/platform.js';
import { listing, text, workIn } from '../folder.js';

vi.mock('node:fs', async (original) => {
  const real = await original();
  return { ...real, renameSync: vi.fn(real.renameSync) };
});
vi.mock('node:timers/promises', () => ({ setTimeout: () => Promise.resolve() }));
const { renameSync } = await vi.importActual('node:fs');
afterEach(() => (fs.renameSync.mockImplementation(renameSync), void vi.unstubAllEnvs()));

/** Another program has this file open for so many attempts to move or replace it. */
function lock(name, attempts, code = 'EPERM') {
  fs.renameSync.mockImplementation((from, to) => {
    if ([basename(from), basename(to)].includes(name) && attempts-- > 0) throw Object.assign(new Error(), { code });
    renameSync(from, to);
  });
}

describe('an output', () => {
  const OLD = { 'a.wav': 'old a', 'c.wav': 'old c' };
  const write = (lastCheck) => new OutputFiles(['a.wav', 'b.wav', 'c.wav'], []).writeAll(['a', 'b', 'c'], lastCheck);
  const contents = () => Object.fromEntries(listing().map((name) => [name, text(name)]));

  test.each(['EPERM', 'EBUSY', 'EACCES'])('is written when a lock of Windows (%s) has passed', async (code) => {
    workIn(OLD);
    pretendPlatform('win32');
    lock('c.wav', 3, code);
    await write();
    expect(contents()).toEqual({ 'a.wav': 'a', 'b.wav': 'b', 'c.wav': 'c' });
  });

  test.each(['a.wav', 'c.wav'])('leaves every old file as it was if %s stays locked', async (name) => {
    workIn(OLD);
    pretendPlatform('win32');
    lock(name, Infinity);
    await expect(write()).rejects.toThrow(new RegExp(`${name} cannot be written.*no other program has it open`));
    expect(contents()).toEqual(OLD);
  });

  test('does not replace what the program that held the lock has written', async () => {
    workIn(OLD);
    pretendPlatform('win32');
    lock('c.wav', 1);
    const lastCheck = vi.fn(() => {
      throw new Error('changed on disk');
    });
    await expect(write(lastCheck.mockReturnValueOnce())).rejects.toThrow('changed on disk');
    expect(contents()).toEqual(OLD);
  });

  test.each([
    ['win32', 'Take.wav', 'TAKE.WAV'],
    ['darwin', 'caf\u00e9.wav', 'cafe\u0301.wav'],
    ['darwin', 'Straße.wav', 'STRASSE.wav'],
  ])('on %s is never the input %s or another output, when spelt %s', (platform, input, output) => {
    workIn({ [input]: 'sound' });
    pretendPlatform(platform);
    expect(() => new OutputFiles([output], [input])).toThrow('is never written over');
    expect(() => new OutputFiles([output, input], [])).toThrow('would be one file');
  });

  test.each(['nul.wav', 'COM1.take.wav', 'a.wav:b.wav', 'a.wav.'])('cannot be named %s on Windows', (name) => {
    workIn({});
    pretendPlatform('win32');
    expect(() => new OutputFiles([name], [])).toThrow('Windows does not allow that name');
  });
});

test('names fold together by case and Unicode form, and by nothing else', () => {
  expect(new Set(['ΟΔΟΣ', 'οδος', 'οδοσ'].map(foldName)).size).toBe(1);
  expect(new Set(['cafe', 'café', 'cafè'].map(foldName)).size).toBe(3);
});

test.runIf(process.platform === 'linux')(
  'a file whose name macOS has decomposed is pointed out, with a src that finds it',
  () => {
    const home = workIn({ 'cafe\u0301.wav': '' });
    const paths = new SourcePaths(join(home, 'a.json'), undefined);
    const advice = paths.explainAbsence('caf\u00e9.wav', paths.pathOf('caf\u00e9.wav'));
    expect(fs.existsSync(paths.pathOf(/another Unicode form.*"(.*)"/.exec(advice)[1]))).toBe(true);
  },
);

test('a hidden folder is not served under its short name of Windows', () => {
  const home = workIn({ 'GIT~1/config': 'SECRET' });
  vi.spyOn(fs.realpathSync, 'native').mockImplementation((path) => path.replace('GIT~1', '.git'));
  expect(() => new ConfinedFolder(home).locate('GIT~1/config')).toThrow('no hidden file');
});

describe('the browser', () => {
  function install(...names) {
    const home = workIn(Object.fromEntries(names.map((name) => [name, ''])));
    for (const name of names) fs.chmodSync(name, 0o755);
    return home;
  }

  test('on Windows is an .exe file, not a script that comes before it on PATH', () => {
    const home = install('shims/chrome', 'shims/chrome.cmd', 'Program Files/chrome.exe');
    pretendPlatform('win32');
    vi.stubEnv('PATH', `${home}/shims:"${home}/Program Files"`);
    expect(findCommand('chrome')).toBe(join(home, 'Program Files/chrome.exe'));
  });

  test('on macOS may be named by its application folder', () => {
    const home = install('Google Chrome.app/Contents/MacOS/Google Chrome');
    expect(programAt('Google Chrome.app/')).toBe(join(home, 'Google Chrome.app/Contents/MacOS/Google Chrome'));
  });

  test.each([
    ['in its sandbox', 1000, undefined, [true]],
    ['with no sandbox as root', 0, undefined, [false]],
    ['with no sandbox where the system has none', 1000, 'Chromium sandboxing failed!', [true, false]],
    ['only in its sandbox after any other failure', 1000, 'Timeout exceeded', [true]],
  ])('is started %s', async (_, uid, failure, expected) => {
    install('chrome');
    const launch = vi.spyOn((await import('playwright-core')).chromium, 'launch').mockResolvedValue({});
    if (failure) launch.mockRejectedValueOnce(new Error(failure));
    pretendPlatform('linux');
    vi.spyOn(process, 'geteuid').mockReturnValue(uid);
    await launchBrowser('./chrome').catch(() => undefined);
    expect(launch.mock.calls.map(([options]) => options.chromiumSandbox)).toEqual(expected);
  });
});
