import type { AnimationClip, Object3D } from 'three';
import { ALWAYS, EPSILON } from '../../../core/index.js';
import type { AnimationTrack, Binding, BindingTools, SceneLookup, StoryRange } from '../../../index.js';
import type { ClipProperty, IndexedScene } from '../indexed-scene.js';
import type { OriginBinding } from '../origin/origin-binding.js';
import type { SceneRefresh } from '../scene-refresh.js';
import { AnimationChannel, movedIndices } from './animation-channel.js';
import { type ClipCurves, ClipPlayer, isEndOf, type TrackGroup } from './clip-player.js';
import { PlayingClip } from './playing-clip.js';
import { accessorOf, propertyOf } from './property-accessor.js';

/** Binds all animation tracks together, because several may animate the same property. */
export class AnimationBindings {
  /** Pose these before the other tracks. */
  readonly bindings: Binding[];
  /** `scene.rest` always returns the same array for a property, so that array can be the property's key. */
  readonly #channelsByRest = new Map<number[], AnimationChannel>();
  readonly #channelsByHolder = new Map<object, [property: string, AnimationChannel][]>();
  readonly #curves = new Map<readonly ClipProperty[], ClipCurves>();
  /** For each range that ends, the channels whose properties are keyed in it. */
  readonly #keyed = new Map<number, { readonly during: StoryRange; readonly channels: Set<AnimationChannel> }>();

  constructor(
    tracks: readonly AnimationTrack[],
    private readonly scene: IndexedScene,
    private readonly refresh: SceneRefresh,
    private readonly origin: OriginBinding | undefined,
    tools: BindingTools,
  ) {
    const groups: TrackGroup[] = [];
    /** The latest copy of each clip of the track, and what all its clips so far animate. */
    let parts = { copies: new Map<number, PlayingClip>(), curves: new Set<ClipCurves>() };
    tracks.forEach((track, index) => {
      const { during, part: order = index } = track;
      const last = groups.at(-1);
      const joins = last && last.during?.from === during?.from && last.during?.to === during?.to;
      if (!joins) groups.push({ during, clips: [], ending: [], curves: new Set() });
      const group = groups.at(-1)!;
      if (tracks[index - 1]?.part !== order) parts = { copies: new Map(), curves: new Set() };
      for (const { clip, curves } of this.#clipsOf(track, order)) {
        const { part } = clip.placement;
        clip.replaces = part === undefined ? undefined : parts.copies.get(part);
        if (part !== undefined) parts.copies.set(part, clip);
        parts.curves.add(curves);
        group.clips.push({ clip, curves });
      }
      for (const curves of parts.curves) group.curves.add(curves);
      const next = tracks[index + 1];
      const goesOn = next?.part === order && next.during!.from <= during!.to + EPSILON;
      if (during && !goesOn) group.ending.push(order);
    });
    const player = new ClipPlayer([...this.#channelsByRest.values()], tools);
    this.bindings = [...groups.map((group) => player.bindGroup(group)), player];
  }

  /** Records that a track of another kind writes `holder[property]` in a range of time. */
  addKeyed(holder: object, property: string, during: StoryRange): void {
    if (during.to === Infinity) return;
    const wanted = property === 'rotation' ? 'quaternion' : property;
    for (const [name, channel] of this.#channelsByHolder.get(holder) ?? []) {
      if (name !== wanted) continue;
      if (!this.#keyed.has(during.to)) this.#keyed.set(during.to, { during, channels: new Set() });
      this.#keyed.get(during.to)!.channels.add(channel);
    }
  }

  /** Returns the bindings that make clips respect the last pose of a shot's keys. Pose them after the other tracks. */
  bindEndsOfKeys(): Binding[] {
    return Array.from(this.#keyed.values(), ({ during, channels }) => ({
      label: 'animation',
      during,
      pose(storyTime) {
        if (isEndOf(during, storyTime)) for (const channel of channels) channel.keepKeyedValue(during.to);
      },
    }));
  }

  #clipsOf({ target, placements, casts, during = ALWAYS }: AnimationTrack, order: number): TrackGroup['clips'] {
    const { scene } = this;
    const { root, names } = scene;
    const actor = target === undefined ? root : names.findObject(target, `The animation track of "${target}"`);
    if (!actor) return [];
    const clips = scene.clips.withCast(names.castOfShot(casts));
    const bound = new Map<AnimationClip, ClipCurves>();
    let previous: PlayingClip | undefined;
    return placements.flatMap((placement) => {
      const source = clips.find(placement.clip, actor);
      if (!source) return [];
      if (!bound.has(source))
        bound.set(source, this.#bind(scene.propertiesOf(source, clips.nodes.of(source, actor)), during));
      const clip = new PlayingClip(placement, source.duration, order);
      clip.previous = previous;
      if (previous && !clip.additive) previous.next = clip;
      if (!clip.additive) previous = clip;
      return { clip, curves: bound.get(source)! };
    });
  }

  /** Records what a clip writes in a range of time, and returns its curves. */
  #bind(properties: readonly ClipProperty[], during: StoryRange): ClipCurves {
    const known = this.#curves.get(properties);
    const curves: ClipCurves[number][] = [];
    for (const { track, accessor, curve } of properties) {
      const [owner, property] = [accessor.targetObject!, propertyOf(accessor)];
      // A matrix that the game wrote by hand is copied into the properties here, before their values are read.
      this.refresh.add(owner, property, during);
      const holder = this.origin?.redirect([owner, [property]], during)[0] ?? owner;
      if (known) continue;
      const written = holder === owner ? accessor : accessorOf(holder as Object3D, track.name)!;
      const rest = this.scene.rest.of(written);
      if (!this.#channelsByRest.has(rest)) {
        const channel = new AnimationChannel(written, rest, track.ValueTypeName);
        this.#channelsByRest.set(rest, channel);
        this.#channelsByHolder.set(owner, [...(this.#channelsByHolder.get(owner) ?? []), [property, channel]]);
      }
      curves.push([this.#channelsByRest.get(rest)!, curve]);
    }
    this.#curves.set(properties, known ?? curves);
    return known ?? curves;
  }
}

/** Tells an editor which properties a clip would move, by the same rules as a play. */
export function findAnimated(
  scene: IndexedScene,
  clip: string,
  actor: Object3D | undefined,
): ReturnType<SceneLookup['findAnimated']> {
  const found = actor && scene.clips.find(clip, actor);
  if (!found) return [];
  return scene.propertiesOf(found, scene.clips.nodes.of(found, actor)).map(({ track, accessor }) => {
    const steps = [propertyOf(accessor), accessor.propertyIndex ?? []].flat().map(String);
    return { path: [accessor.targetObject!, steps] as const, indices: movedIndices(track, scene.rest.of(accessor)) };
  });
}
