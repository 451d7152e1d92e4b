/** Ducking and occlusion are built as RTPCs, so the audio thread keeps them in time with the sound like any other. */
import * as v from 'valibot';
import {
  type AudioTrack,
  type CompiledRtpc,
  type CurvePoint,
  type DialogueTrack,
  type Duck,
  duckKeys,
  isRecord,
  type RtpcControl,
  type SpokenLine,
  suggest,
} from '../../core/index.js';
import { either, fields, list, text, time, within } from '../fields.js';
import type { TrackContext } from '../track-type.js';

/** The sound of a document and of all its shots. */
export interface JoinedSound {
  readonly audio: readonly AudioTrack[];
  readonly dialogue: readonly DialogueTrack[];
  readonly hasBranches: boolean;
}

export const duckSchema = either(
  isRecord,
  fields({
    depthDb: v.optional(within(-200, 0, 'Write how far it goes down, from -200 to 0 dB, such as -9.')),
    attack: v.optional(time),
    release: v.optional(time),
    under: v.optional(list(text('Write the name of a dialogue track.'))),
  }),
  v.boolean('Write true, false, or settings such as { "depthDb": -9 }.'),
);

/** The gain and the low-pass cutoff at full occlusion, which sounds like a closed door or a thin wall. */
const OCCLUDED_DB = -12;
const OCCLUDED_HZ = 500;
/** The low-pass cutoff with no occlusion. It is so high that the filter does nothing at the usual sample rates. */
const OPEN_HZ = 24000;

export function compileDuck(
  duck: v.InferOutput<typeof duckSchema> | undefined,
  isMusic: boolean,
  context: TrackContext,
): Duck | undefined {
  if (!(duck ?? isMusic)) return undefined;
  const { depthDb = -8, attack = 0.15, release = 0.5, under } = typeof duck === 'object' ? duck : {};
  return {
    depthDb,
    attack: context.length(attack, ['duck', 'attack']),
    release: context.length(release, ['duck', 'release']),
    under,
    isExplicit: duck !== undefined,
    path: [...context.trackPath, 'duck'],
  };
}

/**
 * Makes the automatic RTPCs of stems, such as `music.duck` and `Pip.occlusion`. Tracks with the same name share them.
 */
export function stemRtpcs({ audio, dialogue, hasBranches }: JoinedSound, context: TrackContext): CompiledRtpc[] {
  const plans = new Map<string, CompiledRtpc>();
  const add = (name: string, controls: RtpcControl[], more?: Partial<CompiledRtpc>): void => {
    const known = plans.get(name) ?? { name, min: 0, max: 1, default: 0, keys: [], controls: [], ...more };
    plans.set(name, { ...known, controls: [...known.controls, ...controls] });
  };
  audio.forEach((track, index) => {
    const { name, duck, space } = track;
    const control = (property: 'gainDb' | 'lowpassHz', from: number, to: number): RtpcControl => ({
      property,
      stems: [index],
      curve: [point(0, from), point(1, to)],
    });
    if (space)
      add(`${name}.occlusion`, [control('gainDb', 0, OCCLUDED_DB), control('lowpassHz', OPEN_HZ, OCCLUDED_HZ)]);
    if (!duck) return;
    const others = dialogue.filter(({ stem }) => stem !== track);
    const lines = linesOver(duck, others, context);
    const keys = duckKeys(duck, lines, context);
    const forPaths = hasBranches && { duck: { attack: duck.attack, release: duck.release, lines } };
    if (duck.isExplicit || keys.length > 0)
      add(`${name}.duck`, [control('gainDb', 0, duck.depthDb)], { keys, resetsDuringWaits: true, ...forPaths });
  });
  return [...plans.values()];
}

function linesOver(
  { under, isExplicit, path }: Duck,
  dialogue: readonly DialogueTrack[],
  context: TrackContext,
): SpokenLine[] {
  const names = dialogue.map(({ name }) => name);
  under?.forEach((name, index) => {
    if (!names.includes(name))
      context.refuse([...path, 'under', index], name, `No other dialogue track has this name.${suggest(name, names)}`);
  });
  return dialogue
    .filter(({ name, stem }) => (under?.includes(name) ?? true) && !stem?.mute)
    .flatMap(({ spokenLines }) => spokenLines.filter(({ clips }) => isExplicit || clips.length > 0))
    .sort((a, b) => a.line.at - b.line.at);
}

function point(x: number, y: number): CurvePoint {
  return { x, y, shape: 'linear' };
}
