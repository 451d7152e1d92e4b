import type { AudioLoader } from '../../../audio/index.js';
import { checkTimeline, type Timeline } from '../../../core/index.js';
import { decodeText } from '../../../formats/index.js';
import {
  type Director,
  type DirectorOptions,
  type Frame,
  type Snapshot,
  SnapshotError,
} from '../../../runtime/index.js';
import type { VirtualDevice } from '../device/virtual-device.js';
import { CommandFeed, giveCommand } from './command-feed.js';
import { simulatedAudio } from './simulated-audio.js';
import { readTrace, throwBadTrace } from '../trace/read-trace.js';
import { recordedAudio } from './recorded-audio.js';
import type { ReplayAudio } from './replay-audio.js';
import type { Trace, TraceFrame } from '../trace/trace-types.js';

/** Settings for {@link replayTrace}. All are optional. */
export interface ReplayOptions extends Pick<DirectorOptions, 'bind' | 'timeScale'> {
  /**
   * Serves the audio files. With it, the real mixer plays them on a virtual device that is made like the tester's, and
   * the document may have been changed. Without it, the director gets exactly the clock answers that the tester's got.
   */
  readonly load?: AudioLoader;
  /** Whether that device keeps its `recording`. By default, false. */
  readonly record?: boolean;
}

/** One frame of a replay. */
export interface ReplayedFrame {
  /** The frame as the replay computes it. The object is reused. */
  readonly frame: Frame;
  /** The same frame as the tester's trace has it. */
  readonly recorded: TraceFrame;
}

/** A tester's run, ready to be stepped through. */
export interface Replay {
  /** The director of the replay. Subscribe to it as the game does, but give it no commands: it gets the recorded ones. */
  readonly director: Director;
  /** The device that the mixer plays on, with the option `load`. */
  readonly device: VirtualDevice | undefined;
  /** Updates the director for each frame of the trace. It can be iterated only once. */
  readonly frames: Generator<ReplayedFrame, void>;
}

/** Times within this many seconds count as equal, because decoders disagree on a file's length by a few samples. */
const SAME_LENGTH = 0.002;

/**
 * Runs a director through the frames, the commands and the audio clock of a trace, in virtual time. It works in Node.
 *
 * @param trace A trace, or the text or the bytes of its file.
 * @example
 * ```ts
 * const { frames } = await replayTrace(await readFile('intro.trace.json'), timeline, { bind: stage });
 * for (const { frame, recorded } of frames) console.log(frame.storyTime, recorded.pictureTime);
 * ```
 */
export async function replayTrace(
  trace: Trace | string | Uint8Array,
  timeline: Timeline,
  { bind, timeScale, load, record }: ReplayOptions = {},
): Promise<Replay> {
  const read = readTrace(trace instanceof Uint8Array ? (await decodeText(trace)).text : trace);
  checkTimeline(timeline);
  if (!load) checkSameCinematic(read, timeline);
  const options = { ...read.options, bind, timeScale };
  const audio = load
    ? await simulatedAudio(read, timeline, options, load, record)
    : recordedAudio(read, timeline, options);
  const { director, device } = audio;

  const { snapshot, loop, state, phase, isQueued } = read.start;
  const isPlaying = phase !== undefined;
  // Between plays, a snapshot at the end only means that the last play is over, so it is not restored.
  if (isPlaying || snapshot.storyTime < read.duration) startFrom(snapshot, director);
  else for (const [choice, wait] of snapshot.hiddenChoices ?? []) director.hideChoice(choice, wait ?? undefined);
  director.loop = loop;
  if (isQueued) giveCommand(director, { name: 'play', isQueued });
  else if (isPlaying) audio.joinPlay();
  if (state === 'paused') giveCommand(director, { name: wasOnlyHidden(read) ? 'hide' : 'pause' });
  return { director, device, frames: replayFrames(read, audio) };
}

/** Whether a trace begins paused only because its page was hidden. Such a page has no frames until it is shown again. */
function wasOnlyHidden({ frames: [first] }: Trace): boolean {
  return first?.state !== 'paused' && (first?.commands ?? []).some(({ call }) => call.name === 'show');
}

/**
 * Restores a snapshot. A snapshot at time 0 need not match the timeline, because the viewer's test card adds cues to
 * the document that it plays.
 */
function startFrom(snapshot: Snapshot, director: Director): void {
  try {
    director.restore(snapshot);
  } catch (error) {
    if (!(error instanceof SnapshotError)) throw error;
    if (snapshot.storyTime > 0)
      throwBadTrace(
        "It begins in the middle of a cinematic with other cues, lines or waits. Use the tester's document.",
      );
    director.seek(0);
  }
}

function checkSameCinematic({ name, duration, runningDuration }: Trace, timeline: Timeline): void {
  const runs = timeline.runningTime(timeline.duration);
  const differs = Math.max(Math.abs(duration - timeline.duration), Math.abs(runningDuration - runs)) > SAME_LENGTH;
  if (name === timeline.name && !differs) return;
  const describe = (title: string | undefined, story: number, running: number): string =>
    `${title === undefined ? 'a cinematic' : `"${title}"`} of ${story.toFixed(3)} s that runs for ${running.toFixed(3)} s`;
  throwBadTrace(
    `It is of ${describe(name, duration, runningDuration)}, and this is ${describe(timeline.name, timeline.duration, runs)}. Use the tester's document and language, or pass "load" to try this one under the same conditions.`,
  );
}

function* replayFrames({ frames }: Trace, audio: ReplayAudio): Generator<ReplayedFrame, void> {
  const { director } = audio;
  const commands = new CommandFeed(audio);
  for (const [index, recorded] of frames.entries()) {
    const nowMs = audio.advanceTo(index);
    commands.beforeUpdate(recorded, index);
    director.bypass = recorded.driver === 'bypass';
    const frame = director.update(nowMs);
    commands.afterUpdate();
    yield { frame, recorded };
  }
}
