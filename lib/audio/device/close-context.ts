import { isWebKit } from '../../runtime/index.js';

/** How long WebKit's worklet thread is given to finish the block that it was last asked for. */
const LAST_BLOCK_MS = 250;

/**
 * Closes a context that has run a worklet. WebKitGTK 2.50 crashes the page if the context is closed while a block is
 * still queued on the worklet's thread, so in WebKit it is suspended first. This never rejects.
 */
export async function closeContext(context: AudioContext): Promise<void> {
  if (isWebKit()) {
    // A context that was never allowed to start may never settle this promise.
    const suspended = context.suspend().catch(() => undefined);
    if (context.state === 'running') await suspended;
    await new Promise((resolve) => setTimeout(resolve, LAST_BLOCK_MS));
  }
  await context.close().catch(() => undefined); // It was closed already.
}
