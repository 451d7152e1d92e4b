import { problem } from '../timeline/document-error.js';
import type { CinematicDocument } from '../timeline/schema.js';
import { suggest } from '../timeline/suggest.js';
import { targetsIn } from './document-parts.js';
import type { Findings } from './findings.js';
import { readModel } from './model.js';

/** To look for a near name takes a pass over the whole scene. */
const MOST_SUGGESTIONS = 50;
/** The command's own pages supply it. */
const CAMERA = 'Camera';

/** A name without what three.js's loader changes in it, or adds to tell two things apart. */
function bare(name: string): string {
  return name
    .replace(/\s/g, '_')
    .replace(/[[\].:/]/g, '')
    .replace(/(_\d+){1,2}$/, '');
}

/** Notes the targets that a scene lacks. They are no faults, since a game may have objects of its own. */
export async function checkTargets(document: CinematicDocument, scene: string, findings: Findings): Promise<void> {
  const names = [...(await readModel(scene)).names, CAMERA];
  const known = new Set(names.map(bare));
  let suggestionsLeft = MOST_SUGGESTIONS;
  for (const { name: target, path } of targetsIn(document)) {
    const last = target.slice(target.lastIndexOf('/') + 1);
    // A name may have dots, so it may end at any of them.
    const owners = [...last.matchAll(/[.[]|$/g)].map(({ index }) => last.slice(0, index));
    if ([target, ...owners].some((owner) => known.has(bare(owner)))) continue;
    const hint = suggestionsLeft-- > 0 ? suggest(owners[0]!, names, true) : '';
    const text = `Nothing in the scene is named "${owners[0]}", so the game has to supply it.${hint}`;
    findings.add('note', 'missing-target', problem(path, target, text));
  }
}
