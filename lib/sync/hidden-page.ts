interface Signal {
  readonly aborted: boolean;
  addEventListener(type: 'abort', listener: () => void): void;
}

declare const document:
  | {
      readonly hidden: boolean;
      addEventListener(type: string, listener: () => void, options: { signal: Signal }): void;
    }
  | undefined;
declare function setInterval(callback: () => void, ms: number): number;
declare function clearInterval(timer: number | undefined): void;

/** About a frame. Browsers do not throttle the timers of a page that is making sound. */
const INTERVAL_MS = 16;

/** Calls back at short intervals while the page is hidden, and so gets no frames, until `signal` aborts. */
export function whileHidden(callback: () => void, signal: Signal): void {
  if (typeof document === 'undefined') return;
  let timer: number | undefined;
  const review = (): void => {
    clearInterval(timer);
    timer = document.hidden && !signal.aborted ? setInterval(callback, INTERVAL_MS) : undefined;
  };
  document.addEventListener('visibilitychange', review, { signal });
  signal.addEventListener('abort', review);
  review();
}
