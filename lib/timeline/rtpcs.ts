import type { CurvePoint } from '../time/curve.js';
import { type Control, DILATION_RTPC, type RtpcPlan, STEM_PROPERTIES } from '../time/rtpc.js';
import { MAX_DILATION, MIN_DILATION } from '../time/time-map.js';
import type { AudioTrack } from './audio-track.js';
import type { Compilation } from './compilation.js';
import type { DocumentPath } from './document-error.js';
import type { CinematicDocument } from './schema.js';
import { suggest } from './suggest.js';

type RtpcDocument = NonNullable<CinematicDocument['rtpcs']>[number];

/** The built-in one spans the product of two dilations. */
const DILATION = { name: DILATION_RTPC, min: MIN_DILATION ** 2, max: MAX_DILATION ** 2, default: 1 };

/** Compiles a document's RTPCs with the tracks that key them. The built-in one is always among them. */
export function compileRtpcs(
  document: CinematicDocument,
  audio: readonly AudioTrack[],
  compilation: Compilation,
): RtpcPlan[] {
  const plans = new Map<string, RtpcPlan & { keys: CurvePoint[] }>();
  const audioParams = new Set<string>();
  document.rtpcs?.forEach((rtpc, index) => {
    const path = ['rtpcs', index];
    if (plans.has(rtpc.name))
      compilation.refuse([...path, 'name'], rtpc.name, 'Another RTPC has this name. List all its controls under one.');
    const controls = (rtpc.controls ?? []).map((control, order) =>
      compileControl(control, [...path, 'controls', order], audio, audioParams, compilation),
    );
    plans.set(rtpc.name, { ...rangeOf(rtpc, path, compilation), keys: [], controls });
  });
  if (!plans.has(DILATION_RTPC)) plans.set(DILATION_RTPC, { ...DILATION, keys: [], controls: [] });

  document.tracks?.forEach((track, index) => {
    if (track.type !== 'rtpc') return;
    const plan = plans.get(track.rtpc);
    if (!plan || plan.name === DILATION_RTPC) {
      const fix = plan
        ? 'Key the dilation in the document\'s "dilation".'
        : `Declare it in the document's "rtpcs".${suggest(track.rtpc, plans.keys(), true)}`;
      compilation.refuse(['tracks', index, 'rtpc'], track.rtpc, fix);
      return;
    }
    track.keys.forEach(({ at, value, ease = 'linear' }, order) => {
      const path = ['tracks', index, 'keys', order];
      if (value < plan.min || value > plan.max)
        compilation.refuse([...path, 'value'], value, `"${plan.name}" runs from ${plan.min} to ${plan.max}.`);
      plan.keys.push({ x: compilation.seconds(at, path, 'at'), y: value, shape: ease });
      compilation.reach(plan.keys.at(-1)!.x);
    });
    plan.keys.sort((a, b) => a.x - b.x);
  });
  return [...plans.values()];
}

function rangeOf(rtpc: RtpcDocument, path: DocumentPath, compilation: Compilation): typeof DILATION {
  if (rtpc.name === DILATION_RTPC) {
    for (const field of ['min', 'max', 'default'] as const) {
      if (rtpc[field] !== undefined)
        compilation.refuse([...path, field], rtpc[field], 'The dilation is built in, with its own range. Remove this.');
    }
    return DILATION;
  }
  const { name, min = 0, max = 1, default: initial = min } = rtpc;
  if (max <= min) compilation.refuse([...path, 'max'], rtpc.max, `Write a "max" above the "min", which is ${min}.`);
  else if (initial < min || initial > max)
    compilation.refuse([...path, 'default'], initial, `Write a default from ${min} to ${max}.`);
  return { name, min, max, default: initial };
}

function compileControl(
  { target, curve: points }: NonNullable<RtpcDocument['controls']>[number],
  path: DocumentPath,
  audio: readonly AudioTrack[],
  audioParams: Set<string>,
  compilation: Compilation,
): Control {
  const curve = points.map(({ x, y, shape = 'linear' }) => ({ x, y, shape })).sort((a, b) => a.x - b.x);
  const dot = target.lastIndexOf('.');
  if (dot < 0) {
    if (audioParams.has(target))
      compilation.refuse([...path, 'target'], target, 'Another control moves this AudioParam. Keep one.');
    audioParams.add(target);
    return { audioParam: target, curve };
  }

  const property = STEM_PROPERTIES.find((name) => name === target.slice(dot + 1));
  const stems = audio.flatMap((track, index) => (track.name === target.slice(0, dot) ? index : []));
  if (!property || stems.length === 0) {
    const known = audio.flatMap((track) => STEM_PROPERTIES.map((name) => `${track.name}.${name}`));
    compilation.refuse(
      [...path, 'target'],
      target,
      `Name an audio track and its ${STEM_PROPERTIES.join(', ')}.${suggest(target, known)}`,
    );
  }
  points.forEach(({ y }, index) => {
    const isValid = property === 'gainDb' ? y <= 60 : y > 0;
    if (property && !isValid)
      compilation.refuse(
        [...path, 'curve', index, 'y'],
        y,
        property === 'gainDb' ? 'Write a gain of at most 60 dB.' : 'Write a frequency above 0 Hz.',
      );
  });
  return { property: property ?? 'gainDb', stems, curve };
}
