import { DEEPEST_NESTING, fieldOf, MOST_IMPORTED_ITEMS, MOST_TRACKS, valueAt } from '../../compiler/index.js';
import { FORBIDDEN_STEP, isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { entriesAt, keyframesOf } from './choose-sheet.js';
import type { PropRemarks } from './prop-remarks.js';
import { isStaticValue } from './read-keyframes.js';

/** One prop of one object. A static value is a single keyframe. */
export interface Prop {
  readonly target: string;
  /** The keyframes as they are saved, not yet checked. */
  readonly keyframes: readonly unknown[];
}

/**
 * Each target repeats its object's name, so the length needs a limit. Theatre.js allows 64 characters for each part.
 */
const LONGEST_TARGET = 500;
const STEP_MARKS = /[.[\]]/;

export function checkTrackCount(count: number): void {
  if (count > MOST_TRACKS) throw new FormatError(`The sheet has more than ${MOST_TRACKS} props. Split it.`);
}

/** Lists every prop that a sheet sets. Static props come first, so that a sequenced part of one overrides it. */
export function propsOf(sheet: unknown, propRemarks: PropRemarks): Prop[] {
  const sequenced = new Map<string, Prop>();
  const statics = new Map<string, Prop>();
  let [propCount, keyframeCount] = [0, 0];
  const add = (props: Map<string, Prop>, object: string, path: readonly string[], keyframes: unknown[]): void => {
    checkTrackCount(++propCount);
    if ((keyframeCount += keyframes.length) > MOST_IMPORTED_ITEMS)
      throw new FormatError(`The sheet has more than ${MOST_IMPORTED_ITEMS} keyframes. Split it.`);
    const target = targetOf(object, path, propRemarks);
    if (target === undefined) return;
    if (keyframes.length === 0) propRemarks.add('empty', target);
    else if (props.has(target)) propRemarks.add('sameTarget', target);
    else props.set(target, { target, keyframes });
  };

  for (const [object, state] of objectsAt(sheet, ['sequence', 'tracksByObject'], propRemarks)) {
    const unused = new Set(entriesAt(state, 'trackData').map(([id]) => id));
    for (const [written, id] of entriesAt(state, 'trackIdByPropPath')) {
      const path = parsePath(written);
      const track = typeof id === 'string' ? valueAt(state, ['trackData', id]) : undefined;
      if (typeof id === 'string') unused.delete(id);
      if (path && fieldOf(track, 'type') === 'BasicKeyframedTrack') add(sequenced, object, path, keyframesOf(track));
      else {
        checkTrackCount(++propCount);
        propRemarks.add(path && isRecord(track) ? 'unknownType' : 'unreadable', labelOf(object, path ?? [written]));
      }
    }
    for (const id of unused) propRemarks.add('unused', labelOf(object, [id]));
  }

  const addStatic = (object: string, path: readonly string[], value: unknown): void => {
    if (path.length > DEEPEST_NESTING)
      throw new FormatError(`Props are nested more than ${DEEPEST_NESTING} deep. Flatten them.`);
    if (isRecord(value) && (path.length === 0 || !isStaticValue(value)))
      for (const [name, part] of Object.entries(value)) addStatic(object, [...path, name], part);
    else add(statics, object, path, [{ position: 0, value }]);
  };
  for (const [object, props] of objectsAt(sheet, ['staticOverrides', 'byObject'], propRemarks))
    addStatic(object, [], props);

  return [...[...statics.values()].filter(({ target }) => !sequenced.has(target)), ...sequenced.values()];
}

function objectsAt(sheet: unknown, path: [string, string], propRemarks: PropRemarks): [string, unknown][] {
  const objects = valueAt(sheet, path);
  if (objects !== undefined && !isRecord(objects)) propRemarks.add('unreadable', path.join('.'));
  return entriesAt(objects).filter(([object, state]) => {
    if (!isRecord(state)) propRemarks.add('unreadable', object);
    return isRecord(state);
  });
}

/** A prop's path is saved as the JSON of its steps. */
function parsePath(written: string): string[] | undefined {
  if (written.length > 2 * LONGEST_TARGET) return undefined;
  try {
    const steps: unknown = JSON.parse(written);
    const isPath = Array.isArray(steps) && steps.every((step) => typeof step === 'string' || typeof step === 'number');
    return isPath && steps.length > 0 ? steps.map(String) : undefined;
  } catch {
    return undefined;
  }
}

function labelOf(object: string, path: readonly string[]): string {
  return [object, ...path].map((step) => step.slice(0, LONGEST_TARGET)).join('.');
}

/** `Group / Box` and `["position", "x"]` give `Group/Box.position.x`. */
function targetOf(object: string, path: readonly string[], propRemarks: PropRemarks): string | undefined {
  const parts = object.slice(0, LONGEST_TARGET).split('/');
  const name = parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join('/');
  const target = labelOf(name, path);
  const isTooLong = Math.max(object.length, target.length) > LONGEST_TARGET;
  if (isTooLong || [name, ...path].includes('') || FORBIDDEN_STEP.test(target)) {
    propRemarks.add('badName', target.slice(0, LONGEST_TARGET));
    return undefined;
  }
  if (name !== object) propRemarks.add('grouped', name);
  for (const step of [name, ...path]) if (STEP_MARKS.test(step)) propRemarks.add('dotted', step);
  return target;
}
