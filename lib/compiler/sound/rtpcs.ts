import {
  type AudioTrack,
  type CompiledRtpc,
  DILATION_RTPC,
  type DocumentPath,
  MAX_DILATION,
  MIN_DILATION,
  overlayCurves,
  type RtpcControl,
  STEM_PROPERTIES,
  suggest,
} from '../../core/index.js';
import type { Lists } from '../contents.js';
import { declarationsByName, shareControls } from '../shots/share-rtpcs.js';
import type { TrackContext } from '../track-type.js';
import { ownKeysOf, type RtpcKeys } from '../tracks/rtpc.js';
import type { RtpcDocument } from './rtpc-schema.js';
import { type JoinedSound, stemRtpcs } from './stem-rtpcs.js';

/** The range of the built-in RTPC, which is the authored dilation times the live one. */
const DILATION = { name: DILATION_RTPC, min: MIN_DILATION ** 2, max: MAX_DILATION ** 2, default: 1 };

/** Compiles a document's RTPCs, and adds the keys from their tracks. The built-in dilation RTPC is always included. */
export function compileRtpcs(
  { rtpcs, rtpcKeys, shotCurves }: Pick<Lists, 'rtpcs' | 'rtpcKeys' | 'shotCurves'>,
  sound: JoinedSound,
  context: TrackContext,
): CompiledRtpc[] {
  const { audio, dialogue } = sound;
  const plans = new Map(stemRtpcs(sound, context).map((plan) => [plan.name, plan]));
  const audioParams = new Set<string>();
  // A dialogue track with no recordings yet has no stem, but a control may still name it as a target.
  const stemNames = [...new Set([...audio, ...dialogue].map(({ name }) => name))];

  for (const [name, declarations] of declarationsByName(rtpcs)) {
    declarations.forEach(({ path, shotStart }, index) => {
      if (plans.has(name) || (index > 0 && shotStart === undefined))
        context.refuse([...path, 'name'], name, 'Another RTPC has this name. List all its controls under one.');
    });
    const ranges = declarations.map(({ rtpc, path }) => rangeOf(rtpc, path, context));
    const range = ranges.reduce((a, b) => ({ ...a, min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) }));
    const controls = shareControls(declarations).map(({ control, path, during, replaces }) => {
      if (replaces) audioParams.delete(control.target);
      return { ...compileControl(control, path, audio, stemNames, audioParams, context), ...(during && { during }) };
    });
    plans.set(name, { ...range, keys: [], controls });
  }
  if (!plans.has(DILATION_RTPC)) plans.set(DILATION_RTPC, { ...DILATION, keys: [], controls: [] });
  for (const track of rtpcKeys) checkKeys(track, plans, context);

  return Array.from(plans.values(), (plan) => {
    const keys = [...plan.keys, ...ownKeysOf(plan.name, rtpcKeys)].sort((a, b) => a.x - b.x);
    const shots = shotCurves.filter(({ rtpc }) => rtpc === plan.name);
    if (shots.length === 0) return { ...plan, keys };
    const own = keys.length > 0 ? keys : [{ x: 0, y: plan.default, shape: 'step' } as const];
    const curves = shots.map(({ points }) => points);
    return { ...plan, keys: overlayCurves(own, curves), ...(sound.hasBranches && { layers: { own, shots } }) };
  });
}

function checkKeys(
  { rtpc, path, keys }: RtpcKeys,
  plans: ReadonlyMap<string, CompiledRtpc>,
  context: TrackContext,
): void {
  const plan = plans.get(rtpc);
  if (!plan || plan.name === DILATION_RTPC) {
    const fix = plan
      ? 'Key the dilation in the document\'s "dilation".'
      : `Declare it in the document's "rtpcs"${rtpc.endsWith('.occlusion') ? ', or give that stem a "space"' : ''}.${suggest(rtpc, plans.keys(), true)}`;
    context.refuse([...path, 'rtpc'], rtpc, fix);
    return;
  }
  if (plan.resetsDuringWaits)
    context.refuse([...path, 'rtpc'], rtpc, 'Ducking follows the lines. To key a level, declare an RTPC of your own.');
  keys.forEach(({ y }, index) => {
    if (y < plan.min || y > plan.max)
      context.refuse([...path, 'keys', index, 'value'], y, `"${plan.name}" runs from ${plan.min} to ${plan.max}.`);
  });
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
