import { isWebKit } from '../../runtime/index.js';

/** The time that WebKit's worklet thread is given to finish its last block. */
const LAST_BLOCK_MS = 250;
/** A frozen device never renders a processor's last block, so the wait for that block is limited. */
const MAX_IDLE_WAIT_MS = 1000;

/** Closes a context that has run a worklet. `idle` resolves when its processors have stopped. This never rejects. */
export async function closeContext(context: AudioContext, idle?: Promise<void>): Promise<void> {
  // Chromium never frees a context that is closed while a processor is still running in it.
  if (idle && context.state === 'running') {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await Promise.race([idle, new Promise((resolve) => (timer = setTimeout(resolve, MAX_IDLE_WAIT_MS)))]);
    clearTimeout(timer);
  }
  // WebKitGTK 2.50 crashes the page if the context is closed while a block is still queued on the worklet's thread.
  if (isWebKit()) {
    // A context that was never allowed to start may never settle this promise.
    const suspended = context.suspend().catch(() => undefined);
    if (context.state === 'running') await suspended;
    await new Promise((resolve) => setTimeout(resolve, LAST_BLOCK_MS));
  }
  await context.close().catch(() => undefined); // It was closed already.
}
