type Container = Record<string, unknown>;

/**
 * Copies the arrays and plain objects in a value, at any depth. Anything else, such as a function or an instance of
 * the game's own class in a document that was written in code, is passed on as it is.
 */
export function copyData(data: unknown): unknown {
  if (!isContainer(data)) return data;
  const copies = new Map<Container, Container>();
  const copyOf = (value: unknown): unknown => {
    if (!isContainer(value)) return value;
    // Spreading keeps a key named "__proto__" as data, which assigning it to an empty object would not.
    if (!copies.has(value))
      copies.set(value, Array.isArray(value) ? (value.slice() as unknown as Container) : { ...value });
    return copies.get(value);
  };
  const root = copyOf(data);
  // A Map's iterator also visits the entries that are added meanwhile, so deep data needs no recursion.
  for (const copy of copies.values()) for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key]);
  return root;
}

function isContainer(value: unknown): value is Container {
  if (typeof value !== 'object' || value === null) return false;
  // This test also recognises a plain object from another realm, such as an iframe.
  const prototype = Object.getPrototypeOf(value) as object | null;
  return Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
}
