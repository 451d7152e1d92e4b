import { type AudioLoader, createMixer } from '../../../audio/index.js';
import type { Timeline } from '../../../core/index.js';
import { Director, type DirectorOptions } from '../../../runtime/index.js';
import { VirtualDevice } from '../device/virtual-device.js';
import type { ReplayAudio } from './replay-audio.js';
import type { Trace, TraceFrame } from '../trace/trace-types.js';

/** A longer gap between two plays is cut to this length, so that the device does not have to render all of it. */
const LONGEST_IDLE_MS = 1000;
/** If the audio clock falls behind by less than this between two frames, that is jitter and not a dropout. */
const LEAST_DROPOUT_MS = 4;

/** Plays the real mixer on a virtual device with the tester's latency, which stops whenever the tester's did. */
export async function simulatedAudio(
  { device: facts, frames, start }: Trace,
  timeline: Timeline,
  options: DirectorOptions,
  load: AudioLoader,
  record: boolean | undefined,
): Promise<ReplayAudio> {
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
  let playMs: number | undefined;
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

    play(index) {
      if (playMs !== undefined) return;
      const heardMs = director.status.play ? undefined : soundStartMs(frames, index, timeline);
      if (heardMs !== undefined && heardMs - delayMs > pageMs) playMs = heardMs - delayMs;
      else void director.play();
    },

    advanceTo(index) {
      const frame = frames[index]!;
      if (!director.status.play) pageMs = Math.max(pageMs, frame.pageMs - LONGEST_IDLE_MS);
      if (playMs !== undefined && playMs <= frame.pageMs) {
        advanceDevice(playMs);
        playMs = undefined;
        void director.play();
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
