import {
  type BindContext,
  type Binding,
  type MouthTrack,
  spokenBy,
  type Timeline,
  type TrackBinder,
} from '../../core/index.js';
import {
  clipUtterance,
  keyedUtterance,
  lineUtterances,
  Mouth,
  type MouthPart,
  type Utterance,
} from './mouth-movement.js';

const JAW: MouthPart = { ofViseme: (_, opening) => opening, followsLevel: true };

export const mouthBinder: TrackBinder<MouthTrack> = {
  type: 'mouth',
  bind(track, context) {
    const { target, closed, open } = track;
    const mouth = mouthOf(track, context.timeline);
    const shapes = new Map(Object.entries(track.shapes ?? {}));
    const bindings = [...new Set(shapes.values())].flatMap((shape) => {
      const followsLevel = shape === track.fallbackShape;
      const ofViseme = (viseme: string, opening: number): number =>
        shapes.has(viseme) ? Number(shapes.get(viseme) === shape) : followsLevel ? opening : 0;
      return bindPart(context, mouth, { ofViseme, followsLevel }, shape);
    });
    return target === undefined ? bindings : [...bindings, ...bindPart(context, mouth, JAW, target, closed, open)];
  },
};

/** The mouth of each speaker and stem of a timeline. Many shots have a track for the same one. */
const knownMouths = new WeakMap<Timeline, Map<string, Mouth>>();

function mouthOf(track: MouthTrack, timeline: Timeline): Mouth {
  if (track.visemes) return new Mouth([keyedUtterance(track.visemes)]);
  const mouths = knownMouths.get(timeline) ?? new Map<string, Mouth>();
  knownMouths.set(timeline, mouths);
  const key = JSON.stringify([track.speaker, track.stem]);
  if (!mouths.has(key)) mouths.set(key, new Mouth(utterancesOf(track, timeline)));
  return mouths.get(key)!;
}

function utterancesOf({ speaker, stem }: MouthTrack, { spokenLines, audio, levels }: Timeline): Utterance[] {
  if (stem === undefined) return spokenBy(speaker, spokenLines).flatMap((spoken) => lineUtterances(spoken, levels));
  const clips = audio.flatMap((track) => (track.name === stem ? track.clips : []));
  return clips.map((clip) => clipUtterance(clip, clip.at + (clip.duration ?? Infinity), levels));
}

/** Makes a property follow one part of a mouth. The voice ends when the play does, so `release` closes the mouth. */
function bindPart(
  context: BindContext,
  mouth: Mouth,
  part: MouthPart,
  target: string,
  closed = 0,
  open = 1,
): Binding[] {
  const state = { opening: 0, isReleased: false };
  const bindings = context.bindNumber(target, (storyTime) => {
    if (state.isReleased) return closed;
    state.opening = mouth.valueAt(storyTime, part);
    return closed + (open - closed) * state.opening;
  });
  return bindings.map((binding) => ({
    label: binding.label,
    pose: (storyTime) => binding.pose(storyTime),
    release(revert) {
      state.isReleased = true;
      // A mouth that is already closed is not written, so that a later track on the same property keeps its last pose.
      if (state.opening !== 0) binding.pose(0);
      binding.release?.(revert);
    },
  }));
}
