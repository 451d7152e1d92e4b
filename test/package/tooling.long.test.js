import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import { importDirection } from '../../.ci/layers.js';
import { workIn } from '../tools/cli/folder.js';
import { project } from './install.js';

function lint(file, code) {
  const config = {
    files: ['**/*.ts'],
    languageOptions: { parser: typescript.parser },
    plugins: { layers: { rules: { direction: importDirection } } },
    rules: { 'layers/direction': 'error' },
  };
  return new Linter().verify(code, config, `${process.cwd()}/lib/${file}`).map(({ message }) => message);
}

test.each([
  ['core/a.ts', "import { x } from '../runtime/index.js';"],
  ['runtime/a.ts', "import type { X } from '../compiler/index.js';"],
  ['runtime/a.ts', "import * as v from 'valibot';"],
  ['runtime/a.ts', "import { x } from '../core/time/loop.js';"],
  ['compiler/a.ts', "export * from 'rxjs';"],
  ['runtime/director/a.ts', "await import('../../audio/index.js');"],
  ['adapters/three/a.ts', "type X = import('../../runtime/posing/stage.js').Stage;"],
  ['audio/a.ts', "import { readAudio } from '../formats/index.js';"],
  ['formats/audio/a.ts', "import '../../audio/index.js';"],
  ['core/a.ts', "import './../audio/index.js';"],
])('%s may not have %s', (file, code) => {
  expect(lint(file, code)).toEqual([expect.stringContaining('may import')]);
});

test('imports that run the right way pass, and a folder with no rule does not', () => {
  expect(
    lint('runtime/a.ts', "import './b.js'; import '../core/index.js'; import 'rxjs'; export const a = 1;"),
  ).toEqual([]);
  expect(lint('extra/a.ts', '')).toEqual([expect.stringContaining('layers.js')]);
});

test('the check of the structure refuses a cycle of types, a crowded folder and a ninth folder', () => {
  const check = (files) => {
    workIn(files);
    const { status, stderr } = spawnSync(process.execPath, [join(project, '.ci/structure.js')], { encoding: 'utf8' });
    return [status, stderr];
  };
  const many = (count, nameOf) => Object.fromEntries(Array.from({ length: count }, (_, index) => [nameOf(index), '']));
  const first = { 'lib/0/a.ts': "import type { B } from './b.js';" };
  const folders = (count) => many(count, (index) => `lib/${index}/c.ts`);
  const files = (count) => many(count, (index) => `lib/${index}.ts`);
  expect(check({ ...first, 'lib/0/b.ts': '', ...folders(8), ...files(25) })).toEqual([0, '']);
  expect(check({ ...first, 'lib/0/b.ts': "await import('./a.js');", ...folders(9), ...files(26) })).toEqual([
    1,
    expect.stringMatching(/9 folders.*26 files.*Import cycle: .*a\.ts > .*b\.ts > .*a\.ts/s),
  ]);
});

test('a browser setting that names no program fails, and says how to mend it', () => {
  const script = "await (await import('./.ci/find-chromium.js')).findChromium()";
  const env = { ...process.env, TWOPOP_CHROMIUM: '/no/such/browser' };
  const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    env,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining('Correct it, or unset it')]);
});
