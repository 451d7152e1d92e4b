import type { BaseContext } from 'tone';
import type { PlaybackPlan, ToolMixer } from '../../audio/index.js';
import { Director, type PlaybackInfo } from '../../index.js';

/** The seconds that the audio thread's report of a command needs to reach a page that is busy with a frame. */
const REPORT_SECONDS = 0.05;

/** How long the mixer must delay its output, so that Tone learns of each command in time. It includes one buffer. */
export function outputDelayFor({ rawContext }: BaseContext): number {
  return REPORT_SECONDS + ((rawContext as Partial<AudioContext>).baseLatency ?? 0);
}

export function checkDirector(director: unknown, caller: string): void {
  if (!(director instanceof Director)) throw new TypeError(`${caller} needs a Director first.`);
}

/**
 * Calls `begin` for the present play and each later one, until the returned function is called. That call also runs the
 * cleanup that `begin` returned last. Only a play on a mixer has a plan. A video export is skipped, because it is silent.
 */
export function eachPlay(
  director: Director,
  begin: (plan: PlaybackPlan | undefined) => (() => void) | undefined,
): () => void {
  let end: (() => void) | undefined;
  const onPlay = (playback: PlaybackInfo | undefined): void => {
    const mixer: Partial<ToolMixer> | undefined = director.options.audio;
    end = playback?.isExport ? undefined : begin(mixer?.planOf?.(playback));
  };
  const { play } = director.status;
  if (play) onPlay(play.playback);
  const stopObserving = director.observe({ onPlay });
  return () => {
    stopObserving();
    end?.();
    end = undefined;
  };
}
