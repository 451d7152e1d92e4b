import type { Node } from 'jsonc-parser';
import { FormatError } from '../format-error.js';
import { mention } from '../mention.js';
import { fieldOf, itemsOf, valueOf } from './json-editor.js';
import { lineWithId, type Merging } from './merging.js';
import { fileNameOf, planTake } from './take.js';

/** Makes an audio file the recording of a line, as a drop on that line does in the studio. */
export function mergeTake(src: string, id: string, merging: Merging): void {
  const { editor, options, remarks } = merging;
  const { node: line } = lineWithId(id, merging);
  const [document, fields] = [editor.root, line].map((node) => valueOf(node) as Record<string, unknown>);
  const plan = planTake(document!, fields!, { src, name: fileNameOf(src), language: options.language });
  const { path, value, keptAs, replaced, documentLanguage } = plan;
  for (const remark of plan.remarks) remarks.add(remark);
  if (replaced === src) {
    remarks.add(`Already in the document, and left unchanged: ${mention(src)} in the line ${mention(id)}.`);
    return;
  }
  if (replaced !== undefined && !options.replace) {
    throw new FormatError(
      `The line ${mention(id)} has the recording ${mention(replaced)}. Set ${remarks.option('replace')} to use this one instead, or ${remarks.option('language')} if it is in another language.`,
    );
  }

  const audio = fieldOf(line, 'audio');
  const old = path.reduce<Node | undefined>(
    (node, key) => (typeof key === 'number' ? itemsOf(node)[key] : fieldOf(node, key)),
    line,
  );
  const tag = path[1] as string | undefined;
  if (!audio) editor.addField(line, 'audio', tag === undefined ? value : { [tag]: value });
  else if (keptAs !== undefined) editor.wrap(audio, keptAs, tag!, value);
  else if (old) editor.replace(old, value);
  else editor.addField(audio, tag!, value);
  for (const field of plan.removed) editor.removeField(line, field);
  if (documentLanguage !== undefined) editor.addField(editor.root, 'language', documentLanguage);
}
