/**
 * Makes an object's present fields read-only, so that a handler cannot change the next play. Unlike `Object.freeze`,
 * it lets the game add fields of its own.
 */
export function lockFields<Fields extends object>(object: Fields): Fields {
  for (const key of Object.keys(object)) Object.defineProperty(object, key, { writable: false });
  return object;
}
