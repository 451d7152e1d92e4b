import * as v from 'valibot';
import {
  type AudioTrack,
  type DocumentPath,
  isInRealTime,
  type Line,
  type MouthTrack,
  spokenBy,
  type SpokenLine,
  suggest,
  VISEME_BLEND_SECONDS,
} from '../../core/index.js';
import { anyNumber, fields, name, text } from '../fields.js';
import { openingsOf } from '../sound/viseme-sets.js';
import { compileVisemes, UNKNOWN_OPENING, visemeKeys } from '../sound/visemes.js';
import { defineTrack, type TrackContext } from '../track-type.js';
import { checkTarget } from './property.js';

const target = text('Write an object and its property, such as "Face.morphTargetInfluences.open" or "Jaw.rotation.x".');

const mouthSchema = fields({
  type: v.literal('mouth'),
  name,
  speaker: v.optional(text('Write the speaker of some lines.')),
  stem: v.optional(text('Write the name of an audio track.')),
  keys: v.optional(visemeKeys),
  target: v.optional(target),
  closed: v.optional(anyNumber),
  open: v.optional(anyNumber),
  shapes: v.optional(
    v.record(v.string(), target, 'Write a target for each viseme: { "A": "Face.morphTargetInfluences.A" }.'),
  ),
});

type MouthDocument = v.InferOutput<typeof mouthSchema>;

/** A warning names at most this many shapes. */
const MOST_NAMED = 30;

export const mouthTrack = defineTrack({
  type: 'mouth',
  schema: mouthSchema,

  compile({ keys, ...track }, context): MouthTrack {
    if ([track.speaker, track.stem, keys].filter((source) => source !== undefined).length !== 1)
      context.refuse(['speaker'], track.speaker, 'Say what moves the mouth: one of "speaker", "stem" and "keys".');
    if ((track.target ?? track.shapes) === undefined)
      context.refuse(['target'], undefined, 'Say what the mouth moves: a "target", "shapes", or both.');
    if (track.target !== undefined) checkTarget(track.target, ['target'], context);
    for (const [viseme, shape] of Object.entries(track.shapes ?? {})) checkTarget(shape, ['shapes', viseme], context);
    const visemes = keys && compileVisemes(context.times(keys, ['keys'], track.name ?? track.target), keys);
    if (visemes?.times.length) context.reach(visemes.times.at(-1)! + VISEME_BLEND_SECONDS / 2);
    if (visemes) warnOfUnknown(track, visemes.unknown, ['keys'], context);
    const fallbackShape = track.target === undefined ? widestOf(track.shapes ?? {}) : undefined;
    return { ...track, path: context.trackPath, visemes, fallbackShape };
  },
});

/** The target of the shape that opens the mouth most. */
function widestOf(shapes: Readonly<Record<string, string>>): string | undefined {
  const openings = openingsOf(Object.keys(shapes));
  const openingOf = (viseme: string): number => openings.get(viseme) ?? UNKNOWN_OPENING;
  return Object.entries(shapes).sort(([a], [b]) => openingOf(b) - openingOf(a))[0]?.[1];
}

/** Warns of unknown visemes, whose jaw opening has to be guessed, unless `shapes` gives them a target. */
function warnOfUnknown(
  { name, target, shapes = {} }: Pick<MouthDocument, 'name' | 'target' | 'shapes'>,
  visemes: readonly string[],
  path: DocumentPath,
  context: TrackContext,
): void {
  const unknown = visemes.filter((viseme) => !Object.hasOwn(shapes, viseme));
  if (unknown.length === 0) return;
  const named = unknown.slice(0, MOST_NAMED).map((viseme) => JSON.stringify(viseme));
  const rest = unknown.length > MOST_NAMED ? ` and ${unknown.length - MOST_NAMED} more` : '';
  const label = name ?? target ?? Object.values(shapes)[0] ?? '';
  const message = `The mouth "${label}" opens halfway for visemes that it does not know: ${named.join(', ')}${rest}. Use the names of Rhubarb Lip Sync, Oculus, Azure or Amazon Polly, or give each a target in "shapes".`;
  context.warn('unknown-viseme', message, path);
}

/** Checks each mouth's speaker or stem, and returns the audio files whose loudness drives a mouth. */
export function findMouthFiles(
  { mouths, lines }: { readonly mouths: readonly MouthTrack[]; readonly lines: readonly Line[] },
  spokenLines: readonly SpokenLine[],
  audio: readonly AudioTrack[],
  context: TrackContext,
): Set<string> {
  const files = new Set<string>();
  const speakers = new Set(lines.map(({ speaker = '' }) => speaker.normalize()));
  // Many shots have a mouth for the same speaker or stem, so each of those is looked up only once.
  const unknownVisemes = new Map<string, string[]>();
  const stemsDone = new Set<string>();
  for (const mouth of mouths) {
    const { speaker, stem, path } = mouth;
    if (speaker !== undefined) {
      if (!speakers.has(speaker.normalize()))
        context.refuse([...path, 'speaker'], speaker, `No line has this speaker.${suggest(speaker, speakers)}`);
      if (!unknownVisemes.has(speaker)) {
        const clips = spokenBy(speaker, spokenLines).flatMap((spoken) => spoken.clips);
        for (const { src, visemes } of clips) if (!visemes) files.add(src);
        unknownVisemes.set(speaker, [...new Set(clips.flatMap(({ visemes }) => visemes?.unknown ?? []))]);
      }
      warnOfUnknown(mouth, unknownVisemes.get(speaker)!, [...path, 'speaker'], context);
    } else if (stem !== undefined) {
      const stems = audio.filter((track) => track.name === stem);
      const names = audio.map((track) => track.name);
      if (stems.length === 0)
        context.refuse([...path, 'stem'], stem, `No audio track has this name.${suggest(stem, names)}`);
      const fix = 'A mouth follows story time. Give that track the mode "stretch" or "varispeed".';
      if (stems.some(({ mode }) => isInRealTime(mode))) context.refuse([...path, 'stem'], stem, fix);
      if (!stemsDone.has(stem)) for (const { src } of stems.flatMap(({ clips }) => clips)) files.add(src);
      stemsDone.add(stem);
    }
  }
  return files;
}
