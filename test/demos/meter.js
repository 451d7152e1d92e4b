/** Hears what a demo page plays. */
import { page } from './visitor.js';

/** The loudest sample that the page plays in the next `seconds`. It needs `withMeter`. */
export function peakOver(seconds) {
  return page.evaluate(async (length) => {
    const { meter } = globalThis;
    const samples = new Float32Array(meter.fftSize);
    const wait = async (until, each) => {
      while (meter.context.currentTime < until) await new Promise((resolve) => setTimeout(resolve, 10)).then(each);
    };
    // What the meter holds now was played before the question was asked.
    await wait(meter.context.currentTime + meter.fftSize / meter.context.sampleRate);
    let peak = 0;
    await wait(meter.context.currentTime + length, () => {
      meter.getFloatTimeDomainData(samples);
      for (const sample of samples) peak = Math.max(peak, Math.abs(sample));
    });
    return peak;
  }, seconds);
}

/** Listens at the first thing to be connected to a destination, which is the mixer's output, and keeps every panner. */
export function withMeter() {
  const { connect } = AudioNode.prototype;
  globalThis.panners = new Set();
  AudioNode.prototype.connect = function (to, ...ports) {
    if (to instanceof AudioDestinationNode && !globalThis.meter)
      connect.call(this, (globalThis.meter = new AnalyserNode(this.context, { fftSize: 8192 })));
    if (to instanceof PannerNode) globalThis.panners.add(to);
    return connect.call(this, to, ...ports);
  };
}
