import type { BaseContext } from 'tone';

/** Tone's context on each AudioContext, so that a recording can find the sound of `toDestination()`. */
const toneContexts = /* @__PURE__ */ new WeakMap<object, BaseContext>();

export function noteToneContext(context: BaseContext): void {
  toneContexts.set(context.rawContext, context);
}

/** The first and the last Web Audio node of Tone's `Destination`. Undefined if Tone does not play on this context. */
export function toneDestinationOf(context: BaseAudioContext): Record<'input' | 'output', AudioNode> | undefined {
  const destination = toneContexts.get(context)?.destination;
  return destination && { input: destination.input.input.input, output: destination.output.output };
}

/** Returns a message about `subject` if Tone's context `own` is not the mixer's. */
export function explainWrongContext(own: BaseContext, mixers: unknown, subject: string): string | undefined {
  if (own.rawContext === mixers) return undefined;
  return `${subject} is not on the mixer's context. Use createMixer({ context: shareContext({ Tone }) }), or call shareContext({ Tone, context: mixer.context }) before making it.`;
}
