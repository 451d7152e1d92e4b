import * as v from 'valibot';
import { type AudioTrack, isInRealTime } from './audio.js';
import type { BuiltInTrack, Compilation } from '../compilation.js';
import type { Speech } from './dialogue.js';
import { type DocumentPath, suggest } from '../../core/index.js';
import { anyNumber, fields, name, text } from '../fields.js';
import {
  bindMouthPart,
  followKeys,
  hearClip,
  hearSpeech,
  Mouth,
  type Part,
  type Utterance,
} from '../../runtime/posing/mouth.js';
import { checkTarget } from './property.js';
import type { Timeline } from '../../runtime/timeline/timeline.js';
import { openingsOf } from '../viseme-sets.js';
import { BLEND, compileVisemes, UNKNOWN_OPENING, visemeKeys, type Visemes } from '../visemes.js';

const target = text('Write an object and its property, such as "Face.morphTargetInfluences.open" or "Jaw.rotation.x".');

const mouthSchema = fields({
  type: v.literal('mouth'),
  name,
  speaker: v.optional(text('Write the speaker of some lines, in quotes.')),
  stem: v.optional(text('Write the name of an audio track, in quotes.')),
  keys: v.optional(visemeKeys),
  target: v.optional(target),
  closed: v.optional(anyNumber),
  open: v.optional(anyNumber),
  shapes: v.optional(
    v.record(v.string(), target, 'Write a target for each viseme: { "A": "Face.morphTargetInfluences.A" }.'),
  ),
});

type MouthDocument = v.InferOutput<typeof mouthSchema>;

export interface MouthTrack extends Omit<MouthDocument, 'keys'> {
  readonly path: DocumentPath;
  readonly visemes: Visemes | undefined;
}

const JAW: Part = { ofViseme: (_, opening) => opening, followsLevel: true };
/** A warning names at most this many shapes. */
const MOST_NAMED = 30;

export const mouthTrack: BuiltInTrack<MouthDocument, MouthTrack> = {
  type: 'mouth',
  schema: mouthSchema,

  compile({ keys, ...track }, compilation) {
    if ([track.speaker, track.stem, keys].filter((source) => source !== undefined).length !== 1)
      compilation.refuse(['speaker'], track.speaker, 'Say what moves the mouth: one of "speaker", "stem" and "keys".');
    if ((track.target ?? track.shapes) === undefined)
      compilation.refuse(['target'], undefined, 'Say what the mouth moves: a "target", "shapes", or both.');
    if (track.target !== undefined) checkTarget(track.target, ['target'], compilation);
    for (const [viseme, shape] of Object.entries(track.shapes ?? {}))
      checkTarget(shape, ['shapes', viseme], compilation);
    const visemes = keys && compileVisemes(compilation.times(keys, ['keys'], track.name ?? track.target), keys);
    if (visemes?.times.length) compilation.reach(visemes.times.at(-1)! + BLEND / 2);
    if (visemes) warnOfUnknown(track, [visemes], ['keys'], compilation);
    return { ...track, path: compilation.place, visemes };
  },

  bind(track, context) {
    const { target, closed, open } = track;
    const mouth = new Mouth(utterancesOf(track, context.timeline));
    const shapes = new Map(Object.entries(track.shapes ?? {}));
    // With no jaw to show it, whatever has no shape of its own opens the widest that there is.
    const widest = target === undefined ? widestOf(shapes) : undefined;
    const bindings = [...new Set(shapes.values())].flatMap((shape) => {
      const followsLevel = shape === widest;
      const ofViseme = (viseme: string, opening: number): number =>
        shapes.has(viseme) ? Number(shapes.get(viseme) === shape) : followsLevel ? opening : 0;
      return bindMouthPart(context, mouth, { ofViseme, followsLevel }, { target: shape });
    });
    if (target === undefined) return bindings;
    return [...bindings, ...bindMouthPart(context, mouth, JAW, { target, closed, open })];
  },
};

