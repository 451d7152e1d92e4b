import type { Director } from '../../index.js';
import { checkDirector, eachPlay, noticeOn } from './plays.js';
import { contextFault } from './same-context.js';
import { TransportFollower } from './transport-follower.js';
import { checkTransport, type ToneTransport } from './transport-loan.js';

/** A Transport has one position, so the play that began last has it. */
const followers = /* @__PURE__ */ new WeakMap<ToneTransport, TransportFollower>();

/**
 * Makes Tone's Transport follow a director that plays on a mixer: its position is the story time, at the tempo that it
 * has when the play starts. When a play ends, it is stopped and has the game's tempo again, with the changes that the
 * game has scheduled. Returns a function that lets go.
 *
 * @example
 * ```ts
 * new Tone.Loop((time) => kick.triggerAttackRelease('C1', '8n', time), '4n').start(0);
 * driveTransport(director, Tone.getTransport());
 * ```
 */
export function driveTransport(director: Director, transport: ToneTransport): () => void {
  checkDirector(director, 'driveTransport');
  checkTransport(transport, 'driveTransport');
  return eachPlay(director, (plan) => {
    const { context } = transport;
    const fault = plan
      ? contextFault(transport, plan.context, "Tone's Transport")
      : "Tone's Transport follows only a director that plays on a mixer. Pass { audio: createMixer() }.";
    if (fault) director.warn({ code: plan ? 'bad-target' : 'no-audio', message: fault });
    if (!plan || fault) return undefined;
    followers.get(transport)?.close();
    const follower = new TransportFollower(transport, plan, context.lookAhead + noticeOn(context));
    followers.set(transport, follower);
    return () => follower.close();
  });
}
