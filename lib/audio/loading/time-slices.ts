/** How long work on a file may block the main thread at a time. */
const SLICE_MS = 2;
/**
 * A slice may last this fraction of the time that it waited for its turn. A page with slow frames runs only one slice
 * in each frame, so its slices must be longer.
 */
const BUSY_SHARE = 0.25;
const LONGEST_SLICE_MS = 30;

let queue: Promise<unknown> = Promise.resolve();

/** Runs work in slices short enough not to hold up a frame. Jobs run one after another, or their slices would add up. */
export function inSlices<Result>(work: Generator<void, Result>): Promise<Result> {
  const result = queue.then(() => run(work));
  queue = Promise.allSettled([result]).then(() => undefined);
  return result;
}

async function run<Result>(work: Generator<void, Result>): Promise<Result> {
  // A message, unlike a timer, is not slowed to one a second in a hidden tab.
  const { port1, port2 } = new MessageChannel();
  try {
    for (let sliceEnd = Date.now() + SLICE_MS; ;) {
      const step = work.next();
      if (step.done) return step.value;
      if (Date.now() < sliceEnd) continue;
      const pausedMs = Date.now();
      await new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(0);
      });
      sliceEnd = Date.now() + Math.max(SLICE_MS, Math.min(LONGEST_SLICE_MS, BUSY_SHARE * (Date.now() - pausedMs)));
    }
  } finally {
    port1.close();
  }
}
