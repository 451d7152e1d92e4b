import type { Director, WarningCode } from 'twopop';
import { element } from './element.js';

const WARNINGS_KEPT = 3;
/** These tell of an event, so they are never among a director's active warnings. */
const EVENT_CODES: readonly WarningCode[] = ['handler-failed', 'audio-restarted', 'bad-dilation'];

const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const itemOf = (textContent: string, className: string): HTMLElement =>
  Object.assign(document.createElement('li'), { textContent, className });
const itemsOf = (className: string): Element[] => [...element('warnings').getElementsByClassName(className)];

/** Shows each of a director's warnings for as long as it is true. */
export function showWarningsOf(director: Director): void {
  director.activeWarnings$.subscribe((warnings) => {
    for (const item of itemsOf('active')) item.remove();
    element('warnings').prepend(...warnings.slice(0, WARNINGS_KEPT).map(({ message }) => itemOf(message, 'active')));
  });
  director.warning$.subscribe(({ code, message }) => EVENT_CODES.includes(code) && warn(message));
}

/** Shows a message for a while, as plain text, above the last few. */
export function warn(message: string): void {
  for (const item of itemsOf('event')) if (item.textContent === message) item.remove();
  for (const item of itemsOf('event').slice(WARNINGS_KEPT - 1)) item.remove();
  element('warnings').insertBefore(itemOf(message, 'event'), itemsOf('event')[0] ?? null);
}

export function warnOfError(error: unknown): void {
  warn(reasonOf(error));
}

export function warnOfFile(name: string, error: unknown): void {
  warn(`“${name}” cannot be played: ${reasonOf(error)}`);
}

/** Takes away all but the active warnings. */
export function clearWarnings(): void {
  for (const item of itemsOf('event')) item.remove();
}

/** Shows why there is nothing to play, and throws it on. */
export function fail(error: unknown): never {
  warnOfError(error);
  throw error;
}
