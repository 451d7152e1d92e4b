import * as v from 'valibot';
import { LONGEST_SECONDS } from '../../compiler/index.js';
import { type BezierPoints, groupBy } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { quoteShort } from '../quote-for-messages.js';
import type { PropRemarks } from './prop-remarks.js';

const finite = v.pipe(v.number(), v.finite());
const rgbaSchema = v.object({ r: finite, g: finite, b: finite, a: finite });
const assetSchema = v.object({ type: v.picklist(['image', 'file']), id: v.nullish(v.string()) });
const handlesSchema = v.tuple([finite, finite, finite, finite]);

const keyframeSchema = v.object({
  position: finite,
  value: v.union([finite, v.boolean(), v.string(), rgbaSchema, assetSchema]),
  connectedRight: v.optional(v.unknown()),
  handles: v.optional(v.unknown()),
  type: v.optional(v.unknown()),
});

/**
 * Matches a keyframe whose position was saved as text. Its value is then text too, and would pass for a string prop.
 */
const quotedSchema = v.object({ position: v.pipe(v.string(), v.decimal()) });

type Saved = v.InferOutput<typeof keyframeSchema>;
type Rgba = v.InferOutput<typeof rgbaSchema>;
type Asset = v.InferOutput<typeof assetSchema>;

export interface Keyframe<Value> {
  readonly position: number;
  readonly value: Value;
  /** The curve to the next keyframe, or undefined if the value holds. Its x may lie outside 0 to 1. */
  readonly curve: BezierPoints | undefined;
}

interface Values {
  number: number;
  boolean: boolean;
  string: string;
  color: Rgba;
  asset: Asset;
}

export type Keyframes = { [Kind in keyof Values]: { kind: Kind; list: Keyframe<Values[Kind]>[] } }[keyof Values];

const STRAIGHT: BezierPoints = [0, 0, 1, 1];

/** Whether an object among the static values is one value, and not a compound of props. */
export function isStaticValue(value: Record<string, unknown>): boolean {
  if (!v.is(rgbaSchema, value)) return v.is(v.strictObject(assetSchema.entries), value);
  const channels = Object.values(value);
  return channels.length === 4 && channels.every((channel) => channel >= 0 && channel <= 1);
}

/**
 * Reads a prop's keyframes, and keeps those of the most common value type. The prop's real type is declared in the
 * game's code, not in the file.
 */
export function readKeyframes(
  saved: readonly unknown[],
  target: string,
  propRemarks: PropRemarks,
): Keyframes | undefined {
  const usable = saved.flatMap((keyframe) => parseKeyframe(keyframe, target) ?? []);
  const byKind = groupBy(usable, ({ value }) => kindOf(value));
  const [kind, kept = []] = [...byKind].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  if (kept.length < saved.length) propRemarks.add(saved.length > 1 ? 'badKeyframe' : 'badValue', target);
  if (kind === undefined) return undefined;

  const list = kept.map((keyframe, index) => {
    const { position, value, connectedRight, type, handles } = keyframe;
    const next = kept[index + 1];
    if (next && next.position < position) propRemarks.add('unsorted', target);
    if (position < 0) propRemarks.add('early', target);
    const blends = (kind === 'number' || kind === 'color') && connectedRight && (!type || type === 'bezier');
    if (!next || !blends) return { position, value, curve: undefined };
    // A keyframe has the second control point of the curve before it, and then the first of the curve after it.
    if (v.is(handlesSchema, handles) && v.is(handlesSchema, next.handles))
      return { position, value, curve: [handles[2], handles[3], next.handles[0], next.handles[1]] };
    propRemarks.add('badHandles', target);
    return { position, value, curve: STRAIGHT };
  });
  return { kind, list } as Keyframes;
}

/** Returns undefined for a keyframe that can be left out. */
function parseKeyframe(keyframe: unknown, target: string): Saved | undefined {
  const { success, output } = v.safeParse(keyframeSchema, keyframe, { abortEarly: true });
  if (!success) {
    if (!v.is(quotedSchema, keyframe)) return undefined;
    throw new FormatError(
      `${quoteShort(target)} has a keyframe at ${quoteShort(keyframe.position)}, in quotes. Write the numbers of this file without them, or export it again.`,
    );
  }
  if (Math.abs(output.position) <= LONGEST_SECONDS) return output;
  throw new FormatError(
    `${quoteShort(target)} has a keyframe at ${output.position} s, but a timeline lasts ${LONGEST_SECONDS} s at most. Move or remove it.`,
  );
}

function kindOf(value: Saved['value']): keyof Values {
  if (typeof value === 'object') return 'type' in value ? 'asset' : 'color';
  return typeof value as 'number' | 'boolean' | 'string';
}
