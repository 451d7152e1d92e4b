/** For `addInitScript`: notes in `heard` the context time and the peak of every block that a mixer sends to the speakers. */
export function listen() {
  const code = `registerProcessor('ear', class extends AudioWorkletProcessor {
    frame = -128;
    process([[samples = []]]) {
      this.frame = Math.max(currentFrame, this.frame + 128);
      this.port.postMessage([this.frame / sampleRate, samples.reduce((most, each) => Math.max(most, Math.abs(each)), 0)]);
      return true;
    }
  });`;
  const { connect } = AudioNode.prototype;
  globalThis.heard = [];
  AudioNode.prototype.connect = function (target, ...rest) {
    if (target instanceof AudioDestinationNode && this instanceof GainNode) {
      this.context.audioWorklet
        .addModule(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })))
        .then(() => {
          const ear = new AudioWorkletNode(this.context, 'ear');
          ear.port.onmessage = ({ data }) => globalThis.heard.push(data);
          connect.call(connect.call(this, ear), target);
        });
    }
    return connect.call(this, target, ...rest);
  };
}

/** The blocks since the last call. */
export const takeHeard = (page) => page.evaluate(() => globalThis.heard.splice(0));

/** The loudest of the last tenth of a second. */
export const levelNow = (page) =>
  page.evaluate(() => Math.max(0, ...globalThis.heard.slice(-36).map(([, peak]) => peak)));
