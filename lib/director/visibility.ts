interface Page {
  readonly hidden: boolean;
  addEventListener(type: string, listener: () => void): void;
  removeEventListener(type: string, listener: () => void): void;
}

declare const document: Page | undefined;

/** Says whether the page is hidden, now and at each change, until the function that it gives is called. */
export function watchVisibility(onChange: (isHidden: boolean) => void): () => void {
  if (typeof document === 'undefined') return () => undefined;
  const page = document;
  const listener = (): void => onChange(page.hidden);
  page.addEventListener('visibilitychange', listener);
  listener();
  return () => page.removeEventListener('visibilitychange', listener);
}
