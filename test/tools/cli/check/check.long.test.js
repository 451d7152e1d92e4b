import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { casesOf } from '../../../support/fuzz.js';
import { json, workIn } from '../folder.js';

test("the demo's film passes once its own track type is named", async () => {
  workIn({});
  cpSync(join(import.meta.dirname, '../../../../demos/public'), '.', { recursive: true });
  const result = await json('check sync-test.jsonc --no-mix --track-type particles');
  expect(result.problems.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(result.summaries.map(({ language }) => language)).toEqual(['en', 'de']);
});

test('whatever is put anywhere in a document, the answer is a report of problems at their lines', async () => {
  const demo = join(import.meta.dirname, '../../../../demos/public');
  const names = ['sync-test', 'shots/briefing', 'shots/butterfly', 'shots/swing', 'shots/aftermath'];
  const films = names.map((name) => readFileSync(join(demo, `${name}.jsonc`), 'utf8'));
  const pathsIn = (value, path = []) =>
    value && typeof value === 'object'
      ? [path, ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))]
      : [path];
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('__proto__', 1e308, -1, '1e9f', [], {}, undefined),
  );
  const editOf = (film) =>
    fc.tuple(
      fc.constantFrom(...pathsIn(parse(film)).slice(1)),
      odd,
      fc.constantFrom(undefined, undefined, '__proto__', 'constructor', 'at'),
    );
  workIn({});
  cpSync(join(demo, 'shots'), 'shots', { recursive: true });
  const edited = films.map((film) =>
    fc.tuple(fc.constant(film), fc.array(editOf(film), { minLength: 1, maxLength: 4 })),
  );
  const property = fc.asyncProperty(fc.oneof(...edited), async ([film, edits]) => {
    const document = parse(film);
    for (const [path, value, key = path.at(-1)] of edits) {
      const holder = path.slice(0, -1).reduce((part, step) => part?.[step], document);
      if (holder && typeof holder === 'object')
        Object.defineProperty(holder, key, { value, enumerable: true, configurable: true, writable: true });
    }
    writeFileSync('a.json', JSON.stringify(document, undefined, 1));
    const { problems } = await json('check a.json --track-type particles');
    expect(problems.filter(({ line }) => !(line >= 1))).toEqual([]);
  });
  await fc.assert(property, { seed: 6, numRuns: casesOf(40) });
  expect(Object.keys(Object.prototype)).toEqual([]);
});
