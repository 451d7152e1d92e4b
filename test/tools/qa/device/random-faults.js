// The devices and the faults that the random plays share.
export const RATE = 8000;
const FRAME_PATTERNS = [[1000 / 60], [1000 / 24], [1000 / 144], [16, 17, 50], [33, 8, 8, 120], [16, 0, 16, 17, 400]];

/** Each takes the play, and a number from 0 to 1. */
export const FAULTS = {
  unload: ({ mixer, director }) => mixer.unload(director.timeline),
  suspend: ({ device }) => (device.state = device.state === 'running' ? 'suspended' : 'running'),
  interrupt: ({ device }) => (device.state = device.state === 'interrupted' ? 'suspended' : 'interrupted'),
  freeze: ({ device }) => (device.frozen = !device.frozen),
  starve: ({ device }) => (device.starved = !device.starved),
  latency: ({ device }, amount) => (device.latency = amount * amount * 0.8),
  gesture: ({ device }) => device.gesture(),
  arrive: ({ arrive }) => arrive(),
  stall: ({ witness, device }, amount) => witness.draw(device.advance(amount * amount * 4000)),
  crash: ({ device }) => device.crash(),
  close: ({ device }, amount) => amount < 0.1 && (device.state = 'closed'),
  dispose: (play, amount) => amount < 0.1 && ((play.isDisposed = true), play.mixer.dispose()),
};

/** Numbers from 0 to 1 that a seed decides. */
export function randomOf(seed) {
  let state = BigInt(seed);
  const next = () => Number((state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n)) >> 11n);
  next();
  return () => next() / 2 ** 53;
}

export const pickWith = (random) => (list) => list[Math.floor(random() * list.length)];

/** The options of a virtual device. */
export function randomSettings(random) {
  const pick = pickWith(random);
  return {
    sampleRate: RATE,
    latency: pick([0.005, 0.04, 0.25, 0.6]),
    granularity: pick([0.016, 0.016, 0.048, 0.186]),
    driftPpm: pick([0, 100, -300]),
    dropouts: Array.from({ length: pick([0, 0, 1, 3]) }, () => ({ at: random() * 8, duration: random() ** 2 })),
    framePattern: pick(FRAME_PATTERNS),
    stamps: pick(['chromium', 'chromium', 'firefox', 'none']),
    jitterMs: pick([0, 1]),
    blocked: random() < 0.15,
    record: true,
  };
}

/** Ends every fault that can end, and lets the sound come back. */
export async function heal({ device, mixer, arrive, settings }, run) {
  arrive();
  Object.assign(device, { frozen: false, starved: false, state: 'running' }).gesture();
  mixer.audioOffset = 0;
  const lastDropout = Math.max(
    0,
    ...settings.dropouts.map(({ at, duration }) => 5 + at + duration - device.nowMs / 1000),
  );
  await run(0.1);
  await run(lastDropout + 3);
}
