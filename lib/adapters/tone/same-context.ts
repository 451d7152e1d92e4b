import type { BaseContext } from 'tone';

/** Why a thing of Tone's cannot be used with a mixer's context, if it cannot. */
export function contextFault(
  thing: { readonly context: BaseContext },
  context: unknown,
  subject: string,
): string | undefined {
  if (thing.context.rawContext === context) return undefined;
  return `${subject} is not on the mixer's context. Use createMixer({ context: shareContext({ Tone }) }), or call shareContext({ Tone, context: mixer.context }) before making it.`;
}
