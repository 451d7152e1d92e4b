/*
 * Tone's instruments cannot take back a note. This file records what one call does to the parts of a voice, so that the
 * call can be reversed. It reads members that Tone keeps private, as they are in 15.5.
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

/** An oscillator or a noise, which makes a one-shot node each time that it starts. */
interface Source {
  readonly _state: Events<TimedEvent>;
  _start?: (...values: unknown[]) => unknown;
}

/** A native source node, which plays once. */
export interface OneShot {
  readonly disposed: boolean;
  /** The context time at which its fade ends, or -1. */
  readonly _stopTime: number;
  readonly _fadeOut: number;
  onended(node: OneShot): void;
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

  // A noise forgets its node as soon as it is told when to stop, so each node is recorded as it starts.
  const started: OneShot[] = [];
  for (const source of sources) {
    const start = source._start!;
    source._start = (...values) => {
      start.apply(source, values);
      started.push(...oneShotsOf(source).map(([, node]) => node));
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

/** Returns a function that restores the present stop time of a node. */
export function keepStop(node: OneShot): Undo {
  const stopTime = node._stopTime;
  return () => {
    if (node.disposed || node._stopTime === stopTime) return;
    if (stopTime < 0) node.cancelStop();
    else node.stop(stopTime - node.toSeconds(node._fadeOut));
  };
}

/** Ends a node that has yet to start. Its owner is told at once, so that a PolySynth gets the voice back. */
export function withdraw(node: OneShot): void {
  if (node.disposed) return;
  node.stop();
  node.onended(node);
  node.dispose();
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
  const nodes = oneShotsOf(source);
  const stops = nodes.map(([, node]) => keepStop(node));
  return () => {
    restore(source._state, since, kept);
    for (const [key] of oneShotsOf(source)) Reflect.set(source, key, null);
    for (const [key, node] of nodes) if (!node.disposed) Reflect.set(source, key, node);
    for (const undo of stops) undo();
  };
}

function tail<Event extends TimedEvent>({ _timeline: all }: Events<Event>, since: number): Event[] {
  let first = all.length;
  while (first > 0 && all[first - 1]!.time >= since) first--;
  return all.slice(first);
}

/** Returns whether the events had changed. */
function restore<Event extends TimedEvent>(events: Events<Event>, since: number, kept: readonly Event[]): boolean {
  const now = tail(events, since);
  if (now.length === kept.length && now.every((event, index) => event === kept[index])) return false;
  events.cancel(since);
  for (const event of kept) events.add(event);
  return true;
}

/** All of Tone's objects that a voice is made of, except its one-shot nodes. */
function partsOf(part: unknown, found: Set<object>): Set<object> {
  if (Array.isArray(part)) for (const each of part) partsOf(each, found);
  else if (isOnContext(part) && !found.has(part) && !isOneShot(part)) {
    found.add(part);
    for (const member of Object.values(part)) partsOf(member, found);
  }
  return found;
}

function oneShotsOf(source: Source): [key: string, node: OneShot][] {
  return Object.entries(source).filter(
    (entry): entry is [string, OneShot] => isOnContext(entry[1]) && isOneShot(entry[1]),
  );
}

function isOnContext(value: unknown): value is object {
  return typeof value === 'object' && value !== null && 'toSeconds' in value;
}

const isParam = (part: object): part is Param => '_events' in part && '_param' in part;
const isSource = (part: object): part is Source => '_state' in part && '_start' in part;
const isOneShot = (part: object): part is OneShot => 'cancelStop' in part;
