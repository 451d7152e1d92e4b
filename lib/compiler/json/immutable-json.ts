/** Reads and edits a document as immutable data. An edit makes a new document that shares every unchanged part. */
import { type DocumentPath, isRecord } from '../../core/index.js';

export type Fields = Readonly<Record<string, unknown>>;

const ids = /* @__PURE__ */ new WeakMap<object, number>();
const rewritten = /* @__PURE__ */ new WeakSet();
let lastId = 0;

/**
 * Returns an object's id, which the copies made by {@link revise} keep. The editor uses it to keep selections and
 * comments on the right item.
 */
export function idOf(object: Fields): number {
  if (!ids.has(object)) ids.set(object, ++lastId);
  return ids.get(object)!;
}

/** Gives `object` the id of `original`, so that it counts as an edited version of it. */
export function giveId(object: Fields, original: Fields): Fields {
  ids.set(object, idOf(original));
  return object;
}

/**
 * Marks `object` as a full replacement for `original`. The editor keeps the comments around it, but writes its JSON
 * text afresh.
 */
export function rewrite(original: Fields, object: Fields): Fields {
  rewritten.add(object);
  return giveId(object, original);
}

export function isRewritten(object: Fields): boolean {
  return rewritten.has(object);
}

/** Whether two JSON values hold the same data, with their fields in the same order. Shared parts are not visited. */
export function isSame(a: unknown, b: unknown): boolean {
  return isEqual(a, b, true);
}

export function isSameInAnyOrder(a: unknown, b: unknown): boolean {
  return isEqual(a, b, false);
}

function isEqual(a: unknown, b: unknown, needsOrder: boolean): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isEqual(item, b[index], needsOrder));
  if (!isRecord(a) || !isRecord(b)) return false;
  const [names, others] = [Object.keys(a), Object.keys(b)];
  const isShared = (name: string, index: number): boolean =>
    needsOrder ? name === others[index] : Object.hasOwn(b, name);
  return (
    names.length === others.length &&
    names.every((name, index) => isShared(name, index) && isEqual(a[name], b[name], needsOrder))
  );
}

/** Returns a copy with some fields changed, or the same object if none changes. `undefined` removes a field. */
export function revise(object: Fields, changes: Fields): Fields {
  const fresh = Object.keys(changes).filter((name) => !isKept(fieldOf(object, name), changes[name]));
  if (fresh.length === 0) return object;
  let revised = object;
  // Unlike an assignment, a computed key treats "__proto__" like any other name.
  for (const name of fresh) revised = { ...revised, [name]: changes[name] };
  for (const name of fresh) if (changes[name] === undefined) Reflect.deleteProperty(revised, name);
  return giveId(revised, object);
}

/** Works as {@link revise} does, for a field at any depth. */
export function reviseAt(root: Fields, path: DocumentPath, value: unknown): Fields {
  const put = (holder: unknown, depth: number): unknown => {
    const key = path[depth];
    if (key === undefined) return value;
    const child = put(fieldOf(holder, key), depth + 1);
    if (!Array.isArray(holder)) return revise(isRecord(holder) ? holder : {}, { [key]: child });
    return holder.map((item: unknown, index) => (index === key ? child : item)).filter((item) => item !== undefined);
  };
  return put(root, 0) as Fields;
}

export function fieldOf(holder: unknown, key: string | number): unknown {
  return typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key)
    ? (holder as Fields)[key]
    : undefined;
}

export function valueAt(root: unknown, path: DocumentPath): unknown {
  return path.reduce(fieldOf, root);
}

export function textAt(holder: unknown, name: string): string | undefined {
  const value = fieldOf(holder, name);
  return typeof value === 'string' ? value : undefined;
}

/** Returns the list at `path`, or an empty list if the value there is missing or is not a list. */
export function listAt(root: unknown, path: DocumentPath): readonly unknown[] {
  const list = valueAt(root, path);
  return Array.isArray(list) ? list : [];
}

export function recordsAt(root: unknown, path: DocumentPath): Fields[] {
  return listAt(root, path).filter(isRecord);
}

/** Whether a field is unchanged. The items of lists are compared with `===`, to avoid a deep comparison. */
function isKept(old: unknown, value: unknown): boolean {
  if (!Array.isArray(old) || !Array.isArray(value)) return old === value;
  return old.length === value.length && old.every((item, index) => item === value[index]);
}
