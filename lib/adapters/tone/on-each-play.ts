import type { BaseContext } from 'tone';
import type { PlaybackPlan, ToolMixer } from '../../audio/index.js';
import type { Director, PlaybackInfo } from '../../index.js';

/** A message from the audio thread takes up to this many seconds to reach a page that is busy with a frame. */
const MESSAGE_SECONDS = 0.05;

/** The seconds by which the mixer must delay its output, so that Tone can react to a pause or a seek before it is heard. */
export function outputDelayFor({ rawContext }: BaseContext): number {
  return MESSAGE_SECONDS + ((rawContext as Partial<AudioContext>).baseLatency ?? 0);
}

/**
 * Calls `onStart` for the play that is under way, and for each later play. `onStart` is given the play's plan, which only
 * a play on a mixer has, and may return a cleanup. The function that this returns stops the calls, and runs the latest
 * cleanup. A video export causes no call, because it makes no live sound.
 */
export function onEachPlay(
  director: Director,
  onStart: (plan: PlaybackPlan | undefined) => (() => void) | undefined,
): () => void {
  let cleanUp: (() => void) | undefined;
  const onPlay = (playback: PlaybackInfo | undefined): void => {
    const mixer: Partial<ToolMixer> | undefined = director.options.audio;
    cleanUp = playback?.isExport ? undefined : onStart(mixer?.planOf?.(playback));
  };
  const { play } = director.status;
  if (play) onPlay(play.playback);
  const stopObserving = director.observe({ onPlay });
  return () => {
    stopObserving();
    cleanUp?.();
    cleanUp = undefined;
  };
}
