/** Runs the samples of the manual as they are written. */
import { readFileSync } from 'node:fs';
import ts from 'typescript';

/** The first fenced block of a language in a page of the manual that includes some text. */
export function sampleOf(page, language, including = '') {
  const manual = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const blocks = manual.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'));
  return [...blocks].map(([, code]) => code).find((code) => code.includes(including));
}

/** A TypeScript sample as JavaScript with no imports and no exports. */
export function scriptOf(code) {
  return ts.transpile(code.replace(/^import .*|^export /gm, ''), { target: ts.ScriptTarget.ES2022 });
}

/** Runs a sample with the names in `scope`, which stand for its imports too, and gives the expression `result`. */
export function runSample(code, scope, result = 'undefined') {
  const body = `return (async () => {${scriptOf(code)}; return ${result};})()`;
  return new Function(...Object.keys(scope), body)(...Object.values(scope));
}
