/**
 * Makes a native worklet node usable in a wrapped context, such as Tone's, whose nodes reject native ones. The
 * wrapper's own worklet class cannot be reached from its context. The result has only the members that the mixer uses.
 */
export function wrapNode(context: AudioContext, node: AudioWorkletNode): AudioWorkletNode {
  const inlet = context.createGain();
  if (node.numberOfInputs > 0) nativeNode(inlet).connect(node);
  const outlets: { readonly gain: GainNode; readonly silence: ConstantSourceNode }[] = [];

  const connect = (destination: AudioNode, output = 0): AudioNode => {
    const gain = context.createGain();
    node.connect(nativeNode(gain), output);
    // The wrapper disconnects every node that is not fed by one of its own playing sources.
    const silence = context.createConstantSource();
    silence.offset.value = 0;
    silence.connect(gain);
    silence.start();
    outlets.push({ gain, silence });
    return gain.connect(destination);
  };
  const disconnect = (): void => {
    node.disconnect();
    for (const { gain, silence } of outlets.splice(0)) {
      silence.stop();
      silence.disconnect();
      gain.disconnect();
    }
  };

  return Object.defineProperties(inlet as AudioNode as AudioWorkletNode, {
    connect: { value: connect },
    disconnect: { value: disconnect },
    numberOfOutputs: { value: node.numberOfOutputs },
    port: { value: node.port },
    onprocessorerror: { set: (handler: AudioWorkletNode['onprocessorerror']) => (node.onprocessorerror = handler) },
  });
}

/** The browser's own node behind a node that may be a wrapper. */
export function nativeNode(node: AudioNode): AudioNode {
  return (node as AudioNode & { readonly _nativeAudioNode?: AudioNode })._nativeAudioNode ?? node;
}
