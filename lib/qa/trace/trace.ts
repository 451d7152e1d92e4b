/** The format of a trace. Its type and its checks come from this one definition. */
import * as v from 'valibot';
import type { Driver, PlayState } from '../../director/frame.js';
import { decodeText } from '../../files/decode-text.js';
import type { SyncState } from '../../sync/follower.js';
import { reasonOf } from '../../time/warning.js';
import { formatPath } from '../../timeline/document-error.js';
import { isRecord } from '../../timeline/fields.js';

export const TRACE_FORMAT = 'twopop-trace';
export const TRACE_VERSION = 1;

const number = v.pipe(v.number(), v.finite());
const positive = v.pipe(number, v.gtValue(0));
const amount = v.pipe(number, v.minValue(0));
const maybe = v.optional(number);
const state = v.picklist(['idle', 'loading', 'playing', 'waiting', 'paused', 'finished', 'skipped', 'stopped']);
const loop = v.union([v.boolean(), v.object({ from: number, to: number })]);
/** It has a format and checks of its own. */
const snapshot = v.looseObject({ version: number, storyTime: number });

const callSchema = v.variant('name', [
  v.object({ name: v.picklist(['play', 'pause', 'resume', 'skip', 'stop', 'hide', 'show']) }),
  v.object({ name: v.literal('seek'), seconds: number }),
  v.object({ name: v.literal('release'), wait: v.optional(v.string()) }),
  v.object({ name: v.literal('setDilation'), value: number, ramp: amount }),
  v.object({ name: v.literal('loop'), loop }),
  v.object({ name: v.literal('restore'), snapshot }),
]);
const commandSchema = v.object({
  call: callSchema,
  /** Before the frame's update, by some other handler during it, or by a handler of this cue. */
  when: v.union([v.picklist(['before', 'during']), v.object({ name: v.string(), at: number })]),
});
const answerSchema = v.object({
  position: maybe,
  status: v.picklist(['open', 'pending', 'delayed', 'failed', 'lost', 'ready']),
  rewound: number,
  liveDilation: positive,
  lead: amount,
});
const clockSchema = v.object({
  wraps: v.boolean(),
  seeks: v.optional(v.boolean()),
  stops: v.optional(v.boolean()),
  positionIsProof: v.optional(v.boolean()),
});
const checkpointSchema = v.object({
  snapshot,
  loop,
  state,
  // Those of the last frame, in a play.
  pageMs: maybe,
  answer: v.optional(answerSchema),
  phase: v.optional(v.picklist(['following', 'detached', 'joining'])),
  // The running time that loops had taken back since the sound was last sent anywhere.
  rewound: maybe,
});
const optionsSchema = v.object({
  displayLead: v.optional(amount),
  audioTimeout: v.optional(amount),
  waitForAudio: v.optional(v.boolean()),
});

export type Call = v.InferOutput<typeof callSchema>;
export type Command = v.InferOutput<typeof commandSchema>;
/** What the clock source said when it was polled. */
export type Answer = v.InferOutput<typeof answerSchema>;
/** What kind of playback the clock source makes. */
export type ClockKind = v.InferOutput<typeof clockSchema>;
/** The director as it stood before a frame. */
export type Checkpoint = v.InferOutput<typeof checkpointSchema>;

/** One update of a director. */
export interface TraceFrame {
  /** The timestamp that the game passed to `update`. */
  readonly pageMs: number;
  /** The story time shown. */
  readonly pictureTime: number;
  /** The story time that is heard as the frame reaches the screen. Absent while nothing is heard. */
  readonly heardTime?: number;
  /** Picture minus sound at that moment, in real milliseconds: negative when the picture is late. */
  readonly driftMs?: number;
  /** By how much it was drawn too late for its refresh, if it was. The drift includes this. */
  readonly overdueMs?: number;
  /** As on the director's frame. */
  readonly state: PlayState;
  /** As on the director's frame. */
  readonly driver: Driver;
  /** As on the director's frame. */
  readonly sync: SyncState;
  /** The authored dilation times the live one. */
  readonly dilation: number;
  /** The mixer's context time at the ear, at `pageMs`. Absent while its device is stopped or starting. */
  readonly contextTime?: number;
  /** From rendering to the ear. */
  readonly latencyMs?: number;
  /** The state of the mixer's context, unless that is `running`. */
  readonly contextState?: 'suspended' | 'interrupted' | 'closed';
  /** The cues that fired, each with how far the picture was past it. */
  readonly cues?: readonly TraceCue[];
  /** What came on `warning$` since the frame before. */
  readonly warnings?: readonly TraceWarning[];
  /** @internal */
  readonly commands?: readonly Command[];
  /** @internal */
  readonly answer?: Answer;
}

