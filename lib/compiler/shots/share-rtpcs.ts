/** Joins the RTPCs of the same name that a document and its shots declare. */
import { type ControlRange, type DocumentPath, groupBy } from '../../core/index.js';
import type { DeclaredRtpc, RtpcDocument } from '../sound/rtpc-schema.js';
import { compareTimes } from '../times.js';

type ControlDocument = NonNullable<RtpcDocument['controls']>[number];

export interface SharedControl {
  readonly control: ControlDocument;
  readonly path: DocumentPath;
  /** Undefined for a control of the main document, which always applies. */
  readonly during?: ControlRange[];
  /** Whether it takes over its target from the control of an earlier shot. */
  readonly replaces: boolean;
}

/** The declarations of each RTPC: the main document's first, and then those of the shots in order of time. */
export function declarationsByName(declared: readonly DeclaredRtpc[]): Map<string, DeclaredRtpc[]> {
  const sorted = [...declared].sort((a, b) => compareTimes(a.shotStart?.heard ?? -1, b.shotStart?.heard ?? -1));
  return groupBy(sorted, ({ rtpc }) => rtpc.name);
}

/**
 * The controls of one RTPC. A shot's control applies from the start of that shot, until a later shot gives the same
 * target another curve. Equal controls become one, with a range for each shot, since a path may play only some.
 */
export function shareControls(declarations: readonly DeclaredRtpc[]): SharedControl[] {
  const shared: SharedControl[] = [];
  const byText = new Map<string, SharedControl>();
  const applying = new Map<string, SharedControl[]>();
  for (const { rtpc, path: rtpcPath, shotStart } of declarations) {
    const ownTargets = new Set<string>();
    for (const [index, control] of (rtpc.controls ?? []).entries()) {
      const text = JSON.stringify(control);
      const { target } = control;
      const path = [...rtpcPath, 'controls', index];
      const hasEarlier = ownTargets.has(target);
      ownTargets.add(target);
      if (shotStart === undefined || !byText.has(text)) {
        const replaces = !hasEarlier && applying.get(target)?.[0]?.during !== undefined;
        shared.push({ control, path, during: shotStart === undefined ? undefined : [], replaces });
        byText.set(text, shared.at(-1)!);
      }
      if (shotStart === undefined) continue;
      // The controls of one shot apply together, even if they have one target.
      const own = byText.get(text)!;
      const before = applying.get(target) ?? [];
      if (hasEarlier && before.includes(own)) continue;
      if (!hasEarlier) for (const { during } of before) during?.push({ ...during.pop()!, to: shotStart.heard });
      own.during?.push({ from: shotStart.heard, to: Infinity, seenAt: shotStart.seen });
      applying.set(target, hasEarlier ? [...before, own] : [own]);
    }
  }
  return shared;
}
