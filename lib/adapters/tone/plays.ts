import type { BaseContext } from 'tone';
import type { Mixer } from '../../audio/public.js';
import { Director } from '../../index.js';

type MixerPlayback = ReturnType<Mixer['open']>;
export type Plan = NonNullable<MixerPlayback['plan']>;
export type Passage = ReturnType<Plan['passages']>[number];

/** The notice, in seconds, in which the audio thread's report reaches the page and a busy frame lets it be read. */
const REPORT_SECONDS = 0.05;

/** How far ahead of the sound a follower has to hear of a command. The device renders a buffer at a time. */
export function noticeOn({ rawContext }: BaseContext): number {
  return REPORT_SECONDS + ((rawContext as Partial<AudioContext>).baseLatency ?? 0);
}

export function checkDirector(director: unknown, caller: string): void {
  if (!(director instanceof Director)) throw new TypeError(`${caller} needs a Director first.`);
}

/**
 * Calls `begin` for the play under way and each later one, until the function that it gives is called. A play that is
 * not on a mixer has no plan. What `begin` gives is called if its play is still the last one by then. The play of a
 * video export is left out, since it makes no live sound.
 */
export function eachPlay(director: Director, begin: (plan: Plan | undefined) => (() => void) | undefined): () => void {
  const isUnderWay = ['loading', 'playing', 'waiting', 'paused'].includes(director.state);
  const beginIfLive = (playback: MixerPlayback | undefined): ReturnType<typeof begin> =>
    playback && 'isExport' in playback ? undefined : begin(playback?.plan);
  let end = isUnderWay ? beginIfLive(director.playback) : undefined;
  const subscription = director.play$.subscribe((playback) => (end = beginIfLive(playback)));
  return () => {
    subscription.unsubscribe();
    end?.();
    end = undefined;
  };
}
