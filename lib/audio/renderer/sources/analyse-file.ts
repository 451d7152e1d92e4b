import type { PcmAudio } from '../../../core/index.js';
import { STEADIEST } from '../../dsp/analysis/analysed-signal.js';
import { type Attack, ATTACK_SPACING, findAttacks } from '../../dsp/analysis/attacks.js';
import { cellFrames, findSteadiness } from '../../dsp/analysis/steadiness.js';
import type { Analysis } from '../soundtrack.js';
import { analyseSeam } from './loop-seam.js';
import { type Page, PAGE_FRAMES, PagedSource, type StoredFile } from './paged-source.js';

/**
 * A soft attack within this many seconds of a hard or stronger attack is dropped. A window that fits between the two
 * would be too short to separate the notes of a chord.
 */
const SOFT_SPACING = 0.115;
const MAX_RIVALS = Math.ceil(SOFT_SPACING / ATTACK_SPACING);

/** Finds the attacks and the steadiness of a file. Yields often, so that the caller can pause the work. */
export function analyseFile(data: PcmAudio | StoredFile): Generator<void, Analysis> {
  return analyseSource(new PagedSource(data), true);
}

function* analyseSource(source: PagedSource, isWholeFile: boolean): Generator<void, Analysis> {
  const { attacks, pulses } = yield* findAttacks(source, source.length, source.sampleRate);
  const seam = isWholeFile ? yield* analyseSeam(source, attacks) : { vanished: [], pulses: [] };
  const hard = attacks.filter((attack) => attack.isHard);
  const steadiness = yield* findSteadiness(source, source.length, source.sampleRate, hard, [...pulses, ...seam.pulses]);
  // Soft attacks are kept only in the steadiest sound. The longest window would smear them, but shorter ones do not.
  const cell = cellFrames(source.sampleRate);
  const room = SOFT_SPACING * source.sampleRate;
  const isKept = (attack: Attack, index: number): boolean => {
    const rivals = attacks.slice(Math.max(0, index - MAX_RIVALS), index + MAX_RIVALS + 1);
    const outranks = (rival: Attack): boolean => rival.isHard || rival.strength > attack.strength;
    const isSteady = steadiness[Math.floor(attack.frame / cell)] === STEADIEST;
    return isSteady && !rivals.some((rival) => Math.abs(rival.frame - attack.frame) < room && outranks(rival));
  };
  const kept = attacks.filter((attack, index) => attack.isHard || isKept(attack, index));
  const frames = Float64Array.from(kept, (attack) => attack.frame);
  if (seam.vanished.length === 0) return { attacks: frames, steadiness };
  const loopAttacks = frames.filter((frame) => !seam.vanished.some((attack) => attack.frame === frame));
  return { attacks: frames, loopAttacks, steadiness };
}

/** Analyses the middle one of three consecutive pages of a stream. A missing first page counts as silence. */
export function analysePage(
  index: number,
  pages: readonly [Page | undefined, Page, Page],
  sampleRate: number,
): Analysis {
  const channels = pages[1].map((_, channel) => {
    const samples = new Float32Array(pages.length * PAGE_FRAMES);
    pages.forEach((page, place) => page && samples.set(page[channel]!, place * PAGE_FRAMES));
    return samples;
  });
  // This runs in a worker, which draws no frames, so it need not pause.
  const work = analyseSource(new PagedSource({ sampleRate, channels }), false);
  let step = work.next();
  while (!step.done) step = work.next();
  const { attacks, steadiness } = step.value;
  const cells = PAGE_FRAMES / cellFrames(sampleRate);
  return {
    attacks: attacks
      .filter((frame) => frame >= PAGE_FRAMES && frame < 2 * PAGE_FRAMES)
      .map((frame) => frame + (index - 1) * PAGE_FRAMES),
    steadiness: steadiness.slice(Math.floor(cells), Math.ceil(2 * cells)),
  };
}
