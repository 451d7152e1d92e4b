/** The stored format of a trace. Every later release must still read whatever this schema accepts. */
import * as v from 'valibot';
import type { Snapshot } from '../../../runtime/index.js';
import type { Trace, TraceCommand } from './trace-types.js';

export const TRACE_FORMAT = 'twopop-trace';
/** The highest version that this release reads. */
export const TRACE_VERSION = 2;

const number = v.pipe(v.number(), v.finite());
const positive = v.pipe(number, v.gtValue(0));
const nonNegative = v.pipe(number, v.minValue(0));
const optionalNumber = v.optional(number);
const state = v.picklist(['idle', 'loading', 'playing', 'waiting', 'paused', 'finished', 'skipped', 'stopped']);
const loop = v.union([v.boolean(), v.object({ from: number, to: number })]);
/** `Director.restore` checks the other fields. */
const snapshot = v.looseObject({ version: number, storyTime: number }) as unknown as v.GenericSchema<Snapshot>;

const callSchema = v.variant('name', [
  v.object({ name: v.picklist(['play', 'pause', 'resume', 'skip', 'stop', 'hide', 'show']) }),
  v.object({ name: v.literal('seek'), seconds: number }),
  v.object({ name: v.literal('release'), wait: v.optional(v.string()) }),
  v.object({ name: v.literal('setDilation'), value: number, ramp: nonNegative }),
  v.object({ name: v.literal('loop'), loop }),
  v.object({ name: v.literal('restore'), snapshot }),
]);
const commandSchema = v.object({
  call: callSchema,
  when: v.union([v.picklist(['before', 'during']), v.object({ name: v.string(), at: number })]),
});
const answerSchema = v.object({
  position: optionalNumber,
  status: v.picklist(['open', 'pending', 'delayed', 'failed', 'lost', 'ready']),
  rewound: number,
  liveDilation: positive,
  lead: nonNegative,
});
const clockSchema = v.object({
  wraps: v.boolean(),
  seeks: v.optional(v.boolean()),
  stops: v.optional(v.boolean()),
  positionIsProof: v.optional(v.boolean()),
});
const startSchema = v.object({
  snapshot,
  loop,
  state,
  pageMs: optionalNumber,
  answer: v.optional(answerSchema),
  phase: v.optional(v.picklist(['following', 'detached', 'joining'])),
  rewound: optionalNumber,
});
const optionsSchema = v.object({
  displayLead: v.optional(nonNegative),
  audioTimeout: v.optional(nonNegative),
  waitForAudio: v.optional(v.boolean()),
});

const frameSchema = v.object({
  pageMs: number,
  pictureTime: number,
  heardTime: optionalNumber,
  driftMs: optionalNumber,
  overdueMs: optionalNumber,
  state,
  driver: v.picklist(['audio', 'fallback', 'bypass']),
  sync: v.picklist(['locked', 'holding', 'catching-up']),
  dilation: positive,
  contextTime: optionalNumber,
  latencyMs: optionalNumber,
  contextState: v.optional(v.picklist(['suspended', 'interrupted', 'closed'])),
  cues: v.optional(v.array(v.object({ name: v.string(), at: number, lateMs: number }))),
  warnings: v.optional(v.array(v.object({ code: v.string(), message: v.string() }))),
  commands: v.optional(v.array(commandSchema)),
  answer: v.optional(answerSchema),
});

/** Version 1. */
export const traceSchema = v.object({
  format: v.literal(TRACE_FORMAT),
  version: v.literal(1),
  name: v.optional(v.string()),
  duration: nonNegative,
  runningDuration: nonNegative,
  device: v.object({
    userAgent: v.optional(v.string()),
    cores: optionalNumber,
    sampleRate: optionalNumber,
    baseLatency: optionalNumber,
    outputLatency: optionalNumber,
    audioOffset: optionalNumber,
    refreshMs: optionalNumber,
  }),
  framesDropped: nonNegative,
  options: optionsSchema,
  clock: v.optional(clockSchema),
  start: startSchema,
  frames: v.array(frameSchema),
});

const state2 = v.picklist([...state.options, 'queued']);

const callSchema2 = v.variant('name', [
  v.object({ name: v.literal('play'), choices: v.optional(v.array(v.string())), isQueued: v.optional(v.boolean()) }),
  v.object({ name: v.literal('takeTurn'), lateSeconds: number, isSoundScheduled: v.boolean() }),
  v.object({ name: v.literal('skipLine') }),
  v.object({ name: v.literal('choose'), choice: v.string() }),
  v.object({ name: v.picklist(['hideChoice', 'showChoice']), choice: v.string(), wait: v.optional(v.string()) }),
  ...callSchema.options,
]);

const commandSchema2 = v.object({
  ...commandSchema.entries,
  call: callSchema2,
  handlers: v.optional(v.array(v.string())),
});

const frameSchema2 = v.object({
  ...frameSchema.entries,
  state: state2,
  pathTime: optionalNumber,
  heardPathTime: optionalNumber,
  choices: v.optional(v.array(v.object({ name: v.string(), wait: v.string(), timedOut: v.boolean() }))),
  commands: v.optional(v.array(commandSchema2)),
});

/** Version 2 adds branches, queued plays, `skipLine`, and the handlers that commands came from. */
export const traceSchema2 = v.object({
  ...traceSchema.entries,
  version: v.literal(2),
  clock: v.optional(v.object({ ...clockSchema.entries, takesJumps: v.optional(v.boolean()) })),
  start: v.object({ ...startSchema.entries, state: state2, isQueued: v.optional(v.boolean()) }),
  frames: v.array(frameSchema2),
});

/**
 * The lowest version that holds a trace. A release that reads only version 1 drops the fields that it does not know,
 * and would replay such a trace wrongly. Given version 2, it tells the user to update.
 */
export function versionFor({ frames, start }: Pick<Trace, 'frames' | 'start'>): number {
  const isNew = ({ call, handlers }: TraceCommand): boolean =>
    handlers !== undefined || call.name === 'skipLine' || 'isQueued' in call;
  const hasNew = frames.some(({ pathTime, commands }) => pathTime !== undefined || commands?.some(isNew));
  return hasNew || start.isQueued === true || start.snapshot.path ? 2 : 1;
}
