type Listen = (type: string, listener: () => void) => void;

declare const document: { hidden: boolean; addEventListener: Listen; removeEventListener: Listen } | undefined;
declare function setInterval(callback: () => void, ms: number): number;
declare function clearInterval(timer: number | undefined): void;

/** About a frame. Browsers do not throttle the timers of a page that is making sound. */
const INTERVAL_MS = 16;

export function isPageHidden(): boolean {
  return typeof document !== 'undefined' && document.hidden;
}

/** Reports whether the page is hidden, now and at each change, until the returned function is called. */
export function watchVisibility(onChange: (isHidden: boolean) => void): () => void {
  if (typeof document === 'undefined') return () => undefined;
  const page = document;
  const listener = (): void => onChange(page.hidden);
  page.addEventListener('visibilitychange', listener);
  listener();
  return () => page.removeEventListener('visibilitychange', listener);
}

/** Calls back at short intervals while the page is hidden and gets no frames, until the returned function is called. */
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
