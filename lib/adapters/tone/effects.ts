import type { ToneAudioNode } from 'tone';
import type { StemControls } from '../../audio/public.js';
import { contextFault } from './same-context.js';

/**
 * Plays a stem through Tone effects, in the order given and after those that it has already. Returns a function that
 * takes them out again; the effects stay yours to dispose.
 *
 * @example
 * ```ts
 * const remove = insertEffects(mixer.stem('voice'), new Tone.Filter(900), new Tone.Reverb(2));
 * ```
 */
export function insertEffects(stem: StemControls, ...effects: ToneAudioNode[]): () => void {
  if (typeof (stem as Partial<StemControls> | undefined)?.insert !== 'function')
    throw new TypeError("insertEffects needs a stem first, such as mixer.stem('voice').");
  const ends = effects.map((effect) => {
    const [first, last] = [endOf(effect, 'input'), endOf(effect, 'output')];
    const fault = contextFault(effect, stem.output.context, `The effect ${effect.name}`);
    if (fault) throw new TypeError(fault);
    return { first, last };
  });
  const removals = ends.map(({ first, last }) => stem.insert(first, last));
  return () => removals.forEach((remove) => remove());
}

/** A Tone node is made of others, down to those of Web Audio. */
function endOf(effect: unknown, end: 'input' | 'output'): AudioNode {
  let node = effect as Partial<Record<'input' | 'output' | 'toDestination' | 'connect', unknown>> | undefined;
  const isTone = Boolean(node?.toDestination);
  while (node?.toDestination) node = node[end] as typeof node;
  if (isTone && typeof node?.connect === 'function') return node as AudioNode;
  throw new TypeError(
    'An effect must be a Tone node with an input and an output, such as new Tone.Reverb(). For a plain AudioNode, use stem.insert().',
  );
}
