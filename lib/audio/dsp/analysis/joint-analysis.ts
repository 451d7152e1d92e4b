import type { GrainChain } from '../stretch/grain-chain.js';
import type { Analysis, Steadiness } from './analysed-signal.js';

/** The attacks and the steadiness of a chain's material together with that of the chains after it. */
export class JointAnalysis implements Analysis {
  /** Attacks of different chains that are less than `sameAttack` frames apart are one hit, found twice. */
  constructor(
    private readonly first: GrainChain,
    private readonly sameAttack: number,
  ) {}

  nextAttack(after: number, limit: number): number {
    let attack = limit;
    for (let chain: GrainChain | undefined = this.first; chain; chain = chain.next) {
      let own = chain.material.nextAttack(after, attack);
      while (own < attack && this.#hasEarlierTwin(chain, own)) own = chain.material.nextAttack(own, attack);
      attack = own;
    }
    return attack;
  }

  /** That of the steadiest: attacks are guarded whatever the window, and chords are not. */
  steadinessAt(frame: number): Steadiness {
    let steadiest = 0;
    for (let chain: GrainChain | undefined = this.first; chain; chain = chain.next)
      steadiest = Math.max(steadiest, chain.material.steadinessAt(frame));
    return steadiest as Steadiness;
  }

  #hasEarlierTwin(owner: GrainChain, attack: number): boolean {
    for (let chain: GrainChain | undefined = this.first; chain; chain = chain.next)
      if (chain !== owner && chain.material.nextAttack(attack - this.sameAttack, attack) < attack) return true;
    return false;
  }
}
