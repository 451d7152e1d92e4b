import { element } from './element.js';

const WARNINGS_KEPT = 3;

const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Shows a message, as plain text, above the last few. */
export function warn(message: string): void {
  const list = element('warnings');
  const others = [...list.children].filter((item) => item.textContent !== message).slice(0, WARNINGS_KEPT - 1);
  const item = Object.assign(document.createElement('li'), { textContent: message });
  list.replaceChildren(item, ...others);
}

export function warnOfError(error: unknown): void {
  warn(reasonOf(error));
}

export function warnOfFile(name: string, error: unknown): void {
  warn(`“${name}” cannot be played: ${reasonOf(error)}`);
}

export function clearWarnings(): void {
  element('warnings').replaceChildren();
}

/** Shows why there is nothing to play, and throws it on. */
export function fail(error: unknown): never {
  warnOfError(error);
  throw error;
}
