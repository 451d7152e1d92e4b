import { type AudioLoader, createMixer } from '../../../audio/index.js';
import type { Timeline } from '../../../core/index.js';
import { Director, type DirectorOptions, type PlayOptions } from '../../../runtime/index.js';
import { VirtualDevice } from '../device/virtual-device.js';
import type { ReplayAudio } from './replay-audio.js';
import type { Trace, TraceFrame } from '../trace/trace-types.js';

/** A longer gap between two plays is cut to this length, so that the device does not have to render all of it. */
const LONGEST_IDLE_MS = 1000;
/** If the audio clock falls behind by less than this between two frames, that is jitter and not a dropout. */
const LEAST_DROPOUT_MS = 4;

/** Plays the real mixer on a virtual device with the tester's latency, which stops whenever the tester's did. */
export async function simulatedAudio(
  trace: Trace,
  timeline: Timeline,
  options: DirectorOptions,
  load: AudioLoader,
  record: boolean | undefined,
): Promise<ReplayAudio> {
  const { device: facts, frames, start } = trace;
  const granularity = Math.min(0.5, facts.baseLatency ?? 0.01);
  const latencies = frames.flatMap(({ latencyMs }) => latencyMs ?? []).sort((a, b) => a - b);
  // Take the median latency, minus half a buffer. `currentTime` moves a whole buffer at a time, so on average the
  // recorded latency is too high by that much.
  const latency = Math.min(2, Math.max(0, (latencies[latencies.length >> 1] ?? 40) / 1000 - granularity / 2));
  const device = new VirtualDevice({ sampleRate: facts.sampleRate, granularity, latency, record });
  const mixer = createMixer({ context: device.context, load });
  mixer.audioOffset = facts.audioOffset ?? 0;
  await mixer.preload(timeline);
  const director = new Director(timeline, { ...options, audio: mixer });

  let pageMs = start.pageMs ?? frames[0]?.pageMs ?? 0;
  /** A `play` command that is put off until the tester's sound was ready. */
  let delayed: { readonly atMs: number; readonly options: PlayOptions } | undefined;
  const advanceDevice = (toMs: number): void => {
    device.advance(Math.max(0, toMs - pageMs));
    pageMs = Math.max(toMs, pageMs);
  };
  const delayMs = (latency + granularity / 2 + mixer.audioOffset) * 1000;

  return {
    director,
    device,
    joinPlay() {
      void director.play();
      device.advance(Math.max(0, delayMs - (start.answer?.lead ?? 0) * 1000));
    },

    play(index, options) {
      if (delayed) {
        const choices = [...(delayed.options.choices ?? []), ...(options.choices ?? [])];
        delayed = { ...delayed, options: { ...delayed.options, choices } };
        return;
      }
      const heardMs = director.status.play ? undefined : soundStartMs(trace, index, timeline);
      if (heardMs !== undefined && heardMs - delayMs > pageMs) delayed = { atMs: heardMs - delayMs, options };
      else void director.play(options);
    },

    advanceTo(index) {
      const frame = frames[index]!;
      if (!director.status.play) pageMs = Math.max(pageMs, frame.pageMs - LONGEST_IDLE_MS);
      if (delayed && delayed.atMs <= frame.pageMs) {
        const { atMs, options } = delayed;
        advanceDevice(atMs);
        delayed = undefined;
        void director.play(options);
      }
      const lostMs = timeLostMs(frames[index - 1], frame);
      if (lostMs >= LEAST_DROPOUT_MS) {
        device.frozen = true;
        advanceDevice(Math.min(frame.pageMs, pageMs + lostMs));
        device.frozen = false;
      }
      advanceDevice(frame.pageMs);
      device.state = frame.contextState ?? 'running';
      return device.nowMs;
    },
  };
}

function timeLostMs(before: TraceFrame | undefined, frame: TraceFrame): number {
  if (before?.contextTime === undefined || frame.contextTime === undefined) return 0;
  return frame.pageMs - before.pageMs - (frame.contextTime - before.contextTime) * 1000;
}

/**
 * The page time at which the play that starts at frame `from` was first heard. Undefined if another command or a
 * fallback came first.
 */
function soundStartMs({ frames, clock }: Trace, from: number, timeline: Timeline): number | undefined {
  if (frames[from]!.commands!.at(-1)!.call.name !== 'play') return undefined;
  const { pictureTime, pathTime = pictureTime } = frames[from]!;
  const origin = timeline.runningTime(pictureTime);
  /** Converts the clock's positions to story time, up to the next jump. */
  const shift = clock?.takesJumps ? pictureTime - pathTime : 0;
  for (let index = from + 1; index < frames.length; index++) {
    const { answer, commands, driver, pageMs } = frames[index]!;
    if (!answer || driver === 'fallback') break;
    const played =
      (timeline.runningTime(answer.position === undefined ? 0 : answer.position + shift) - origin) *
      answer.liveDilation;
    if (played > 0) return pageMs + (answer.lead - played) * 1000;
    if (commands?.some(({ call }) => call.name !== 'play' && call.name !== 'resume')) break;
  }
  return undefined;
}