/** The target of the shape that opens the mouth most. */
function widestOf(shapes: ReadonlyMap<string, string>): string | undefined {
  const openings = openingsOf(shapes.keys());
  const openingOf = (viseme: string): number => openings.get(viseme) ?? UNKNOWN_OPENING;
  return [...shapes].sort(([a], [b]) => openingOf(b) - openingOf(a))[0]?.[1];
}

/** Warns of the visemes whose width has to be guessed and that have no target of their own in `shapes`. */
function warnOfUnknown(
  { name, target, shapes = {} }: Pick<MouthDocument, 'name' | 'target' | 'shapes'>,
  lists: readonly Visemes[],
  path: DocumentPath,
  compilation: Compilation,
): void {
  const unknown = [...new Set(lists.flatMap((list) => list.unknown))].filter(
    (viseme) => !Object.hasOwn(shapes, viseme),
  );
  if (unknown.length === 0) return;
  const named = unknown.slice(0, MOST_NAMED).map((viseme) => JSON.stringify(viseme));
  const rest = unknown.length > MOST_NAMED ? ` and ${unknown.length - MOST_NAMED} more` : '';
  const label = name ?? target ?? Object.values(shapes)[0] ?? '';
  const message = `The mouth "${label}" opens halfway for visemes that it does not know: ${named.join(', ')}${rest}. Use the names of Rhubarb Lip Sync, Oculus, Azure or Amazon Polly, or give each a target in "shapes".`;
  compilation.warn('unknown-viseme', message, path);
}

function utterancesOf({ speaker, stem, visemes }: MouthTrack, { speeches, audio, levels }: Timeline): Utterance[] {
  if (visemes) return [followKeys(visemes)];
  if (stem === undefined) return spokenBy(speaker, speeches).flatMap((speech) => hearSpeech(speech, levels));
  const clips = audio.flatMap((track) => (track.name === stem ? track.clips : []));
  return clips.map((clip) => hearClip(clip, clip.at + (clip.duration ?? Infinity), levels));
}

function spokenBy(speaker: string | undefined, speeches: readonly Speech[]): Speech[] {
  return speeches.filter(({ line }) => line.speaker?.normalize() === speaker?.normalize());
}

/** Checks that each mouth has something to follow, and gives the files whose levels they need. */
export function findMouthFiles(
  mouths: readonly MouthTrack[],
  speeches: readonly Speech[],
  audio: readonly AudioTrack[],
  compilation: Compilation,
): Set<string> {
  const clips = mouths.flatMap((mouth) => {
    const { speaker, stem, path } = mouth;
    if (speaker !== undefined) {
      const spoken = spokenBy(speaker, speeches);
      const speakers = new Set(speeches.map(({ line }) => line.speaker ?? ''));
      if (spoken.length === 0)
        compilation.refuse([...path, 'speaker'], speaker, `No line has this speaker.${suggest(speaker, speakers)}`);
      const lists = spoken.flatMap((speech) => speech.clips.flatMap((clip) => clip.visemes ?? []));
      warnOfUnknown(mouth, lists, [...path, 'speaker'], compilation);
      return spoken.flatMap((speech) => speech.clips.filter((clip) => !clip.visemes));
    }
    const stems = audio.filter((track) => track.name === stem);
    if (stem !== undefined && stems.length === 0)
      compilation.refuse(
        [...path, 'stem'],
        stem,
        `No audio track has this name.${suggest(
          stem,
          audio.map((track) => track.name),
        )}`,
      );
    if (stems.some(({ mode }) => isInRealTime(mode)))
      compilation.refuse(
        [...path, 'stem'],
        stem,
        'A mouth follows story time. Give that track the mode "stretch" or "varispeed".',
      );
    return stems.flatMap((track) => track.clips);
  });
  return new Set(clips.map((clip) => clip.src));
}
