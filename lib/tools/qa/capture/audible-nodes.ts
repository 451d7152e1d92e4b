/**
 * Finds the nodes that the player hears. Web Audio can neither record a context's destination nor list what is
 * connected to it, so the nodes that twopop knows of are tested, and new connections are watched.
 */
import { toneDestinationOf } from '../../../adapters/tone/context-registry.js';
import { type Mixer, nativeNode, safeDisconnect } from '../../../audio/index.js';
import type { Timeline } from '../../../core/index.js';

/** Connects some sound to a native node, until the returned function is called. */
export type SoundRoute = (sink: AudioNode) => () => void;

type Method = (this: AudioNode, ...values: unknown[]) => unknown;

/** What each running recording does about a call of `connect` or `disconnect` on any node. */
const watchers = /* @__PURE__ */ new Set<Record<'connect' | 'disconnect', Method>>();
let unwrap: (() => void) | undefined;

/** A route for all that comes out of one node. */
export function routeFrom(node: AudioNode): SoundRoute {
  return (sink) => {
    nativeNode(node).connect(sink);
    return () => safeDisconnect(nativeNode(node), sink);
  };
}

/** A route for the mixer, and for the game's buses, Tone.js and other sounds that go to the speakers beside it. */
export function audibleRoute(mixer: Mixer, { audio }: Timeline): SoundRoute {
  const { context, output } = mixer;
  // Tone's own context is a wrapper, whose destination is a gain node that all of its sound passes through.
  if (nativeNode(context.destination) instanceof GainNode) return routeFrom(context.destination);
  const tone = toneDestinationOf(context);
  const isDirect = isConnected(output, context.destination);
  // Any other node may carry the mixer's sound, which would then be recorded twice.
  if (!isDirect && !(tone && isConnected(output, tone.input))) return routeFrom(output);

  const buses = [...audio.map(({ name }) => name), 'reverb'].map((name) => mixer.stem(name).bus);
  const known = [output, tone?.output, ...buses].filter((node) => node !== undefined);
  return (sink) =>
    mirrorDestination(
      sink,
      known.filter((node) => isConnected(node, context.destination)),
    );
}

/**
 * Connects the `direct` nodes to `sink`, and also each node that is later found to feed the destination. Returns a
 * function that undoes this.
 */
function mirrorDestination(sink: AudioNode, direct: readonly AudioNode[]): () => void {
  const { destination } = sink.context;
  /** The references are weak, since a game may make a node for each footstep. */
  const mirrored: WeakRef<AudioNode>[] = [];
  /** `isConnected` takes a node off the speakers for a moment, so no node is tested twice. */
  const tested = new WeakSet<AudioNode>([sink]);
  const mirror = (node: AudioNode, output = 0): void => {
    node.connect(sink, output);
    tested.add(node);
    mirrored.push(new WeakRef(node));
  };
  const watcher = {
    connect(this: AudioNode, to: unknown, output: unknown): void {
      if (to === destination) mirror(this, output as number | undefined);
      // The game's own master gain is discovered when a sound is connected to it.
      else if (to instanceof AudioNode && to.context === sink.context && !tested.has(to)) {
        tested.add(to);
        if (isConnected(to, destination)) mirror(to);
      }
    },
    disconnect(this: AudioNode, from: unknown): void {
      if (from === destination) safeDisconnect(this, sink);
    },
  };
  for (const node of direct) mirror(node);
  watchers.add(watcher);
  unwrap ??= wrapConnections();
  return () => {
    watchers.delete(watcher);
    if (watchers.size === 0) unwrap?.();
    for (const node of mirrored.splice(0).flatMap((reference) => reference.deref() ?? [])) safeDisconnect(node, sink);
  };
}

/**
 * Patches `connect` and `disconnect` of all audio nodes to notify the watchers, except for the watchers' own calls.
 * Returns a function that removes the patch.
 */
function wrapConnections(): () => void {
  const prototype = AudioNode.prototype as unknown as Record<'connect' | 'disconnect', Method>;
  const originals = { connect: prototype.connect, disconnect: prototype.disconnect };
  let isNotifying = false;
  for (const name of ['connect', 'disconnect'] as const) {
    prototype[name] = function (...values) {
      const result = originals[name].apply(this, values);
      if (isNotifying) return result;
      isNotifying = true;
      try {
        for (const watcher of watchers) watcher[name].apply(this, values);
      } finally {
        isNotifying = false;
      }
      return result;
    };
  }
  return () => {
    Object.assign(prototype, originals);
    unwrap = undefined;
  };
}

/**
 * Tests for a connection by removing it and making it again. `disconnect` throws if there is none, and Web Audio has no
 * other way to ask.
 */
function isConnected(from: AudioNode, to: AudioNode): boolean {
  try {
    from.disconnect(to, 0);
  } catch {
    return false;
  }
  from.connect(to);
  return true;
}
