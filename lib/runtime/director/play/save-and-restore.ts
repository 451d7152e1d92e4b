import type { SavedPosition } from '../../saving/corrected-timeline.js';
import type { Snapshot } from '../../saving/snapshot-format.js';
import { readSnapshot, refuse, writeSnapshot } from '../../saving/snapshot.js';
import { loopRange } from '../options.js';
import type { PlayRunner } from './play-runner.js';

const START: SavedPosition = { storyTime: 0, passedCues: [], owedCues: [], passedWaits: [] };

/** See `Director.save`. */
export function save(runner: PlayRunner): Snapshot {
  const { position, state, loop } = runner;
  const isAtStart = !runner.hasStartPosition && (state === 'idle' || state === 'stopped');
  const saved = isAtStart ? START : position.save(runner.streams.cues.undelivered);
  const dilation = runner.play?.follower.dilationRamp ?? runner.nextDilation;
  const rtpcs = runner.rtpcs.overrides;
  return writeSnapshot({ ...saved, ...runner.flow.save(), loop, dilation, rtpcs }, position.timeline);
}

/** See `Director.restore`. */
export function restore(runner: PlayRunner, snapshot: Snapshot): void {
  const { position } = runner;
  runner.applyCorrection();
  const saved = readSnapshot(snapshot, position.timeline);
  if (runner.isDisposed) return;
  try {
    loopRange(saved.loop, position.timeline.duration);
  } catch {
    refuse('Its loop lies outside this timeline. Play this one from the start.');
  }
  const place = position.locate(saved) ?? refuse('Its choices do not fit this document. Play this one from the start.');
  runner.command({ name: 'restore', snapshot }, () => {
    runner.setLoop(saved.loop);
    position.restore(saved, runner.streams.cues.undelivered, place);
    runner.flow.restore(saved);
    if (runner.play) runner.play.follower.dilationRamp = saved.dilation;
    else runner.nextDilation = saved.dilation;
    runner.followJump();
    runner.rtpcs.overrides = saved.rtpcs;
  });
}
