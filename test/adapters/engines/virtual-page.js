import { vi } from 'vitest';

/** Stands in for the window's listeners. Gives a function that fires one input event. */
export function stubGestures() {
  const page = new EventTarget();
  vi.stubGlobal('addEventListener', page.addEventListener.bind(page));
  return (type = 'pointerup') => page.dispatchEvent(new Event(type));
}

/** A media element on a clock that the test winds. Like Chromium's, it throws for a rate outside 1/16 to 16. */
export class VirtualElement {
  nowMs = 5000;
  paused = true;
  loop = false;
  preservesPitch = true;
  error = null;
  currentSrc = 'intro.ogg';
  networkState = 1;
  /** What the test sets: the file, the network and the autoplay policy. */
  length = 20;
  isLoaded = true;
  isStarved = false;
  isAllowed = true;
  seekableTo = Infinity;
  /** How long each of the next seeks takes. */
  seekMs = [];
  rates = [];
  #time = 0;
  #rate = 1;
  #seekEndsMs = 0;

  constructor(fields) {
    Object.assign(this, fields);
    this.rates = [];
  }

  get duration() {
    return this.isLoaded ? this.length : NaN;
  }
  get seeking() {
    return this.nowMs < this.#seekEndsMs;
  }
  get ended() {
    return this.#time >= this.duration;
  }
  get readyState() {
    if (!this.isLoaded) return 0;
    return this.seeking ? 1 : this.isStarved ? 2 : 4;
  }
  get seekable() {
    return { length: 1, start: () => 0, end: () => Math.min(this.seekableTo, this.length) };
  }
  get currentTime() {
    return Math.min(this.#time, this.length);
  }
  set currentTime(seconds) {
    this.#time = Math.min(seconds, this.seekableTo);
    this.#seekEndsMs = this.nowMs + (this.seekMs.shift() ?? 0);
  }
  get playbackRate() {
    return this.#rate;
  }
  set playbackRate(rate) {
    if (rate < 1 / 16 || rate > 16) throw new DOMException('Unsupported rate', 'NotSupportedError');
    this.rates.push((this.#rate = rate));
  }

  async play() {
    if (!this.isAllowed) throw new DOMException('No gesture yet', 'NotAllowedError');
    if (this.ended) this.#time = 0;
    this.paused = false;
  }
  pause() {
    this.paused = true;
  }

  advance(ms) {
    if (!this.paused && !this.error && this.readyState > 2) this.#time += (ms / 1000) * this.#rate;
    this.nowMs += ms;
    if (this.ended) this.paused = true;
  }
}

/** As much of an AudioContext as `THREE.Audio` uses. `heard` is the place in the buffer that is at the ear. */
export class VirtualContext {
  nowMs = 5000;
  sampleRate = 48000;
  baseLatency = 0;
  outputLatency = 0.1;
  state = 'running';
  isAllowed = true;
  isMoving = true;
  destination = {};
  /** For each block, the places in the buffer of all the sources that sounded. */
  blocks = [];
  #sources = new Set();
  #seconds = 0;

  constructor(fields) {
    Object.assign(this, fields);
    vi.spyOn(performance, 'now').mockImplementation(() => this.nowMs);
  }

  get currentTime() {
    return (this.blocks.length * 128) / this.sampleRate;
  }
  get heard() {
    const block = ((this.#seconds - this.outputLatency) * this.sampleRate) / 128;
    const [from, to] = [this.blocks[Math.floor(block)]?.[0], this.blocks[Math.floor(block) + 1]?.[0]];
    return from + (to - from) * (block % 1);
  }

  getOutputTimestamp() {
    return { contextTime: this.#seconds - this.outputLatency, performanceTime: this.nowMs };
  }
  async resume() {
    if (this.isAllowed && this.state !== 'closed') this.state = 'running';
  }
  createGain() {
    return { connect() {} };
  }
  createBufferSource() {
    const rates = [];
    const source = {
      rates,
      connect() {},
      detune: { setTargetAtTime() {} },
      playbackRate: {
        setTargetAtTime: () => rates.push({ rate: NaN, time: 0 }),
        cancelScheduledValues: () => rates.splice(0),
        setValueAtTime: (rate, time) => rates.push({ rate, time }),
      },
      start: (time, offset) => this.#sources.add(Object.assign(source, { time, offset })),
      stop: () => this.#sources.delete(source),
    };
    return source;
  }

  /** Renders 10 ms at a time, as a device does. */
  advance(ms) {
    this.nowMs += ms;
    if (this.state !== 'running' || !this.isMoving) return;
    this.#seconds += ms / 1000;
    while (this.currentTime < Math.ceil(this.#seconds * 100) / 100) this.#render();
  }

  #render() {
    const from = this.currentTime;
    const to = from + 128 / this.sampleRate;
    const places = [];
    for (const source of this.#sources) {
      if (source.time >= to) continue;
      if (source.time <= from) places.push(source.offset);
      source.offset += (to - Math.max(from, source.time)) * source.rates.findLast(({ time }) => time <= from).rate;
      if (source.offset >= source.buffer.duration && this.#sources.delete(source)) source.onended?.();
    }
    this.blocks.push(places);
  }
}
