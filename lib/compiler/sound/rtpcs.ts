import * as v from 'valibot';
import {
  type AudioTrack,
  type CompiledRtpc,
  type CurvePoint,
  type DialogueTrack,
  DILATION_RTPC,
  type DocumentPath,
  MAX_DILATION,
  MIN_DILATION,
  type RtpcControl,
  SHAPE_NAMES,
  STEM_PROPERTIES,
  suggest,
} from '../../core/index.js';
import { anyNumber, fields, list, text } from '../fields.js';
import type { TrackContext } from '../track-type.js';
import { type RtpcKeys, rtpcName } from '../tracks/rtpc.js';
import { stemRtpcs } from './stem-rtpcs.js';

const shape = v.optional(
  v.picklist(SHAPE_NAMES, 'Write "constant", "linear", "log", "exponential", "s" or "inverted-s".'),
);

export const rtpcsSchema = list(
  fields({
    name: rtpcName,
    min: v.optional(anyNumber),
    max: v.optional(anyNumber),
    default: v.optional(anyNumber),
    controls: v.optional(
      list(
        fields({
          target: text('Write a stem and its property, such as "music.lowpassHz", or the name of an AudioParam.'),
          curve: v.pipe(
            list(fields({ x: anyNumber, y: anyNumber, shape })),
            v.nonEmpty('A curve needs at least one point: { "x": 0, "y": 0 }.'),
          ),
        }),
      ),
    ),
  }),
);

type RtpcDocument = v.InferOutput<typeof rtpcsSchema>[number];

/** The range of the built-in RTPC, which is the authored dilation times the live one. */
const DILATION = { name: DILATION_RTPC, min: MIN_DILATION ** 2, max: MAX_DILATION ** 2, default: 1 };

/** Compiles a document's RTPCs, and adds the keys from their tracks. The built-in dilation RTPC is always included. */
export function compileRtpcs(
  declared: readonly RtpcDocument[],
  tracks: readonly RtpcKeys[],
  audio: readonly AudioTrack[],
  dialogue: readonly DialogueTrack[],
  context: TrackContext,
): CompiledRtpc[] {
  const plans = new Map<string, CompiledRtpc & { keys: CurvePoint[] }>();
  const audioParams = new Set<string>();
  // A dialogue track with no recordings yet has no stem, but a control may still name it as a target.
  const stemNames = [...audio, ...dialogue].map(({ name }) => name);
  for (const plan of stemRtpcs(audio, dialogue, context)) plans.set(plan.name, { ...plan, keys: [...plan.keys] });
  declared.forEach((rtpc, index) => {
    const path = ['rtpcs', index];
    if (plans.has(rtpc.name))
      context.refuse([...path, 'name'], rtpc.name, 'Another RTPC has this name. List all its controls under one.');
    const controls = (rtpc.controls ?? []).map((control, order) =>
      compileControl(control, [...path, 'controls', order], audio, stemNames, audioParams, context),
    );
    plans.set(rtpc.name, { ...rangeOf(rtpc, path, context), keys: [], controls });
  });
  if (!plans.has(DILATION_RTPC)) plans.set(DILATION_RTPC, { ...DILATION, keys: [], controls: [] });

  tracks.forEach((track) => {
    const plan = plans.get(track.rtpc);
    if (!plan || plan.name === DILATION_RTPC) {
      const fix = plan
        ? 'Key the dilation in the document\'s "dilation".'
        : `Declare it in the document's "rtpcs"${track.rtpc.endsWith('.occlusion') ? ', or give that stem a "space"' : ''}.${suggest(track.rtpc, plans.keys(), true)}`;
      context.refuse([...track.path, 'rtpc'], track.rtpc, fix);
      return;
    }
    if (plan.resetsDuringWaits)
      context.refuse(
        [...track.path, 'rtpc'],
        track.rtpc,
        'Ducking follows the lines. To key a level, declare an RTPC of your own.',
      );
    track.keys.forEach((key, order) => {
      if (key.y < plan.min || key.y > plan.max)
        context.refuse(
          [...track.path, 'keys', order, 'value'],
          key.y,
          `"${plan.name}" runs from ${plan.min} to ${plan.max}.`,
        );
      plan.keys.push(key);
    });
    plan.keys.sort((a, b) => a.x - b.x);
  });
  return [...plans.values()];
}

function rangeOf(rtpc: RtpcDocument, path: DocumentPath, context: TrackContext): typeof DILATION {
  if (rtpc.name === DILATION_RTPC) {
    for (const field of ['min', 'max', 'default'] as const) {
      if (rtpc[field] !== undefined)
        context.refuse([...path, field], rtpc[field], 'The dilation is built in, with its own range. Remove this.');
    }
    return DILATION;
  }
  const { name, min = 0, max = 1, default: initial = min } = rtpc;
  if (max <= min) context.refuse([...path, 'max'], rtpc.max, `Write a "max" above the "min", which is ${min}.`);
  else if (initial < min || initial > max)
    context.refuse([...path, 'default'], initial, `Write a default from ${min} to ${max}.`);
  return { name, min, max, default: initial };
}

function compileControl(
  { target, curve: points }: NonNullable<RtpcDocument['controls']>[number],
  path: DocumentPath,
  audio: readonly AudioTrack[],
  stemNames: readonly string[],
  audioParams: Set<string>,
  context: TrackContext,
): RtpcControl {
  const curve = points.map(({ x, y, shape = 'linear' }) => ({ x, y, shape })).sort((a, b) => a.x - b.x);
  const dot = target.lastIndexOf('.');
  if (dot < 0) {
    if (audioParams.has(target))
      context.refuse([...path, 'target'], target, 'Another control moves this AudioParam. Keep one.');
    audioParams.add(target);
    return { audioParam: target, curve };
  }

  const property = STEM_PROPERTIES.find((name) => name === target.slice(dot + 1));
  const stems = audio.flatMap((track, index) => (track.name === target.slice(0, dot) ? index : []));
  if (!property || !stemNames.includes(target.slice(0, dot))) {
    const known = stemNames.flatMap((stem) => STEM_PROPERTIES.map((name) => `${stem}.${name}`));
    context.refuse(
      [...path, 'target'],
      target,
      `Name an audio track and its ${STEM_PROPERTIES.join(', ')}.${suggest(target, known)}`,
    );
  }
  points.forEach(({ y }, index) => {
    const isValid = property === 'gainDb' ? y <= 60 : y > 0;
    if (property && !isValid)
      context.refuse(
        [...path, 'curve', index, 'y'],
        y,
        property === 'gainDb' ? 'Write a gain of at most 60 dB.' : 'Write a frequency above 0 Hz.',
      );
  });
  return { property: property ?? 'gainDb', stems, curve };
}
