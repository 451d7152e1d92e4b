import type { Steadiness } from '../analysis/analysed-signal.js';
import type { GrainChain } from './grain-chain.js';

/** The combined attacks and steadiness of the chain `first` and of the chains that are linked after it. */
export class JointAnalysis {
  /** Attacks in different chains that are less than `sameAttack` frames apart count as one attack. */
  constructor(
    private readonly first: GrainChain,
    private readonly sameAttack: number,
  ) {}

  nextAttack(after: number, limit: number): number {
    let attack = limit;
    for (let chain: GrainChain | undefined = this.first; chain; chain = chain.next) {
      let own = chain.signal.nextAttack(after, attack);
      while (own < attack && this.#hasEarlierTwin(chain, own)) own = chain.signal.nextAttack(own, attack);
      attack = own;
    }
    return attack;
  }

  /** The highest steadiness among the chains. A chord needs its long window, and attacks stay sharp with any window. */
  steadinessAt(frame: number): Steadiness {
    let steadiest = 0;
    for (let chain: GrainChain | undefined = this.first; chain; chain = chain.next)
      steadiest = Math.max(steadiest, chain.signal.steadinessAt(frame));
    return steadiest as Steadiness;
  }

  #hasEarlierTwin(owner: GrainChain, attack: number): boolean {
    for (let chain: GrainChain | undefined = this.first; chain; chain = chain.next)
      if (chain !== owner && chain.signal.nextAttack(attack - this.sameAttack, attack) < attack) return true;
    return false;
  }
}
