import * as v from 'valibot';
import {
  type Diagnostic,
  DocumentError,
  type DocumentPath,
  EASE_NAMES,
  errorAt,
  invalidValue,
  isRecord,
  suggest,
} from '../core/index.js';
import { DOCUMENT_VERSION, fields, list } from './fields.js';
import { MOST_DIAGNOSTICS, MOST_TRACKS } from './limits.js';
import { BUILT_IN_TRACKS, type CinematicDocument, headFields } from './schema.js';
import type { TrackSchema, TrackType } from './track-type.js';
import { isPlainKey } from './tracks/property.js';

/** The part of the Standard Schema's result that is read here. `type` and `expected` are Valibot's own. */
interface Outcome {
  readonly value?: unknown;
  readonly issues?: readonly {
    readonly message: string;
    readonly type?: string;
    readonly expected?: string | null;
    readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
  }[];
}

const MOST_VALUES_SEARCHED = 200_000;
/** Values are counted only to this depth. No schema looks deeper, and a cue's `data` may be circular. */
export const DEEPEST_FIELD = 8;

const outlineSchema = fields({ ...headFields, tracks: v.optional(list(v.unknown())) });

/**
 * Checks the shape of a document and returns it with its defaults, or throws a {@link DocumentError} with every error.
 * For speed, the result shares its keys with the input. Pass `mayChange` if the input may change before the result is
 * used.
 */
export function validateDocument(
  input: unknown,
  ownTypes: readonly TrackType[] = [],
  { mayChange = false } = {},
): CinematicDocument {
  if (!isRecord(input)) {
    const fix = 'A document is an object such as { "version": 1, "tracks": [] }. For a URL, use loadTimeline.';
    throw new DocumentError([invalidValue([], input, fix)]);
  }
  // Checked first and alone: a newer format's fields would otherwise be reported as mistakes.
  if (typeof input.version === 'number' && input.version > DOCUMENT_VERSION) {
    const fix = `It was written for a newer version of twopop; this one reads version ${DOCUMENT_VERSION}. Update the package.`;
    throw new DocumentError([invalidValue(['version'], input.version, fix)]);
  }

  if (Array.isArray(input.tracks) && input.tracks.length > MOST_TRACKS) {
    const message = `There are ${input.tracks.length} tracks, and the limit is ${MOST_TRACKS}. Split the cinematic, or key vectors instead of their parts.`;
    throw new DocumentError([errorAt(['tracks'], message)]);
  }

  const schemas = schemasOf(ownTypes, mayChange);
  const errors: Diagnostic[] = [];
  const document = check(bounded(outlineSchema), input, [], errors) as CinematicDocument | undefined;
  const tracks = (Array.isArray(input.tracks) ? input.tracks : []).map((track: unknown, index) => {
    if (errors.length >= MOST_DIAGNOSTICS) return undefined;
    const schema = isRecord(track) ? schemas.get(track.type) : undefined;
    if (schema) {
      // `type` is put back, because a schema's output may omit the fields that the schema does not list.
      return { ...check(schema, track, ['tracks', index], errors), type: (track as { type: string }).type };
    }
    errors.push(unknownType(track, index, [...schemas.keys()] as string[]));
    return undefined;
  });
  // Drop repeated messages. One value can fail several checks that have the same message.
  if (errors.length > 0) throw new DocumentError([...new Map(errors.map((found) => [found.message, found])).values()]);
  return { ...document, tracks } as CinematicDocument;
}

function schemasOf(ownTypes: readonly TrackType[], copies: boolean): Map<unknown, TrackSchema<unknown>> {
  const schemas = new Map<unknown, TrackSchema<unknown>>(
    BUILT_IN_TRACKS.map(({ type, schema }) => [
      type,
      bounded(schema as v.GenericSchema, type === 'property' && !copies),
    ]),
  );
  for (const own of ownTypes as readonly (Partial<TrackType> | undefined)[]) {
    if (typeof own?.type !== 'string' || typeof own.compile !== 'function' || !own.schema?.['~standard'])
      throw new TypeError(
        'Each of "trackTypes" needs a type, a Standard Schema and a compile function: see defineTrack.',
      );
    if (schemas.has(own.type))
      throw new TypeError(`There is a track type "${own.type}" already. Give yours another name.`);
    schemas.set(own.type, own.schema);
  }
  return schemas;
}

