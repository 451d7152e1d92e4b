import type { Fields } from '../../compiler/index.js';
import { mergeImport } from './merge-import.js';

export function mergeDocument(
  text: string,
  ...rest: Parameters<typeof mergeImport> extends [unknown, ...infer Rest] ? Rest : never
): Promise<string> {
  return Promise.resolve(JSON.stringify(mergeImport(JSON.parse(text) as Fields, ...rest)));
}
