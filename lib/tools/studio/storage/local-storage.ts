/** Keeps JSON in `localStorage`. Unlike IndexedDB, it can be written reliably while the page unloads. */
import * as v from 'valibot';

/** Stores a value as JSON. Passing undefined removes the entry. */
export function writeLocal(key: string, value: object | undefined): void {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    // The value is too large, or the browser allows no `localStorage`. Each caller has another copy of the value.
  }
}

/** The valid entries whose keys start with `prefix`, each with the rest of its key. */
export function readLocal<Value>(prefix: string, schema: v.GenericSchema<Value>): [rest: string, value: Value][] {
  const jsonSchema = v.pipe(v.string(), v.parseJson(), schema);
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.flatMap((key) => {
      const { success, output } = v.safeParse(jsonSchema, localStorage.getItem(key));
      return success ? [[key.slice(prefix.length), output]] : [];
    });
  } catch {
    return []; // The browser allows no `localStorage`.
  }
}
