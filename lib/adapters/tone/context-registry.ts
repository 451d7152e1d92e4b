import type { BaseContext } from 'tone';

/** The Tone context that wraps each AudioContext. QA needs it to record the sound that a game sends `toDestination()`. */
const toneContexts = /* @__PURE__ */ new WeakMap<object, BaseContext>();

export function registerToneContext(context: BaseContext): void {
  toneContexts.set(context.rawContext, context);
}

/** The first and the last Web Audio node of Tone's `Destination`. Undefined if Tone does not play on this context. */
export function toneDestinationOf(context: BaseAudioContext): Record<'input' | 'output', AudioNode> | undefined {
  const destination = toneContexts.get(context)?.destination;
  return destination && { input: destination.input.input.input, output: destination.output.output };
}
