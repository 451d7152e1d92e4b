/** One end of a message channel with no event loop. It hands messages over as they are, with no copy. */
class VirtualPort {
  onmessage: ((event: { readonly data: unknown }) => void) | null = null;
  other: VirtualPort | undefined;

  constructor(private readonly send: (deliver: () => void) => void) {}

  postMessage(data: unknown): void {
    const { other } = this;
    if (other) this.send(() => other.onmessage?.({ data }));
  }

  close(): void {
    this.other = undefined;
    this.onmessage = null;
  }
}

/** Messages from the first port arrive at once. Messages from the second wait in `queue` until its owner runs them. */
export function createChannel(queue: (() => void)[]): [MessagePort, MessagePort] {
  const first = new VirtualPort((deliver) => deliver());
  const second = new VirtualPort((deliver) => queue.push(deliver));
  first.other = second;
  second.other = first;
  return [first, second] as unknown as [MessagePort, MessagePort];
}
