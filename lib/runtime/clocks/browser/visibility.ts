interface Page {
  readonly hidden: boolean;
  addEventListener(type: string, listener: () => void): void;
  removeEventListener(type: string, listener: () => void): void;
}

declare const document: Page | undefined;
declare function setInterval(callback: () => void, ms: number): number;
declare function clearInterval(timer: number | undefined): void;

/** About a frame. Browsers do not throttle the timers of a page that is making sound. */
const INTERVAL_MS = 16;

/** False where there is no page. */
export function isPageHidden(): boolean {
  return typeof document !== 'undefined' && document.hidden;
}

/** Says whether the page is hidden, now and at each change, until the function that it gives is called. */
export function watchVisibility(onChange: (isHidden: boolean) => void): () => void {
  if (typeof document === 'undefined') return () => undefined;
  const page = document;
  const listener = (): void => onChange(page.hidden);
  page.addEventListener('visibilitychange', listener);
  listener();
  return () => page.removeEventListener('visibilitychange', listener);
}

/** Calls back at short intervals while the page is hidden, and so gets no frames; until the function that it gives is called. */
export function whileHidden(callback: () => void): () => void {
  let timer: number | undefined;
  const unwatch = watchVisibility((isHidden) => {
    clearInterval(timer);
    timer = isHidden ? setInterval(callback, INTERVAL_MS) : undefined;
  });
  return () => {
    unwatch();
    clearInterval(timer);
  };
}
