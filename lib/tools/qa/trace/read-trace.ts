import * as v from 'valibot';
import { formatPath, isRecord, reasonOf } from '../../../core/index.js';
import { decodeUtf8 } from '../../../formats/index.js';
import { TRACE_FORMAT, TRACE_VERSION, traceSchema, traceSchema2 } from './schema.js';
import type { Trace } from './trace-types.js';

export function throwBadTrace(reason: string): never {
  throw new Error(`The trace cannot be replayed. ${reason}`);
}

/** Checks a trace, or the text or the UTF-8 bytes of its file. */
export function readTrace(input: unknown): Trace {
  const trace = input instanceof Uint8Array || typeof input === 'string' ? parse(input) : input;
  if (!isRecord(trace) || trace.format !== TRACE_FORMAT)
    throwBadTrace('It is not a trace. Pass a file that the overlay or twopop ab saved, which ends in .trace.json.');
  if (typeof trace.version === 'number' && trace.version > TRACE_VERSION)
    throwBadTrace(
      `It is of version ${trace.version}, and this twopop reads up to version ${TRACE_VERSION}. Update the package.`,
    );
  const result = v.safeParse(trace.version === 2 ? traceSchema2 : traceSchema, trace, { abortEarly: true });
  if (result.success) return result.output;
  const path = result.issues[0].path?.map(({ key }) => key as string | number) ?? [];
  return throwBadTrace(`It is damaged at ${formatPath(path)}. Use the file as it was saved.`);
}

function parse(file: Uint8Array | string): unknown {
  try {
    return JSON.parse((typeof file === 'string' ? file : (decodeUtf8(file) ?? '')).trim());
  } catch (cause) {
    return throwBadTrace(`It is not whole JSON: ${reasonOf(cause)}. Pass the content of the file as it was saved.`);
  }
}
