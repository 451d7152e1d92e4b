import { EPSILON, type RtpcControl, startsIn, type StoryRange } from '../../core/index.js';
import { itemsNear } from './items-near.js';
import type { Route } from './legs.js';

/** A shot gives a target a control at the story time `at`. That happens if the path plays the time `seenAt`. */
interface Change {
  readonly at: number;
  readonly seenAt: number;
  readonly control: RtpcControl;
}

/**
 * The controls of one RTPC along a path. A shot's control applies from when that shot is played, until a shot is played
 * that gives the same target another. A shot that is jumped over changes nothing.
 */
export function controlsAlong(controls: readonly RtpcControl[], { story, stretches }: Route): RtpcControl[] {
  const changesByTarget = new Map<string, Change[]>();
  const ranges = new Map<RtpcControl, StoryRange[]>();
  for (const control of controls) {
    if (!control.during) continue;
    const target = 'audioParam' in control ? control.audioParam : `${control.property} ${control.stems.join()}`;
    const changes = changesByTarget.get(target) ?? [];
    changesByTarget.set(target, changes);
    ranges.set(control, []);
    for (const { from, seenAt = from } of control.during) changes.push({ at: from, seenAt, control });
  }
  if (ranges.size === 0) return [...controls];

  // A jump may land in the middle of shots, which are then played although their starts are not.
  const shotsNear = itemsNear(
    story.shots,
    ({ at }) => at,
    ({ end }) => end,
  );
  const entered = stretches.map(({ from }) =>
    shotsNear({ from, to: from }).flatMap(([{ at, end }]) => (at < from && end > from + EPSILON ? at : [])),
  );
  for (const changes of changesByTarget.values()) {
    changes.sort((a, b) => a.at - b.at);
    /** The ranges of the shot that was played last. A shot may give one target several controls. */
    const open: { from: number; to: number }[] = [];
    let openedAt = -Infinity;
    const near = itemsNear(changes, ({ seenAt }) => seenAt);
    stretches.forEach((stretch, index) => {
      for (const [{ at, seenAt, control }] of near({
        from: Math.min(stretch.from, ...entered[index]!),
        to: stretch.to,
      })) {
        if (!startsIn(seenAt, stretch) && !entered[index]!.some((start) => Math.abs(start - seenAt) <= EPSILON))
          continue;
        const from = Math.max(at, stretch.from) + stretch.shift;
        if (at !== openedAt || from > open[0]!.from) for (const range of open.splice(0)) range.to = from;
        openedAt = at;
        open.push({ from, to: Infinity });
        ranges.get(control)!.push(open.at(-1)!);
      }
    });
  }
  return controls.map((control) => ({ ...control, during: ranges.get(control) }));
}
