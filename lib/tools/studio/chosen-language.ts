import { type Signal, signal } from '@preact/signals';

/**
 * The language that the designer works in. The browser tab remembers it across a reload. Otherwise a take that is
 * dropped after the reload would replace the default language's take. The choice is forgotten if `initial` changes.
 */
export function chosenLanguage(documentId: string, initial: string | undefined): Signal<string | undefined> {
  const key = `twopop-language ${JSON.stringify([documentId, initial])}`;
  const language = signal(inStorage((storage) => storage.getItem(key)) ?? initial);
  language.subscribe((tag) =>
    inStorage((storage) =>
      tag === undefined || tag === initial ? storage.removeItem(key) : storage.setItem(key, tag),
    ),
  );
  return language;
}

function inStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(window.sessionStorage);
  } catch {
    return undefined; // The browser allows no storage.
  }
}
