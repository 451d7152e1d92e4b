/** Finds the branches that play cannot reach, the loops that it cannot leave, and the cues in the wrong branch. */
import {
  comparePlaces,
  type Cue,
  EPSILON,
  type Fork,
  type Section,
  sectionFrom,
  sectionsFrom,
  START,
  startsIn,
  type StoryRange,
} from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import { isClosing, round } from '../times.js';
import type { DocumentTime } from '../track-type.js';
import type { WrittenFork } from './join-branches.js';

/** Something that starts at a time, and what to call it in a message. */
export interface Described {
  readonly at: number;
  /** Set for a cue or a wait, which may come before a fork that has the same time. */
  readonly order?: number | undefined;
  readonly description: string;
}

export function checkBranches(
  forks: readonly WrittenFork[],
  items: () => readonly Described[],
  duration: number,
  compilation: Compilation,
): void {
  const sections = Array.from(sectionsFrom(forks, [START]), ([section]) => section);
  const reached = new Set(sections.map(({ fork }) => fork));
  const gaps = gapsBetween(sections, duration);
  const described = gaps.length > 0 ? items() : [];
  for (const gap of gaps) {
    const item = described.find((each) => startsIn(each.at, gap) && !isPlayed(each, sections));
    if (!item) continue;
    const message = `Nothing leads to the part from ${round(gap.from)} s to ${round(gap.to)} s, so ${item.description} never plays. Add a choice or a jump that goes there, or remove it.`;
    const { path } = forks.find((fork) => reached.has(fork) && fork.at >= gap.from - EPSILON)!;
    compilation.warn('unreachable-branch', message, path);
  }
  for (const fork of forks) {
    if (reached.has(fork) || !fork.wait) continue;
    const message = `Nothing leads to the wait "${fork.wait.name}" at ${round(fork.wait.at)} s, so its choices are never offered. Add a choice or a jump that goes there, or move it before the jump.`;
    compilation.warn('unreachable-branch', message, fork.path);
  }

  const trapped = trappedForks(sections);
  // Each loop is reported at its last fork that leads back.
  for (const fork of [...forks].reverse()) {
    if (!trapped.has(fork) || !fork.exits.some(({ at }) => at <= fork.at + EPSILON)) continue;
    const loop = Array.from(sectionsFrom(forks, fork.exits), ([section]) => section.fork);
    if (!loop.includes(fork)) continue;
    for (const member of loop) trapped.delete(member);
    const subject = fork.wait ? `The choices of "${fork.wait.name}" at` : 'The jump at';
    const back = Math.min(...fork.exits.map(({ at }) => at));
    const message = `${subject} ${round(fork.at)} s ${fork.wait ? 'lead' : 'leads'} back to ${round(back)} s, in a loop with no way out, so the cinematic never ends. Add a choice that leaves the loop.`;
    compilation.warn('endless-loop', message, fork.path);
  }
}

/**
 * Warns of each cue of the current track that is timed from a line or a shot, and lies past the jump which ends the
 * branch of that line or shot. `times` has each cue's `at`, as the document writes it.
 */
export function checkCueBranches(
  cues: readonly Cue[],
  times: readonly DocumentTime[],
  forks: readonly Fork[],
  compilation: Compilation,
): void {
  const jumps = forks.filter(({ wait }) => !wait);
  if (jumps.length === 0) return;
  cues.forEach(({ name, at }, index) => {
    const time = times[index]!;
    const anchor = isClosing(time) ? undefined : compilation.anchorOf(time);
    if (!anchor || !(anchor.end > anchor.at)) return;
    const { fork } = sectionFrom(jumps, { at: anchor.end, order: -Infinity });
    if (!fork || !(at >= fork.at - EPSILON)) return;
    const message = `The cue "${name}" at "${time}" is not in the branch of "${anchor.name}", because the jump at ${round(fork.at)} s ends that branch first. Move the cue to "${anchor.name}.end", or move the jump after the cue.`;
    compilation.warn('out-of-order', message, ['cues', index, 'at']);
  });
}

/** Whether a cue or a wait lies in a section. A question is the last thing in its section. */
function isPlayed({ at, order }: Described, sections: readonly Section[]): boolean {
  if (order === undefined) return false;
  const place = { at, order };
  return sections.some(
    ({ start, fork }) => comparePlaces(start, place) < 0 && (!fork || comparePlaces(place, fork) <= 0),
  );
}

/** The ranges of the timeline that no section plays. */
function gapsBetween(sections: readonly Section[], duration: number): StoryRange[] {
  const gaps: StoryRange[] = [];
  let played = 0;
  for (const { start, fork } of [...sections].sort((a, b) => a.start.at - b.start.at)) {
    if (start.at > played + EPSILON) gaps.push({ from: played, to: start.at });
    played = Math.max(played, fork?.at ?? duration);
  }
  return played < duration - EPSILON ? [...gaps, { from: played, to: duration }] : gaps;
}

/** The forks that play can reach, and from which it cannot reach the end. */
function trappedForks(sections: readonly Section[]): Set<Fork | undefined> {
  const trapped = new Set(sections.map(({ fork }) => fork));
  const forkAfter = new Map(sections.map(({ start, fork }) => [start, fork]));
  const forksBefore = new Map([...trapped].map((fork) => [fork, [] as Fork[]]));
  for (const fork of trapped) for (const exit of fork?.exits ?? []) forksBefore.get(forkAfter.get(exit))!.push(fork!);
  // The search goes backwards from the end, for which undefined stands.
  const free: (Fork | undefined)[] = [undefined];
  for (const fork of free) if (trapped.delete(fork)) free.push(...forksBefore.get(fork)!);
  return trapped;
}
