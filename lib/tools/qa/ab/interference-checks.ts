/** Checks that end an A/B if something makes its two plays incomparable. They add to the checks in `Job`. */
import { fromEvent, merge, Subscription } from 'rxjs';
import { mixerOf } from '../../../audio/index.js';
import { followChoices, watchVisibility } from '../../../runtime/index.js';
import { countInjectedStalls, type InjectedStall } from '../faults/stalls.js';
import type { PathPosition } from '../frame-monitor.js';
import { type Job, MOVED } from '../playthrough-job.js';
import type { TraceFrame } from '../trace/trace-types.js';

const SETTINGS = ['speed', 'time scale', 'audio offset'] as const;
type Setting = (typeof SETTINGS)[number];
type Values = Readonly<Record<Setting, number>>;

/** The settings under which one play ran. */
export interface PlaySettings {
  /** The values of the settings before the play's first frame. */
  first: Values | undefined;
  /** The settings that the game's handlers of cues and frames changed. Such changes are part of the cinematic. */
  readonly scripted: Set<Setting>;
}

/** A smaller difference between two values of a setting is rounding. */
const SAME_VALUE = 1e-3;
/** If the picture advances this many seconds more than real time in one frame, it counts as a seek. */
const LONGEST_CATCH_UP = 1;
/** If a gap between two frames is more seconds than this, the story that passes in it counts as not shown. */
const LONGEST_FRAME = 0.5;
/** A longer stall makes the bypass fall behind the sound, and so changes the result. */
const COSTLY_STALL_MS = 1000 / 3;
/** This many stalls are allowed after a click or a key press, because one may be a coincidence. */
const MOST_STALLS_AFTER_INPUT = 1;

/**
 * Ends the job if the tab is hidden, or the page stops the sound. An `interrupted` context does not end it, because the
 * browser causes that state.
 */
export function watchPage(job: Job, mix: AudioNode | undefined): void {
  job.add(watchVisibility((isHidden) => isHidden && job.interfere('the tab was hidden')));
  const mixer = mixerOf(job.director);
  job.add(job.monitor.updated$.subscribe(() => mixer?.cache.isDisposed && job.interfere('the mixer was disposed of')));
  const context = mix?.context ?? mixer?.context;
  if (!context) return;
  const check = (): void => {
    if (context.state === 'suspended' || context.state === 'closed')
      job.interfere(`the AudioContext was ${context.state}`);
  };
  job.add(fromEvent(context, 'statechange').subscribe(check));
}

/** Ends the job if the game starts to stall once the tester has used one of its controls, such as a stutter switch. */
export function watchOwnStalls(job: Job): void {
  let hasInput = false;
  let stalls = 0;
  let last = { nowMs: Infinity, gapMs: 0, injected: 0 };
  const input$ = merge(...['click', 'keydown'].map((type) => fromEvent(document, type, { capture: true })));
  const isInOverlay = ({ target }: Event): boolean => target instanceof Element && target.matches('.twopop-overlay');
  job.add(input$.subscribe((event) => (hasInput ||= !isInOverlay(event))));
  const frames = job.monitor.updated$.subscribe(({ state }) => {
    const before = last;
    const nowMs = performance.now();
    last = { nowMs, gapMs: Math.max(0, nowMs - before.nowMs), injected: countInjectedStalls() };
    // In a slow game every frame is long, so a stall is measured against the frame before.
    const isOwnStall = last.injected === before.injected && last.gapMs > before.gapMs + COSTLY_STALL_MS;
    if (hasInput && state === 'playing' && isOwnStall && ++stalls > MOST_STALLS_AFTER_INPUT)
      job.interfere('the game began to stall after one of its controls was used');
  });
  job.add(frames);
}

/**
 * Fills in `settings` during one play, and ends the job if one is changed from outside the cinematic. `earlier` has
 * the settings of the play before.
 */
