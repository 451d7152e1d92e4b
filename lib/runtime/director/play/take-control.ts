import type { ControlSettings, DirectorControl } from '../control.js';
import type { PlayRunner } from './play-runner.js';

/** See `Director.takeControl`. `play` is the director's own `play()`, which the settings may replace. */
export function takeControl(
  runner: PlayRunner,
  settings: ControlSettings,
  play: DirectorControl['play'],
): DirectorControl {
  const { position } = runner;
  const { playhead } = position;
  const control: DirectorControl = {
    play,
    queue: ({ choices } = {}) => runner.playOrResume(choices, 'tool'),
    takeTurn(turn) {
      runner.takeTurn(turn);
      runner.publishState();
    },
    interrupt() {
      const settle = runner.play?.settle;
      if (runner.play) runner.play.settle = () => undefined;
      runner.stop();
      return (outcome) => settle?.(outcome);
    },
    setTimeline(timeline, { soundsAlike = false, onWarning } = {}) {
      runner.setTimeline(timeline, soundsAlike, undefined, onWarning);
      runner.publishState();
    },
    scrubPicture: (storyTime) => position.seek(storyTime),
    scrubSound(from, to) {
      if (runner.state === 'paused') runner.play!.scrubSound(from, to);
    },
    endScrub: () => runner.play?.endScrub(),
    restoreWaits() {
      playhead.waits.forgetReleasesBefore(Infinity);
      playhead.waits.seek(playhead.pathTime, playhead.path.legAt(playhead.shown.value));
    },
    forgetChoicesAhead() {
      if (position.askAhead()) runner.play?.syncPlayback(true);
    },
    setHidden(isHidden) {
      runner.play?.setPaused('hidden', isHidden);
      runner.publishState();
    },
    explainMissingSound(reason) {
      const { play } = runner;
      if (play?.missingSound.isMissing) play.missingSound.raise(reason, play.follower.awaitsAudio);
    },
    release: () => runner.tools.remove(control),
  };
  runner.tools.add(control, settings);
  return control;
}
