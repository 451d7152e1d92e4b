/** Settles as `work` does, but rejects with the signal's reason as soon as the signal is aborted. */
export async function abortable<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  let abort!: () => void;
  const aborted = new Promise<void>((resolve) => (abort = () => resolve()));
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  await Promise.race([work, aborted]).finally(() => signal?.removeEventListener('abort', abort));
  signal?.throwIfAborted();
  return work;
}

/** Waits for `ms` milliseconds, or until `work` resolves if that is sooner. Rejects if the signal is aborted. */
export function waitAtMost(ms: number, signal: AbortSignal | undefined, ...work: Promise<void>[]): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const timeout = new Promise<void>((resolve) => (timer = setTimeout(resolve, ms)));
  return abortable(Promise.race([timeout, ...work]), signal).finally(() => clearTimeout(timer));
}
