import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bannerOf, licencesOf } from '../../.ci/licences.js';
import lock from '../../package-lock.json' with { type: 'json' };
import { workIn } from '../tools/cli/folder.js';

const moduleOf = (file) => resolve('node_modules', file);

test('the build fails on a bundled package that has no licence text', () => {
  workIn({ 'node_modules/bare/package.json': { name: 'bare', version: '1.0.0', license: 'MIT' } });
  expect(() => licencesOf([moduleOf('bare/index.js')])).toThrow('bare is bundled, and has no licence text');
});

test.each(['three/examples/jsm/libs/fflate.module.js', 'valibot/decoder.wasm'])(
  'the build fails on %s, whose libraries are not listed',
  (file) => expect(() => licencesOf([moduleOf(file)])).toThrow('licences are not known'),
);

test.each([
  ['mpg123-decoder/index.js', ['Ethan Halsall', 'the mpg123 project', 'Version 2.1, February 1999', 'Rich Felker']],
  ['codec-parser/index.js', ['Ethan Halsall', 'GNU LESSER GENERAL PUBLIC LICENSE', '  GNU GENERAL PUBLIC LICENSE']],
  ['@wasm-audio-decoders/flac/index.js', ['Josh Coalson', 'Redistributions in binary form']],
  ['idb-keyval/dist/index.js', ['Jake Archibald', 'END OF TERMS AND CONDITIONS']],
  ['three/examples/jsm/libs/basis/basis_transcoder.wasm', ['three.js authors', 'Binomial LLC', 'Yann Collet']],
])('the notices for %s hold its authors and whole licences', (file, parts) => {
  const notices = licencesOf([moduleOf(file)]);
  expect(parts.filter((part) => !notices.includes(part))).toEqual([]);
});

test('a module is known by its path on Windows too', () => {
  expect(bannerOf([moduleOf('mpg123-decoder/index.js').replaceAll('/', '\\')])).toContain('mpg123 (LGPL-2.1)');
});

test('no dependency is under the GPL, and only two are under the MPL or the LGPL', () => {
  const installed = Object.entries(lock.packages).filter(([, { dev }]) => !dev);
  const others = installed.filter(([, { license }]) => !/^(MIT|ISC|0BSD|BSD-[23]-Clause|Apache-2\.0)$/.test(license));
  expect(others.map(([path, { license }]) => `${path} ${license}`)).toEqual([
    'node_modules/codec-parser LGPL-3.0-or-later',
    'node_modules/mediabunny MPL-2.0',
  ]);
});
