import type * as ToneModule from 'tone';
import { registerToneContext } from './context-registry.js';

/** The libraries that {@link shareContext} puts on one context. */
export interface ShareContextOptions {
  /** The module, from `import * as Tone from 'tone'`. */
  readonly Tone: Pick<typeof ToneModule, 'getContext' | 'setContext' | 'Param'>;
  /** The module `three`, if the game has an `AudioListener`. */
  readonly THREE?: Record<'AudioContext', Record<'setContext', (context: AudioContext) => void>> | undefined;
  /** A context that is in use already, such as `mixer.context` or `listener.context`. By default, Tone's. */
  readonly context?: AudioContext | undefined;
}

const LISTENER_PARAMS = ['position', 'forward', 'up'] as const;

/** The prototypes of `Param` that `patchHold` has patched. */
const patched = /* @__PURE__ */ new WeakSet();

/**
 * Puts Tone and three.js on one context, and returns it for `createMixer`. Whichever of them does not own the context
 * must make its nodes after this call, because a node stays on the context that it was made on.
 *
 * @example
 * ```ts
 * const mixer = createMixer({ context: shareContext({ Tone, THREE }) }); // Tone was first
 * shareContext({ Tone, THREE, context: mixer.context }); // the mixer was first
 * ```
 */
export function shareContext(options: ShareContextOptions): AudioContext {
  const { Tone, THREE, context: given } = checkOptions(options);
  if (given && given !== (Tone.getContext().rawContext as unknown)) moveTone(Tone, given);
  const context = Tone.getContext().rawContext as Partial<AudioContext>;
  if (typeof context.createGain !== 'function')
    throw new Error('There is no context to share: this environment has no Web Audio. Call shareContext in a browser.');
  registerToneContext(Tone.getContext());
  THREE?.AudioContext.setContext(context as AudioContext);
  return context as AudioContext;
}

function checkOptions(options: Partial<ShareContextOptions> | undefined): ShareContextOptions {
  const { Tone, THREE, context } = options ?? {};
  if (typeof Tone?.setContext !== 'function')
    throw new TypeError("shareContext needs { Tone }, the module that `import * as Tone from 'tone'` gives.");
  if (THREE && typeof (THREE as Partial<typeof THREE>).AudioContext?.setContext !== 'function')
    throw new TypeError('The "THREE" of shareContext must be the module `three`, or be left out.');
  if (context && (typeof context.createGain !== 'function' || 'rawContext' in context))
    throw new TypeError('The "context" of shareContext must be an AudioContext. Leave it out to share Tone\'s own.');
  return { Tone, THREE, context };
}

/**
 * Moves Tone to another library's context. Firefox lacks the listener's AudioParams and `cancelAndHoldAtTime`, and Tone
 * adds them only to a context that it has made itself. So this function supplies stand-ins.
 */
function moveTone(Tone: ShareContextOptions['Tone'], context: AudioContext): void {
  const { listener } = context;
  const missing = LISTENER_PARAMS.flatMap((name) => ['X', 'Y', 'Z'].map((axis) => name + axis)).filter(
    (name) => !(name in listener),
  );
  for (const name of missing) Reflect.set(listener, name, context.createGain().gain);
  try {
    Tone.setContext(context);
    // Tone makes its listener when it is first asked for its transport.
    Reflect.get(Tone.getContext(), 'transport');
  } finally {
    // If the stand-ins stayed, three.js would write to them, and its listener would stop moving.
    for (const name of missing) Reflect.deleteProperty(listener, name);
  }
  if (!('cancelAndHoldAtTime' in AudioParam.prototype)) patchHold(Tone.Param.prototype);
}

/**
 * Makes Tone's `cancelAndHoldAtTime` work in a browser that lacks the native method. An empty stand-in is enough: Tone
 * calls the native method only after the last event, and then sets the value itself.
 */
function patchHold(prototype: { cancelAndHoldAtTime: (this: object, time: number) => unknown }): void {
  if (patched.has(prototype)) return;
  patched.add(prototype);
  const hold = prototype.cancelAndHoldAtTime;
  prototype.cancelAndHoldAtTime = function (time) {
    const { _param: native } = this as { readonly _param: { cancelAndHoldAtTime?: () => unknown } };
    native.cancelAndHoldAtTime ??= () => native;
    return hold.call(this, time);
  };
}
