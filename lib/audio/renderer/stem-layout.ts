import { TimeMap, type Transport } from '../../core/index.js';
import { shortestWindow, STEADIEST } from '../dsp/analysis/analysed-signal.js';
import { Spectrogram } from '../dsp/analysis/spectrogram.js';
import { BLOCK_FRAMES, PlainPlayer, type Player } from '../dsp/player.js';
import { Stretcher } from '../dsp/stretch/stretcher.js';
import { Varispeed } from '../dsp/varispeed.js';
import { Clip } from './clip.js';
import { StemPositionMap } from './position-map.js';
import { PrefetchPlanner } from './prefetch/prefetch-planner.js';
import { RealTimePlayer } from './real-time-player.js';
import type { Soundtrack } from './soundtrack.js';
import { LoopedSignal } from './sources/looped-signal.js';
import type { SoundFile } from './sources/sound-file.js';
import { declickFrames, type StemLayout } from './stem.js';
import { Submix } from './submix.js';
import { TriggerPlayer } from './trigger-player.js';
import { clipsOverLimit } from './voice-limit.js';

/** Places the clips of one stem whose files have arrived, and creates the player for the stem's mode. */
export function layOutStem(
  { duration, stems, hasWaits }: Soundtrack,
  index: number,
  files: ReadonlyMap<string, SoundFile>,
  transport: Transport,
  map: TimeMap,
  sampleRate: number,
): StemLayout {
  const { mode, content, clips: plans } = stems[index]!;
  const over = clipsOverLimit(stems[index]!, map, (src) => {
    const file = files.get(src);
    return file ? file.length / file.sampleRate : 0;
  });
  const runningDuration = map.runningTime(duration);
  // A real-time stem is laid out in running time, as if there were no dilation.
  const stemMap = mode === 'realtime' ? new TimeMap([{ from: 0, dilation: 1, growth: 0 }]) : map;
  const end = mode === 'realtime' ? runningDuration : duration;
  const clips = plans
    .filter((plan) => plan.at < end && files.has(plan.src) && !over.has(plan))
    .map((plan) => {
      const clipEnd = mode === 'trigger' ? plan.at + runningDuration - map.runningTime(plan.at) : end;
      return new Clip(plan, files.get(plan.src)!, content, sampleRate, clipEnd);
    });

  const createPositions = (): StemPositionMap =>
    new StemPositionMap(transport, stemMap, sampleRate, mode === 'realtime');
  const positions = createPositions();
  const streamed = clips.filter(({ file }) => file.requests);
  const prefetch = streamed.length > 0 ? new PrefetchPlanner(streamed, createPositions(), sampleRate) : undefined;
  const stopsAtWaits = mode === 'stretch' || mode === 'varispeed';
  const layoutWith = (player: Player, linkable?: StemLayout['linkable']): StemLayout => {
    return { player, linkable, clips, stopsAtWaits, positions, prefetch };
  };
  if (mode === 'trigger') return layoutWith(new TriggerPlayer(clips, positions, declickFrames(sampleRate)));
  if (mode === 'realtime' && hasWaits) return layoutWith(new RealTimePlayer(clips, positions));

  const mayLink = mode === 'stretch' && clips.length > 0 && stems.filter((stem) => stem.mode === mode).length > 1;
  // The spectrogram of a linkable stem reads ahead of the stretcher, so its submix caches twice as much.
  const submix = new Submix(clips, (mayLink ? 4 : 2) * (shortestWindow(sampleRate) << STEADIEST));
  const signal = new LoopedSignal(submix, positions.loop);
  if (mode === 'realtime') return layoutWith(new PlainPlayer(signal, positions));
  if (mode === 'varispeed') return layoutWith(new Varispeed(signal, positions));
  const stretcher = new Stretcher(signal, positions, sampleRate, index * BLOCK_FRAMES);
  if (!mayLink) return layoutWith(stretcher);
  return layoutWith(stretcher, { stretcher, positions, submix, spectrogram: new Spectrogram(signal, sampleRate) });
}
