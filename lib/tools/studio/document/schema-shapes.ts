/** Reads the schemas of the document and its tracks as JSON Schema, which every schema library can give. */
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import {
  BUILT_IN_TRACKS,
  fieldOf,
  fields,
  type Fields,
  headFields,
  LANGUAGE_TAG,
  type TrackType,
  valueAt,
} from '../../../compiler/index.js';
import { isRecord } from '../../../core/index.js';

/** A JSON Schema with its references followed and its alternatives merged. */
export interface Shape {
  /** The JSON types that are accepted. An empty set accepts all. */
  readonly types: ReadonlySet<string>;
  /** The only values that are accepted, if there is such a list. */
  readonly options: readonly unknown[];
  readonly fields: ReadonlyMap<string, Shape>;
  readonly required: readonly string[];
  /** The shape of a list's items, or of the values of an object with free keys. */
  readonly each: Shape | undefined;
  /** Whether the value may be an object with an entry for each language. */
  readonly isByLanguage: boolean;
  readonly default: unknown;
  readonly minimum: number | undefined;
  readonly maximum: number | undefined;
  readonly description: string | undefined;
}

interface Standard {
  readonly vendor?: string;
  readonly jsonSchema?: { input(options: object): unknown };
}

/** Limits the recursion, because a schema may refer to itself. */
const DEEPEST = 8;
export const ANY_SHAPE: Shape = /* @__PURE__ */ toShape({}, {}, 0);

const shapes = /* @__PURE__ */ new WeakMap<object, Shape>();
let head: Shape | undefined;

/** The shape of a document without its tracks. */
export function headShape(): Shape {
  return (head ??= shapeOf(fields(headFields)));
}

export function isBuiltIn(trackType: unknown): boolean {
  return BUILT_IN_TRACKS.some(({ type }) => type === trackType);
}

export function trackShape(type: unknown, ownTypes: readonly TrackType[]): Shape {
  const schema = [...BUILT_IN_TRACKS, ...ownTypes].find((known) => known.type === type)?.schema;
  return schema ? shapeOf(schema) : ANY_SHAPE;
}

/** The names of a track's lists of timed items. If the schema declares none, they are found in the track's data. */
export function timedListsOf(track: Fields, ownTypes: readonly TrackType[]): string[] {
  const { fields: known, required } = trackShape(track.type, ownTypes);
  const declared = [...known].flatMap(([name, { types, each }]) => {
    const isTimed = types.has('array') && (each?.fields.has('at') ?? false);
    return isTimed && (required.includes(name) || Object.hasOwn(track, name) || track.type !== 'mouth') ? name : [];
  });
  const isTimed = (name: string): boolean =>
    Array.isArray(track[name]) && valueAt(track, [name, 0, 'at']) !== undefined;
  return declared.length > 0 ? declared : Object.keys(track).filter(isTimed);
}

/** The simplest value that fits a shape, for a new item or track. */
export function exampleOf(shape: Shape, name: string): unknown {
  const { types, options, fields: known, required, minimum = -Infinity, maximum = Infinity } = shape;
  if (shape.default !== undefined || options.length > 0) return shape.default ?? options[0];
  if (types.has('number') || types.has('integer')) return Math.min(maximum, Math.max(minimum, name === 'at' ? 0 : 1));
  if (types.has('boolean')) return false;
  if (types.has('string')) return name;
  if (types.has('array')) return name === 'curve' ? [{ x: 0, y: 0 }] : [];
  return Object.fromEntries(required.map((field) => [field, exampleOf(known.get(field) ?? ANY_SHAPE, field)]));
}

function shapeOf(schema: TrackType['schema']): Shape {
  if (!shapes.has(schema)) {
    const json = jsonSchemaOf(schema);
    shapes.set(schema, toShape(json, json, DEEPEST));
  }
  return shapes.get(schema)!;
}

/**
 * Converts a schema to JSON Schema. Zod and ArkType do this through the Standard JSON Schema interface. If the result
 * is undefined, the inspector builds its fields from the document's values.
 */
function jsonSchemaOf(schema: TrackType['schema']): unknown {
  const { vendor, jsonSchema } = schema['~standard'] as Standard;
  try {
    if (vendor === 'valibot') return toJsonSchema(schema as GenericSchema, { errorMode: 'ignore', typeMode: 'input' });
    return jsonSchema?.input({ target: 'draft-07' });
  } catch {
    return undefined; // JSON Schema cannot express a part of this schema.
  }
}

function toShape(schema: unknown, root: unknown, depth: number): Shape {
  const branches = depth > 0 ? branchesOf(schema, root, DEEPEST) : [];
  const all = (key: string): unknown[] =>
    branches.flatMap((branch) => (branch[key] === undefined ? [] : [branch[key]]));
  const child = (inner: unknown): Shape => toShape(inner, root, depth - 1);
  const options = [...all('enum').flat(), ...all('const')];
  const each = [...all('additionalProperties'), ...all('items')].find(isRecord);
  return {
    types: new Set([...(all('type').flat() as string[]), ...options.map((option) => typeof option)]),
    options,
    fields: new Map(
      all('properties').flatMap((each) => Object.entries(each as Fields).map(([name, inner]) => [name, child(inner)])),
    ),
    required: (all('required')[0] as string[] | undefined) ?? [],
    each: each && child(each),
    isByLanguage: all('propertyNames').some((names) => fieldOf(names, 'pattern') === LANGUAGE_TAG.source),
    default: all('default')[0],
    minimum: all('minimum')[0] as number | undefined,
    maximum: all('maximum')[0] as number | undefined,
    description: all('description')[0] as string | undefined,
  };
}

function branchesOf(schema: unknown, root: unknown, depth: number): Fields[] {
  if (!isRecord(schema) || depth === 0) return [];
  const { $ref, anyOf = [], oneOf = [] } = schema;
  const referred = typeof $ref === 'string' ? $ref.split('/').slice(1).reduce(fieldOf, root) : undefined;
  return [schema, ...[referred, anyOf, oneOf].flat().flatMap((branch) => branchesOf(branch, root, depth - 1))];
}
