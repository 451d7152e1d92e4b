/*
 * Tone cannot cancel a note that has been scheduled, but a pause or a seek needs that. So this file saves the state of a
 * voice's parameters and sources before each call, and can restore it. It reads private members of Tone 15.5.
 */

/** Cancels a scheduled call that has not taken effect yet. Later calls to the same voice must be cancelled first. */
export type Undo = () => void;

interface TimedEvent {
  readonly time: number;
}

/** Tone's `Timeline`: a list of events in order of time. */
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

/** Tone's `Source`, such as an oscillator or a noise. It makes a new `OneShotSource` each time that it starts. */
interface Source {
  readonly _state: Events<TimedEvent>;
  _start?: (...values: unknown[]) => unknown;
}

/** Tone's wrapper of a Web Audio source node, which can play only once. */
export interface OneShotSource {
  readonly disposed: boolean;
  /** The context time at which its fade-out ends, or -1 if it has not been stopped. */
  readonly _stopTime: number;
  readonly _fadeOut: number;
  onended(node: OneShotSource): void;
  toSeconds(time: number): number;
  stop(time?: number): unknown;
  cancelStop(): unknown;
  dispose(): unknown;
}

/** Tone treats two times as equal if they are within this many seconds. */
const SAME_TIME = 2e-6;

/** Runs `call`, which schedules something on `voice` at or after a context time. Returns a function that cancels that. */
export function callWithUndo(voice: object, time: number, call: () => void): Undo {
  const since = time - SAME_TIME;
  const parts = [...partsOf(voice, new Set())];
  const sources = parts.filter(isSource);
  const undos = [
    ...parts.filter(isParam).map((param) => saveParam(param, since)),
    ...sources.map((source) => saveSource(source, since)),
  ];

  // A `Noise` drops its reference to a node as soon as the stop is scheduled, so each node is recorded as it starts.
  const started: OneShotSource[] = [];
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
    started.forEach(cancelNode);
    for (const undo of undos) undo();
  };
}

/** Returns a function that restores the present stop time of a node. */
export function saveStopTime(node: OneShotSource): Undo {
  const stopTime = node._stopTime;
  return () => {
    if (node.disposed || node._stopTime === stopTime) return;
    if (stopTime < 0) node.cancelStop();
    else node.stop(stopTime - node.toSeconds(node._fadeOut));
  };
}

/** Cancels a node that has not started yet. Its `onended` runs at once, so that a PolySynth can reuse the voice. */
export function cancelNode(node: OneShotSource): void {
  if (node.disposed) return;
  node.stop();
  node.onended(node);
  node.dispose();
}

function saveParam({ _events: events, _param: native }: Param, since: number): Undo {
  const saved = eventsSince(events, since);
  return () => {
    if (!restoreEvents(events, since, saved)) return;
    native.cancelScheduledValues(since);
    for (const { type, value, time, constant } of saved) native[type](value, time, constant);
  };
}

function saveSource(source: Source, since: number): Undo {
  const saved = eventsSince(source._state, since);
  const nodes = oneShotsOf(source);
  const stops = nodes.map(([, node]) => saveStopTime(node));
  return () => {
    restoreEvents(source._state, since, saved);
    for (const [key] of oneShotsOf(source)) Reflect.set(source, key, null);
    for (const [key, node] of nodes) if (!node.disposed) Reflect.set(source, key, node);
    for (const undo of stops) undo();
  };
}

function eventsSince<Event extends TimedEvent>({ _timeline: all }: Events<Event>, since: number): Event[] {
  let first = all.length;
  while (first > 0 && all[first - 1]!.time >= since) first--;
  return all.slice(first);
}

/** Replaces the events from `since` on with the saved ones. Returns false if they were the same already. */
function restoreEvents<Event extends TimedEvent>(
  events: Events<Event>,
  since: number,
  saved: readonly Event[],
): boolean {
  const now = eventsSince(events, since);
  if (now.length === saved.length && now.every((event, index) => event === saved[index])) return false;
  events.cancel(since);
  for (const event of saved) events.add(event);
  return true;
}

/** All of Tone's objects that a voice is made of, except the `OneShotSource` nodes. */
function partsOf(part: unknown, found: Set<object>): Set<object> {
  if (Array.isArray(part)) for (const each of part) partsOf(each, found);
  else if (isToneObject(part) && !found.has(part) && !isOneShot(part)) {
    found.add(part);
    for (const member of Object.values(part)) partsOf(member, found);
  }
  return found;
}

function oneShotsOf(source: Source): [key: string, node: OneShotSource][] {
  return Object.entries(source).filter(
    (entry): entry is [string, OneShotSource] => isToneObject(entry[1]) && isOneShot(entry[1]),
  );
}

/** Every Tone object that belongs to a context has the method `toSeconds`. */
function isToneObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && 'toSeconds' in value;
}

const isParam = (part: object): part is Param => '_events' in part && '_param' in part;
const isSource = (part: object): part is Source => '_state' in part && '_start' in part;
const isOneShot = (part: object): part is OneShotSource => 'cancelStop' in part;
