/** The most of a frame that work on a file takes at a time. */
const SLICE_MS = 2;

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
      await new Promise((resolve) => {
        port1.onmessage = resolve;
        port2.postMessage(0);
      });
      sliceEnd = Date.now() + SLICE_MS;
    }
  } finally {
    port1.close();
  }
}
