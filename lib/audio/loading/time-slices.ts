/** The most of a frame that work on a file takes at a time. */
const SLICE_MS = 2;
/** A page whose frames are slow leaves room for one slice a frame, so there a slice is this share of the wait for it. */
const BUSY_SHARE = 0.25;
const LONGEST_SLICE_MS = 30;

let queue: Promise<unknown> = Promise.resolve();

/** Runs work in slices short enough not to hold up a frame. Jobs take turns, or their slices would add up. */
export function inSlices<Result>(work: Generator<void, Result>): Promise<Result> {
  const result = queue.then(() => run(work));
  queue = result.then(
    () => undefined,
    () => undefined,
  );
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
