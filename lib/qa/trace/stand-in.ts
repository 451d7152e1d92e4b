/** The two things that can take the place of a tester's audio in a replay. */
import type { AudioLoader } from '../../audio/load-source.js';
import { createMixer } from '../../audio/mixer.js';
import type { Director } from '../../director/director.js';
import type { ClockSource } from '../../sync/clock-source.js';
import type { Warning } from '../../time/warning.js';
import type { Timeline } from '../../timeline/timeline.js';
import { VirtualDevice } from '../device/virtual-device.js';
import { NO_ANSWER, ScriptedClock } from './scripted-clock.js';
import { isSoundFault } from './sound-faults.js';
import type { Answer, Trace, TraceFrame } from './trace.js';

export interface StandIn {
  readonly audio: ClockSource<Timeline> | undefined;
  readonly device: VirtualDevice | undefined;
  /** Starts a play where the trace begins, in the middle of one. */
  join(director: Director): void;
  /** Lets time pass up to a frame, and gives its timestamp. */
  reach(index: number, director: Director): number;
  /** Gives the `play` that comes before a frame, now or when the tester's sound was ready for it. */
  play(index: number, director: Director): void;
}

/** Gives the answers that the tester's clock gave, whichever kind that was. */
export function recordedAnswers({ clock: kind, start, frames }: Trace): StandIn {
  const clock = new ScriptedClock(kind ?? { wraps: true });
  return {
    audio: kind && clock,
    device: undefined,
    play: (_, director) => void director.play(),

    join(director) {
      const { pageMs = frames[0]?.pageMs, phase, answer, rewound = 0, snapshot } = start;
      void director.play();
      if (pageMs === undefined || start.state === 'loading') return;
      // Frames of no length lead the follower into its phase, and move nothing.
      const prime = (primer: Partial<Answer>): void => {
        clock.answer = { ...NO_ANSWER, liveDilation: answer?.liveDilation ?? 1, ...primer };
        director.update(pageMs);
      };
      if (phase === 'following') prime({ status: 'open', position: snapshot.storyTime });
      else prime({ status: 'failed' });
      if (phase === 'joining') prime({ status: 'ready' });
      clock.rewoundBefore = rewound;
    },

    reach(index, director) {
      const { answer, warnings = [], pageMs } = frames[index]!;
      clock.answer = answer ?? clock.answer;
      for (const fault of warnings.filter(isSoundFault)) director.warn((clock.fault = fault as Warning));
      return pageMs;
    },
  };
}

/** The longest that a rest between plays is wound through. */
const LONGEST_REST_MS = 1000;
/** A device that loses less than this between two frames has not stood still; its clock is only noisy. */
const LEAST_DROPOUT_MS = 4;

/** Plays the real mixer on a virtual device with the tester's latency, which stops whenever the tester's did. */
export async function mixerOnDevice(
  { device: facts, frames, start }: Trace,
  timeline: Timeline,
  load: AudioLoader,
  record: boolean | undefined,
): Promise<StandIn> {
  const granularity = Math.min(0.5, facts.baseLatency ?? 0.01);
  const latencies = frames.flatMap(({ latencyMs }) => latencyMs ?? []).sort((a, b) => a - b);
  // On average, `currentTime` is half a buffer further ahead than it need be.
  const latency = Math.min(2, Math.max(0, (latencies[latencies.length >> 1] ?? 40) / 1000 - granularity / 2));
  const device = new VirtualDevice({ sampleRate: facts.sampleRate, granularity, latency, record });
  const mixer = createMixer({ context: device.context, load });
  mixer.audioOffset = facts.audioOffset ?? 0;
  await mixer.preload(timeline);

  let pageMs = start.pageMs ?? frames[0]?.pageMs ?? 0;
  let playMs: number | undefined;
  const windTo = (toMs: number): void => {
    device.advance(Math.max(0, toMs - pageMs));
    pageMs = Math.max(toMs, pageMs);
  };
  const wayMs = (latency + granularity / 2 + mixer.audioOffset) * 1000;

  return {
    audio: mixer,
    device,
    join(director) {
      void director.play();
      device.advance(Math.max(0, wayMs - (start.answer?.lead ?? 0) * 1000));
    },

    play(index, director) {
      if (playMs !== undefined) return;
      const heardMs = director.workings.run ? undefined : soundStartMs(frames, index, timeline);
      if (heardMs !== undefined && heardMs - wayMs > pageMs) playMs = heardMs - wayMs;
      else void director.play();
    },

    reach(index, director) {
      const frame = frames[index]!;
      if (!director.workings.run) pageMs = Math.max(pageMs, frame.pageMs - LONGEST_REST_MS);
      if (playMs !== undefined && playMs <= frame.pageMs) {
        windTo(playMs);
        playMs = undefined;
        void director.play();
      }
      const lostMs = timeLostMs(frames[index - 1], frame);
      if (lostMs >= LEAST_DROPOUT_MS) {
        device.frozen = true;
        windTo(Math.min(frame.pageMs, pageMs + lostMs));
        device.frozen = false;
      }
      windTo(frame.pageMs);
      device.state = frame.contextState ?? 'running';
      return device.nowMs;
    },
  };
}

function timeLostMs(before: TraceFrame | undefined, frame: TraceFrame): number {
  if (before?.contextTime === undefined || frame.contextTime === undefined) return 0;
  return frame.pageMs - before.pageMs - (frame.contextTime - before.contextTime) * 1000;
}

/** The page time at which the sound of a play was first heard, unless something else happened before that. */
function soundStartMs(frames: readonly TraceFrame[], from: number, timeline: Timeline): number | undefined {
  if (frames[from]!.commands!.at(-1)!.call.name !== 'play') return undefined;
  const origin = timeline.runningTime(frames[from]!.pictureTime);
  for (let index = from + 1; index < frames.length; index++) {
    const { answer, commands, driver, pageMs } = frames[index]!;
    if (!answer || driver === 'fallback') break;
    const played = (timeline.runningTime(answer.position ?? 0) - origin) * answer.liveDilation;
    if (played > 0) return pageMs + (answer.lead - played) * 1000;
    if (commands?.some(({ call }) => call.name !== 'play' && call.name !== 'resume')) break;
  }
  return undefined;
}
