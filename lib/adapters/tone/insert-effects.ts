import type { ToneAudioNode } from 'tone';
import type { StemControls } from '../../audio/public.js';
import { explainWrongContext } from './argument-checks.js';

/**
 * Plays a stem through Tone effects, in the order given and after any that the stem already has. Returns a function that
 * removes the effects. Disposing of them is up to you.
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
    const message = explainWrongContext(effect.context, stem.output.context, `The effect ${effect.name}`);
    if (message) throw new TypeError(message);
    return { first, last };
  });
  const removals = ends.map(({ first, last }) => stem.insert(first, last));
  return () => removals.forEach((remove) => remove());
}

/** Finds the Web Audio node at one end of a Tone node, which is made of other Tone nodes. */
function endOf(effect: unknown, end: 'input' | 'output'): AudioNode {
  let node = effect as Partial<Record<'input' | 'output' | 'toDestination' | 'connect', unknown>> | undefined;
  const isTone = Boolean(node?.toDestination);
  while (node?.toDestination) node = node[end] as typeof node;
  if (isTone && typeof node?.connect === 'function') return node as AudioNode;
  throw new TypeError(
    'An effect must be a Tone node with an input and an output, such as new Tone.Reverb(). For a plain AudioNode, use stem.insert().',
  );
}
