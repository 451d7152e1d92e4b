/*
 * Puts Chromium's Web Audio and the page's frames on one clock that the test winds, so that no load on the machine can
 * change a result. Each animation frame renders 16 ms of an OfflineAudioContext, which passes for an AudioContext.
 * Import this file before Tone, whose wrapper keeps the constructors that it finds.
 */
const FRAME_SECONDS = 0.016;
const LONGEST_SECONDS = 20;
/** Tone's timer runs every 50 ms. */
const FRAMES_PER_TIMER = 3;

const Offline = OfflineAudioContext;
const callbacks = [];
let newest;
let pageMs = performance.now();
let frames = 0;
let stallSeconds = 0;

class SteppedContext extends Offline {
  baseLatency = 0.01;
  outputLatency = 0.02;
  /** Called in place of the timer that Tone runs in a worker. */
  onTimer = undefined;
  #state = 'suspended';
  #hasStarted = false;

  constructor({ sampleRate = 48000 } = {}) {
    super(2, LONGEST_SECONDS * sampleRate, sampleRate);
  }

  get state() {
    return this.#state;
  }

  getOutputTimestamp() {
    return {
      contextTime: Math.max(0, this.currentTime - this.baseLatency - this.outputLatency),
      performanceTime: pageMs,
    };
  }

  async resume() {
    newest = this;
    this.#setState('running');
  }

  async suspend() {
    this.#setState('suspended');
  }

  async close() {
    this.#setState('closed');
  }

  /** With `blocksPage`, the page runs no task meanwhile, so it gets no message from the audio thread. */
  async render(seconds, blocksPage) {
    const end = Math.round(((this.currentTime + seconds) * this.sampleRate) / 128) * 128;
    const reached = super.suspend((end + 0.5) / this.sampleRate);
    void (this.#hasStarted ? super.resume() : this.startRendering());
    this.#hasStarted = true;
    while (blocksPage && this.currentTime * this.sampleRate < end - 0.5);
    await reached;
  }

  #setState(state) {
    if (this.#state === state || this.#state === 'closed') return;
    this.#state = state;
    this.dispatchEvent(new Event('statechange'));
  }
}

async function drawFrame() {
  const seconds = FRAME_SECONDS + stallSeconds;
  stallSeconds = 0;
  if (newest?.state === 'running') await newest.render(seconds, seconds > FRAME_SECONDS);
  pageMs += seconds * 1000;
  // The audio thread's messages and the page's own short timers come before the frame.
  await scheduler.postTask(() => undefined, { priority: 'background' });
  if (++frames % FRAMES_PER_TIMER === 0 || seconds > FRAME_SECONDS) newest?.onTimer?.();
  for (const callback of callbacks.splice(0)) callback(pageMs);
}

/** Blocks the page for about this long before its next frame, while the sound goes on. */
export function stall(seconds) {
  stallSeconds += Math.ceil(seconds / FRAME_SECONDS) * FRAME_SECONDS;
}

globalThis.AudioContext = SteppedContext;
// Tone treats an instance of this class as offline.
globalThis.OfflineAudioContext = class extends Offline {};
globalThis.requestAnimationFrame = (callback) => callbacks.push(callback) === 1 && void drawFrame();
performance.now = () => pageMs;
