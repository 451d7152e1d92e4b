/**
 * Makes the page behave as in a hidden tab, until the returned function is called: `requestAnimationFrame` calls nobody
 * back and `document.hidden` is true, while timers and sound go on.
 */
export function simulateHiddenTab(): () => void {
  const real = { requestAnimationFrame, cancelAnimationFrame };
  const [request, cancel] = [requestAnimationFrame.bind(window), cancelAnimationFrame.bind(window)];
  /** Maps the id of each postponed request, which the game knows, to the id of the real request that replaces it. */
  const held = new Map<number, number>();
  let isHidden = true;

  window.requestAnimationFrame = (callback) => {
    const wait = (nowMs: number): void => {
      if (isHidden) return void held.set(id, request(wait));
      held.delete(id);
      callback(nowMs);
    };
    const id = request(wait);
    return id;
  };
  window.cancelAnimationFrame = (id) => cancel(held.get(id) ?? id);
  const fields = { hidden: true, visibilityState: 'hidden' };
  for (const [name, value] of Object.entries(fields))
    Object.defineProperty(document, name, { value, configurable: true });
  document.dispatchEvent(new Event('visibilitychange'));

  return () => {
    if (!isHidden) return;
    isHidden = false;
    window.requestAnimationFrame = real.requestAnimationFrame;
    for (const name of Object.keys(fields)) Reflect.deleteProperty(document, name);
    document.dispatchEvent(new Event('visibilitychange'));
    // Until the held requests have been served, the game can still cancel them.
    request(() => (window.cancelAnimationFrame = real.cancelAnimationFrame));
  };
}