/** A cue in a trace. */
export interface TraceCue {
  /** The cue's. */
  readonly name: string;
  /** Its story time. */
  readonly at: number;
  /** How far the picture was past it, in real milliseconds. */
  readonly lateMs: number;
}

/** A warning in a trace. */
export interface TraceWarning {
  /** For programs. */
  readonly code: string;
  /** For people. */
  readonly message: string;
}

/** The machine that a trace or a report was made on. A fact that it does not tell is absent. */
export interface DeviceFacts {
  /** The browser's. */
  readonly userAgent?: string;
  /** Its logical processors. */
  readonly cores?: number;
  /** Of the mixer's context. */
  readonly sampleRate?: number;
  /** Of that context, in seconds. */
  readonly baseLatency?: number;
  /** Of that context, in seconds. */
  readonly outputLatency?: number;
  /** The player's calibration, in seconds. */
  readonly audioOffset?: number;
  /** The display's refresh interval, as the director has learnt it. */
  readonly refreshMs?: number;
}

/** What a director did, frame by frame, as plain JSON. Store it whole: it also holds what a replay needs. */
export interface Trace {
  /** Always `twopop-trace`. */
  readonly format: string;
  /** Of its format. Later releases read it too. */
  readonly version: number;
  /** The document's. */
  readonly name?: string;
  /** The timeline's, in story seconds. */
  readonly duration: number;
  /** The same after the authored dilation. */
  readonly runningDuration: number;
  /** As they were when it was saved. */
  readonly device: DeviceFacts;
  /** How many frames came before these, and were dropped to keep it within its bound. */
  readonly framesDropped: number;
  /** Oldest first. Of a long rest, only the last few are kept. */
  readonly frames: readonly TraceFrame[];
  /** @internal */
  readonly options: v.InferOutput<typeof optionsSchema>;
  /** Absent for a director with no audio. @internal */
  readonly clock?: ClockKind;
  /** @internal */
  readonly start: Checkpoint;
}

const frameSchema = v.object({
  pageMs: number,
  pictureTime: number,
  heardTime: maybe,
  driftMs: maybe,
  overdueMs: maybe,
  state,
  driver: v.picklist(['audio', 'fallback', 'bypass']),
  sync: v.picklist(['locked', 'holding', 'catching-up']),
  dilation: positive,
  contextTime: maybe,
  latencyMs: maybe,
  contextState: v.optional(v.picklist(['suspended', 'interrupted', 'closed'])),
  cues: v.optional(v.array(v.object({ name: v.string(), at: number, lateMs: number }))),
  warnings: v.optional(v.array(v.object({ code: v.string(), message: v.string() }))),
  commands: v.optional(v.array(commandSchema)),
  answer: v.optional(answerSchema),
});

const traceSchema: v.GenericSchema<Trace> = v.object({
  format: v.literal(TRACE_FORMAT),
  version: v.literal(TRACE_VERSION),
  name: v.optional(v.string()),
  duration: amount,
  runningDuration: amount,
  device: v.object({
    userAgent: v.optional(v.string()),
    cores: maybe,
    sampleRate: maybe,
    baseLatency: maybe,
    outputLatency: maybe,
    audioOffset: maybe,
    refreshMs: maybe,
  }),
  framesDropped: amount,
  options: optionsSchema,
  clock: v.optional(clockSchema),
  start: checkpointSchema,
  frames: v.array(frameSchema),
});

export function refuseTrace(reason: string): never {
  throw new Error(`The trace cannot be replayed. ${reason}`);
}

/** Checks a trace, or the text or the bytes of its file. */
export function readTrace(input: unknown): Trace {
  const trace = input instanceof Uint8Array || typeof input === 'string' ? parse(input) : input;
  if (!isRecord(trace) || trace.format !== TRACE_FORMAT)
    refuseTrace('It is not a trace. Pass a file that the overlay or twopop ab saved, which ends in .trace.json.');
  if (typeof trace.version === 'number' && trace.version > TRACE_VERSION)
    refuseTrace(
      `It is of version ${trace.version}, and this twopop reads version ${TRACE_VERSION}. Update the package.`,
    );
  const result = v.safeParse(traceSchema, trace, { abortEarly: true });
  if (result.success) return result.output;
  const path = result.issues[0].path?.map(({ key }) => key as string | number) ?? [];
  return refuseTrace(`It is damaged at ${formatPath(path)}. Use the file as it was saved.`);
}

function parse(file: Uint8Array | string): unknown {
  try {
    return JSON.parse((typeof file === 'string' ? file : decodeText(file)).trim());
  } catch (cause) {
    return refuseTrace(`It is not whole JSON: ${reasonOf(cause)}. Pass the content of the file as it was saved.`);
  }
}