/**
 * Wraps a schema so that, for a very large input, it reports only the first error. A list of all errors might not fit
 * in memory. With `skipsPlainKeys`, keys that all pass `isPlainKey` skip the schema, which is slow on long lists.
 */
function bounded(schema: v.GenericSchema, skipsPlainKeys = false): TrackSchema<unknown> {
  const validate = (input: unknown): Outcome => {
    const keys = skipsPlainKeys && (input as Record<string, unknown>).keys;
    // Unlike `every`, `findIndex` does not skip the holes of a list.
    if (Array.isArray(keys) && keys.findIndex((key) => !isPlainKey(key)) < 0) {
      if (v.is(schema, { ...(input as object), keys: [] })) return { value: input };
    }
    let result = v.safeParse(schema, input, { abortEarly: true });
    if (!result.success && roomAfter(input, MOST_VALUES_SEARCHED, 0) >= 0) result = v.safeParse(schema, input);
    return { value: result.output, issues: result.issues as Outcome['issues'] };
  };
  return { '~standard': { validate } };
}

/** Subtracts the number of values in `input` from `room`. It stops counting once the result is negative. */
function roomAfter(input: unknown, room: number, depth: number): number {
  let left = room - 1;
  if (typeof input !== 'object' || input === null || depth > DEEPEST_FIELD) return left;
  for (const value of Array.isArray(input) ? input : Object.values(input)) {
    if (left < 0) break;
    left = roomAfter(value, left, depth + 1);
  }
  return left;
}

function check(
  schema: TrackSchema<unknown>,
  input: unknown,
  place: DocumentPath,
  errors: Diagnostic[],
): object | undefined {
  const outcome = schema['~standard'].validate(input) as Outcome;
  if (outcome instanceof Promise) throw new TypeError('The schema of a track type must be synchronous.');
  for (const { message, type, expected, path: steps = [] } of outcome.issues?.slice(0, MOST_DIAGNOSTICS) ?? []) {
    const path = steps.map((step) => (typeof step === 'object' ? step.key : step) as string | number);
    const value = path.reduce((holder, key) => (holder as Record<string, unknown> | undefined)?.[key], input);
    // The messages of a game's own schema may lack a full stop.
    const sentence = message.replace(/[^.?!]$/, '$&.');
    const hint = path.at(-1) === 'ease' && typeof value === 'string' ? suggest(value, EASE_NAMES) : '';
    const error = invalidValue([...place, ...path], value, sentence + hint, quotesHint(value, type));
    errors.push(type === 'strict_object' && expected === 'never' ? { ...error, code: 'unknown-field' } : error);
  }
  return outcome.value as object | undefined;
}

function quotesHint(value: unknown, check: string | undefined): string {
  if (check === 'string' && value !== undefined) return ' Text goes in quotes.';
  const isQuotedNumber = check === 'number' && typeof value === 'string' && Number.isFinite(parseFloat(value));
  return isQuotedNumber ? ' A number has no quotes.' : '';
}

function unknownType(track: unknown, index: number, types: readonly string[]): Diagnostic {
  const fix = `A track is an object whose "type" is ${types.map((type) => `"${type}"`).join(', ')}, or a type of your own, given in the option "trackTypes" or with --track-type.`;
  if (!isRecord(track)) return invalidValue(['tracks', index], track, fix);
  const hint = typeof track.type === 'string' ? suggest(track.type, types, true) : '';
  return invalidValue(['tracks', index, 'type'], track.type, fix + hint);
}
