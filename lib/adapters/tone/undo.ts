/*
 * Tone's instruments cannot take back a note. This watches what one call does to the parts of a voice, so that it can
 * be reversed. It reads members that Tone keeps private, as they are in 15.5.
 */

/** Reverses a call whose time has not come. Later calls to the same voice must have been reversed first. */
export type Undo = () => void;

interface TimedEvent {
  readonly time: number;
}

interface Events<Event extends TimedEvent> {
  readonly _timeline: readonly Event[];
  add(event: Event): unknown;
  cancel(time: number): unknown;
}

interface ParamEvent extends TimedEvent {
  readonly type: 'setValueAtTime' | 'linearRampToValueAtTime' | 'exponentialRampToValueAtTime' | 'setTargetAtTime';
  readonly value: number;
  readonly constant: number;
}

interface Param {
  readonly _events: Events<ParamEvent>;
  readonly _param: AudioParam;
}

/** An oscillator or a noise, which makes a shot each time that it starts. */
interface Source {
  readonly _state: Events<TimedEvent>;
  _start?: (...values: unknown[]) => unknown;
}

/** A native source node, which plays once. */
export interface Shot {
  readonly disposed: boolean;
  /** The end of its fade, or -1. */
  readonly _stopTime: number;
  readonly _fadeOut: number;
  onended(shot: Shot): void;
  toSeconds(time: number): number;
  stop(time?: number): unknown;
  cancelStop(): unknown;
  dispose(): unknown;
}

/** Tone takes times this close, in seconds, for equal. */
const SAME_TIME = 2e-6;

/** Makes a call that schedules something on a voice from a context time on. */
export function undoable(voice: object, time: number, call: () => void): Undo {
  const since = time - SAME_TIME;
  const parts = [...partsOf(voice, new Set())];
  const sources = parts.filter(isSource);
  const undos = [
    ...parts.filter(isParam).map((param) => keepParam(param, since)),
    ...sources.map((source) => keepSource(source, since)),
  ];

  // A noise forgets its shot as soon as it is told when to stop, so each is caught as it starts.
  const started: Shot[] = [];
  for (const source of sources) {
    const start = source._start!;
    source._start = (...values) => {
      start.apply(source, values);
      started.push(...shotsOf(source).map(([, shot]) => shot));
    };
  }
  try {
    call();
  } finally {
    for (const source of sources) delete source._start;
  }
  return () => {
    started.forEach(withdraw);
    for (const undo of undos) undo();
  };
}

/** Gives a way back to the time at which a shot is now due to stop. */
export function keepStop(shot: Shot): Undo {
  const stopTime = shot._stopTime;
  return () => {
    if (shot.disposed || shot._stopTime === stopTime) return;
    if (stopTime < 0) shot.cancelStop();
    else shot.stop(stopTime - shot.toSeconds(shot._fadeOut));
  };
}

/** Ends a shot that has yet to start. Its owner is told at once, so that a PolySynth has the voice back. */
export function withdraw(shot: Shot): void {
  if (shot.disposed) return;
  shot.stop();
  shot.onended(shot);
  shot.dispose();
}

function keepParam({ _events: events, _param: native }: Param, since: number): Undo {
  const kept = tail(events, since);
  return () => {
    if (!restore(events, since, kept)) return;
    native.cancelScheduledValues(since);
    for (const { type, value, time, constant } of kept) native[type](value, time, constant);
  };
}

function keepSource(source: Source, since: number): Undo {
  const kept = tail(source._state, since);
  const shots = shotsOf(source);
  const stops = shots.map(([, shot]) => keepStop(shot));
  return () => {
    restore(source._state, since, kept);
    for (const [key] of shotsOf(source)) Reflect.set(source, key, null);
    for (const [key, shot] of shots) if (!shot.disposed) Reflect.set(source, key, shot);
    for (const undo of stops) undo();
  };
}

function tail<Event extends TimedEvent>({ _timeline: all }: Events<Event>, since: number): Event[] {
  let first = all.length;
  while (first > 0 && all[first - 1]!.time >= since) first--;
  return all.slice(first);
}

/** Gives whether there was anything to put back. */
function restore<Event extends TimedEvent>(events: Events<Event>, since: number, kept: readonly Event[]): boolean {
  const now = tail(events, since);
  if (now.length === kept.length && now.every((event, index) => event === kept[index])) return false;
  events.cancel(since);
  for (const event of kept) events.add(event);
  return true;
}

/** All of Tone's objects that a voice is made of, but for its shots. */
function partsOf(part: unknown, found: Set<object>): Set<object> {
  if (Array.isArray(part)) for (const each of part) partsOf(each, found);
  else if (isOnContext(part) && !found.has(part) && !isShot(part)) {
    found.add(part);
    for (const member of Object.values(part)) partsOf(member, found);
  }
  return found;
}

function shotsOf(source: Source): [key: string, shot: Shot][] {
  return Object.entries(source).filter((entry): entry is [string, Shot] => isOnContext(entry[1]) && isShot(entry[1]));
}

function isOnContext(value: unknown): value is object {
  return typeof value === 'object' && value !== null && 'toSeconds' in value;
}

const isParam = (part: object): part is Param => '_events' in part && '_param' in part;
const isSource = (part: object): part is Source => '_state' in part && '_start' in part;
const isShot = (part: object): part is Shot => 'cancelStop' in part;