export function watchSettings(job: Job, settings: PlaySettings, earlier?: PlaySettings): Subscription {
  const { monitor, director } = job;
  let speed = 1;
  const read = (): Values => ({
    speed,
    // Divide out the director's own factor (its lease), to get only the game's part of the time scale.
    'time scale': director.timeScale.value / (director.status.play?.lease ?? 1),
    'audio offset': director.options.audio?.audioOffset ?? 0,
  });
  let last = read();
  const changes = (): Setting[] => {
    const before = last;
    last = read();
    return differences(before, last);
  };

  const subscription = new Subscription(
    director.observe({ onCommand: (command) => command.name === 'setDilation' && (speed = 1 / command.value) }),
  );
  const beforeUpdate = (): void => {
    // Ignore settings that a handler has changed in either play. A cue may start a slow motion that a timer ends, even
    // during the next play.
    const changed = changes().find((setting) => !settings.scripted.has(setting) && !earlier?.scripted.has(setting));
    if (changed) job.interfere(`the ${changed} was changed`);
    if (director.status.play) settings.first ??= last;
  };
  const afterUpdate = (): void => {
    for (const setting of changes()) if (settings.first) settings.scripted.add(setting);
  };
  subscription.add(monitor.updating$.subscribe(beforeUpdate));
  subscription.add(monitor.updated$.subscribe(afterUpdate));
  return subscription;
}

/** Why two plays cannot be compared, if their settings differed. */
export function mismatchOf(a: PlaySettings, b: PlaySettings): string | undefined {
  const atStart = a.first && b.first ? differences(a.first, b.first) : [];
  const setting = SETTINGS.find((name) =>
    a.scripted.has(name) ? !b.scripted.has(name) : b.scripted.has(name) || atStart.includes(name),
  );
  return setting && `the ${setting} was not the same in both plays`;
}

function differences(a: Values, b: Values): Setting[] {
  return SETTINGS.filter((name) => Math.abs(a[name] - b[name]) > SAME_VALUE);
}

/**
 * Ends the job unless the frames show most of the story, in order. This check looks only at the picture, so it also
 * catches what no command shows: a game that stops its loop, or a media element that is scrubbed.
 */
export function watchPicture(job: Job, stalls: readonly InjectedStall[], choices?: readonly string[]): Subscription {
  const { monitor, director } = job;
  let { timeline } = director;
  const { map, duration } = followChoices(timeline, choices);
  const injected = stalls.map(({ lengthMs }) => lengthMs / 1000).filter((seconds) => seconds > LONGEST_FRAME);
  const mostUnseen = Math.max(LONGEST_FRAME, map.runningTime(duration) / 2) + injected.reduce((sum, s) => sum + s, 0);
  /** The running time along the path, with the repeats of waits. It counts on through the story's jumps. */
  const playedAt = ({ path, pathTime }: PathPosition): number =>
    path.timeline.runningTime(pathTime) + director.status.rewound;
  let unseen = 0;
  let last = { played: director.status.rewound, frameMs: monitor.latest?.pageMs ?? Infinity, nowMs: performance.now() };
  const subscription = monitor.updating$.subscribe(() => {
    // A repeating wait that has a crossfade is left with a jump to its end. That is no seek.
    if (monitor.pending.commands.some(({ call }) => call.name === 'release' || call.name === 'choose'))
      last.played = playedAt(director.status);
  });
  const checkFrame = ({ pageMs, answer }: TraceFrame): void => {
    const before = last;
    // The next step counts from the playhead, which a cue's handler may have moved since this frame was posed.
    last = { played: playedAt(director.status), frameMs: pageMs, nowMs: performance.now() };
    // When guessed audio lengths are corrected, the timeline is replaced and the story time jumps. That is no seek.
    const step = timeline === director.timeline ? playedAt(monitor.shown) - before.played : 0;
    timeline = director.timeline;
    // The frame after a stall may carry a timestamp from before it.
    const gap = Math.max(last.frameMs - before.frameMs, last.nowMs - before.nowMs) / 1000;
    if (step < -SAME_VALUE || step * (answer?.liveDilation ?? 1) > gap + LONGEST_CATCH_UP) job.interfere(MOVED);
    if (last.frameMs - before.frameMs > LONGEST_FRAME * 1000) unseen += step;
    if (unseen > mostUnseen) job.interfere('the game drew no frames for most of the cinematic');
  };
  subscription.add(monitor.updated$.subscribe(checkFrame));
  return subscription;
}
