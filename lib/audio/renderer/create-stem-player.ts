import { type CompiledStem, TimeMap, type Transport } from '../../core/index.js';
import { shortestWindow, STEADIEST } from '../dsp/analysis/analysed-signal.js';
import { Spectrogram } from '../dsp/analysis/spectrogram.js';
import { PlainPlayer, type Player } from '../dsp/player.js';
import { Stretcher } from '../dsp/stretch/stretcher.js';
import { Varispeed } from '../dsp/varispeed.js';
import { Clip } from './clip.js';
import { StemPositionMap } from './position-map.js';
import { PrefetchPlanner } from './prefetch/prefetch-planner.js';
import { Triggers } from './real-time-player.js';
import type { Soundtrack } from './soundtrack.js';
import { FileMaterial } from './sources/analysed-file.js';
import { LoopedMaterial } from './sources/looped-signal.js';
import type { SoundFile } from './sources/sound-file.js';
import { BLOCK_FRAMES, declickFrames, type Layout } from './stem.js';
import type { Linkable } from './stretch-links.js';
import { Submix } from './submix.js';
import { clipsOverLimit } from './voice-limit.js';
import { WaitingPlayer } from './waiting-player.js';

/** Places the clips of one stem whose files are at hand, behind the player for its mode. */
export function layOut(
  { duration, stems, hasWaits }: Soundtrack,
  index: number,
  files: ReadonlyMap<string, SoundFile>,
  transport: Transport,
  map: TimeMap,
  sampleRate: number,
): Layout {
  const { mode, content, clips: plans } = stems[index]!;
  const over = clipsOverLimit(stems[index]!, map, (src) => {
    const source = files.get(src)?.source;
    return source ? source.length / source.sampleRate : 0;
  });
  const runningDuration = map.runningTime(duration);
  // A real-time stem is laid out in running time, as if the curve were flat.
  const stemMap = mode === 'realtime' ? new TimeMap([{ from: 0, dilation: 1, growth: 0 }]) : map;
  const end = mode === 'realtime' ? runningDuration : duration;
  const clips = plans
    .filter((plan) => plan.at < end && files.has(plan.src) && !over.has(plan))
    .map((plan) => {
      const clipEnd = mode === 'trigger' ? plan.at + runningDuration - map.runningTime(plan.at) : end;
      return new Clip(plan, new FileMaterial(files.get(plan.src)!, plan, content), sampleRate, clipEnd);
    });

  const createCourse = (): StemPositionMap => new StemPositionMap(transport, stemMap, sampleRate, mode === 'realtime');
  const course = createCourse();
  const streamed = clips.filter((clip) => clip.demand);
  const mayLink = mode === 'stretch' && stems.some((other, place) => place !== index && other.mode === 'stretch');
  const linkable = mayLink && clips.length > 0 ? createLinkable(clips, course, sampleRate, index) : undefined;
  return {
    player:
      mode === 'realtime' && hasWaits
        ? new WaitingPlayer(clips, course)
        : (linkable?.stretcher ?? createPlayer(mode, clips, course, sampleRate, index)),
    linkable,
    clips,
    stopsAtWaits: mode === 'stretch' || mode === 'varispeed',
    course,
    forecast: streamed.length > 0 ? new PrefetchPlanner(streamed, createCourse(), sampleRate) : undefined,
  };
}

function createLinkable(clips: readonly Clip[], course: StemPositionMap, sampleRate: number, index: number): Linkable {
  // The spectrogram reads ahead of the stretcher, so the submix keeps twice as much.
  const submix = new Submix(clips, 4 * (shortestWindow(sampleRate) << STEADIEST));
  const material = new LoopedMaterial(submix, course.loop);
  const stretcher = new Stretcher(material, course, sampleRate, index * BLOCK_FRAMES);
  return { stretcher, course, submix, spectrogram: new Spectrogram(material, sampleRate) };
}

function createPlayer(
  mode: CompiledStem['mode'],
  clips: readonly Clip[],
  course: StemPositionMap,
  sampleRate: number,
  index: number,
): Player {
  if (mode === 'trigger') return new Triggers(clips, course, declickFrames(sampleRate));
  const material = new LoopedMaterial(new Submix(clips, 2 * (shortestWindow(sampleRate) << STEADIEST)), course.loop);
  if (mode === 'realtime') return new PlainPlayer(material, course);
  return mode === 'varispeed'
    ? new Varispeed(material, course)
    : new Stretcher(material, course, sampleRate, index * BLOCK_FRAMES);
}
