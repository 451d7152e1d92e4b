import { createChannels, type Signal } from '../../../core/index.js';
import { type Attack, ATTACK_SPACING, findAttacks, type Pulse } from '../../dsp/analysis/attacks.js';
import type { PagedSource } from './paged-source.js';

/** The length at each end of a file whose power is compared. It holds one period of the lowest tone. */
const END_SECONDS = 0.06;
/** A file whose end has less than this fraction of the power of its start has decayed, and is not a seamless loop. */
const DECAYED = 0.25;
/**
 * Within this distance of the seam (where the file's end meets its start), a pulse of a low tone can be mistaken for an
 * attack, because the series of pulses seems to end there.
 */
const REACH_SECONDS = 1.2;
/** An attack counts as part of a tone only if one of the tone's pulses was found within this distance. */
const NEAR_SECONDS = 0.15;

export interface LoopSeam {
  /** The attacks of the file that disappear when the file loops. */
  readonly vanished: readonly Attack[];
  readonly pulses: readonly Pulse[];
}

/**
 * Analyses the place where a file's end meets its start. A file that is cut from a low tone, such as an engine loop,
 * starts with an attack when it plays once, but has no attack there while it loops.
 */
export function* analyseSeam(source: PagedSource, attacks: readonly Attack[]): Generator<void, LoopSeam> {
  const { length, sampleRate } = source;
  const end = Math.min(length, Math.round(END_SECONDS * sampleRate));
  const mayBeCut = attacks.length > 0 && attacks[0]!.frame < end;
  if (!mayBeCut || powerOf(source, length - end, end) < DECAYED * powerOf(source, 0, end))
    return { vanished: [], pulses: [] };

  const reach = Math.min(length, Math.round(REACH_SECONDS * sampleRate));
  const found = yield* findAttacks(repeated(source, -reach), 2 * reach, sampleRate);
  const inFile = (frame: number): number => (frame - reach + length) % length;
  const distance = (a: number, b: number): number => Math.min(Math.abs(a - b), length - Math.abs(a - b));
  const hasNear = (others: readonly { frame: number }[], frame: number, seconds: number): boolean =>
    others.some((other) => distance(inFile(other.frame), frame) < seconds * sampleRate);
  const vanishes = ({ frame }: Attack): boolean =>
    distance(frame, 0) < reach &&
    hasNear(found.pulses, frame, NEAR_SECONDS) &&
    !hasNear(found.attacks, frame, ATTACK_SPACING);
  return {
    vanished: attacks.filter(vanishes),
    pulses: found.pulses.map((pulse) => ({ ...pulse, frame: inFile(pulse.frame) })),
  };
}

function powerOf(signal: Signal, start: number, count: number): number {
  const channels = createChannels(signal.channelCount, count);
  signal.read(start, count, channels, 0);
  return channels.reduce((total, samples) => samples.reduce((sum, sample) => sum + sample * sample, total), 0);
}

/** The file repeated endlessly in both directions. Frame 0 is the file's frame `origin`. */
function repeated(source: PagedSource, origin: number): Signal {
  const { length, channelCount } = source;
  return {
    channelCount,
    read(start, count, out, offset) {
      for (let done = 0; done < count;) {
        const from = (((origin + start + done) % length) + length) % length;
        const frames = Math.min(count - done, length - from);
        source.read(from, frames, out, offset + done);
        done += frames;
      }
    },
  };
}
