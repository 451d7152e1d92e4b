import type { PcmAudio } from '../../../core/index.js';
import { STEADIEST } from '../../dsp/analysis/analysed-signal.js';
import { type Attack, ATTACK_SPACING, findAttacks } from '../../dsp/analysis/attacks.js';
import { cellFrames, findSteadiness } from '../../dsp/analysis/steadiness.js';
import type { Analysis } from '../soundtrack.js';
import { surveySeam } from './loop-seam.js';
import { type Page, PAGE_FRAMES, PagedSource, type StoredFile } from './paged-source.js';

/** A soft attack is not worth a gap so short, in seconds, that the window in it can no longer tell notes apart. */
const SOFT_SPACING = 0.115;
const MOST_RIVALS = Math.ceil(SOFT_SPACING / ATTACK_SPACING);

/** Works out what the stretcher needs to know of a file. It yields often, so that its caller can pause it. */
export function analyseFile(data: PcmAudio | StoredFile): Generator<void, Analysis> {
  return surveySource(new PagedSource(data), true);
}

function* surveySource(source: PagedSource, isWholeFile: boolean): Generator<void, Analysis> {
  const { attacks, pulses } = yield* findAttacks(source, source.length, source.sampleRate);
  const seam = isWholeFile ? yield* surveySeam(source, attacks) : { vanished: [], pulses: [] };
  const hard = attacks.filter((attack) => attack.isHard);
  const steadiness = yield* findSteadiness(source, source.length, source.sampleRate, hard, [...pulses, ...seam.pulses]);
  // A soft attack comes through a short window well enough, and the longest would wash it out.
  const cell = cellFrames(source.sampleRate);
  const room = SOFT_SPACING * source.sampleRate;
  const stands = (attack: Attack, index: number): boolean => {
    const rivals = attacks.slice(Math.max(0, index - MOST_RIVALS), index + MOST_RIVALS + 1);
    const outranks = (rival: Attack): boolean => rival.isHard || rival.strength > attack.strength;
    const isSteady = steadiness[Math.floor(attack.frame / cell)] === STEADIEST;
    return isSteady && !rivals.some((rival) => Math.abs(rival.frame - attack.frame) < room && outranks(rival));
  };
  const kept = attacks.filter((attack, index) => attack.isHard || stands(attack, index));
  const frames = kept.map((attack) => attack.frame);
  if (seam.vanished.length === 0) return { attacks: frames, steadiness };
  const loopAttacks = frames.filter((frame) => !seam.vanished.some((attack) => attack.frame === frame));
  return { attacks: frames, loopAttacks, steadiness };
}

/** The survey of one page of a stream, seen between its neighbours. With no page before it, silence is taken to be. */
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
  // The worker has no frames to draw, so it never pauses.
  const work = surveySource(new PagedSource({ sampleRate, channels }), false);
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
