/** Joins the RTPCs of the same name that a document and its shots declare and key. */
import { type CurvePoint, cutCurve, type DocumentPath, type StoryRange } from '../../core/index.js';
import type { DeclaredRtpc, RtpcDocument } from '../sound/rtpcs.js';

type ControlDocument = NonNullable<RtpcDocument['controls']>[number];

export interface SharedControl {
  readonly control: ControlDocument;
  readonly path: DocumentPath;
  /** Undefined for a control of the main document, which always applies. */
  readonly during?: StoryRange[];
  /** Whether it takes over its target from the control of an earlier shot. */
  readonly replaces: boolean;
}

/** The declarations of each RTPC: the main document's first, and then those of the shots in order of time. */
export function declarationsByName(declared: readonly DeclaredRtpc[]): Map<string, DeclaredRtpc[]> {
  const byName = new Map<string, DeclaredRtpc[]>();
  for (const entry of [...declared].sort((a, b) => (a.shotStart ?? -1) - (b.shotStart ?? -1))) {
    if (!byName.has(entry.rtpc.name)) byName.set(entry.rtpc.name, []);
    byName.get(entry.rtpc.name)!.push(entry);
  }
  return byName;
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
      if (!hasEarlier) for (const { during } of before) during?.push({ from: during.pop()!.from, to: shotStart });
      own.during?.push({ from: shotStart, to: Infinity });
      applying.set(target, hasEarlier ? [...before, own] : [own]);
    }
  }
  return shared;
}

/**
 * Lays the keys of shots over the main document's keys. After a shot, its last value holds until the keys beneath it
 * next change. Each of `shots` has a point at its start and one at its end.
 */
export function withShotKeys(
  own: readonly CurvePoint[],
  shots: readonly (readonly CurvePoint[])[],
  initial: number,
): CurvePoint[] {
  const done: CurvePoint[] = [];
  let rest: readonly CurvePoint[] = own.length > 0 ? own : [{ x: 0, y: initial, shape: 'step' }];
  for (const shot of shots.filter(({ length }) => length > 0).sort((a, b) => a[0]!.x - b[0]!.x)) {
    const end = shot.at(-1)!;
    for (const point of cutCurve(rest, -Infinity, shot[0]!.x)) done.push(point);
    const beneath = cutCurve(rest, end.x, Infinity);
    const change = beneath.findIndex(({ y }) => y !== beneath[0]!.y);
    const resumes = change < 0 ? beneath.length : change - Number(beneath[change - 1]!.shape !== 'step');
    rest = [...shot.slice(0, -1), { ...end, shape: 'step' }, ...beneath.slice(resumes)];
  }
  return [...done, ...rest];
}
