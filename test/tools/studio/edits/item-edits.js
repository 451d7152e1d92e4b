/**
 * The edits of items on the timeline, by keys and by the pointer. Each makes its edit as a designer would, and gives a
 * function that checks what a game plays afterwards. That function is not called if the edit was refused.
 */
import { expect } from 'vitest';
import { addDilationKey, addToLane } from '../../../../lib/tools/studio/commands/handlers.ts';
import { startDrag } from '../../../../lib/tools/studio/timeline/start-drag.ts';
import { yOfSpeed } from '../../../../lib/tools/studio/timeline/layout.ts';
import { hitAt } from '../../../../lib/tools/studio/timeline/hit-test.ts';
import { expectEvents, near, played } from './played.js';

export const isNamed = ({ type }) => type === 'dialogue' || type === 'marker';
const isKey = ({ type }) => ['property', 'rtpc', 'camera', 'mouth'].includes(type);
const hasLength = ({ at, end }) => end > at + 0.2 && end < Infinity;
const isAt = (time) => (event) => Math.abs(event.at - time) < 1e-4;
const movedTo = (event, at) => ({ ...event, at, ...(event.end !== undefined && { end: at + event.end - event.at }) });

/** An event is put at a time. A key or a cut replaces one that is there. */
export function expectMove({ before }, event, at, track = event.track) {
  const covered = before.events.filter((other) => other.track === track && isKey(other) && isAt(at)(other));
  const change = {
    removed: [event, ...covered],
    added: [{ ...movedTo(event, at), track }],
    movesFollowers: isNamed(event),
  };
  return (after) => expectEvents(before, after, change);
}

function expectCopy({ before }, event, at) {
  const covered = before.events.filter((other) => other.track === event.track && isKey(other) && isAt(at)(other));
  const copy = movedTo(event, at);
  // A copy of a line or a marker has a new name.
  if (isNamed(event)) Reflect.deleteProperty(copy, event.type === 'marker' ? 'name' : 'id');
  return (after) => expectEvents(before, after, { removed: covered, added: [copy] });
}

/** An edge goes to a time, or as far as the file lets it, and the rest of the sound or the animation stays in place. */
function expectTrim({ before, frame }, event, edge, time) {
  return (after) => {
    const { type, track } = event;
    const fixed = edge === 'at' ? 'end' : 'at';
    const isSame = (other) => other.track === track && Math.abs(other[fixed] - event[fixed]) < 1e-4;
    const result = after.events.filter(isSame).sort((a, b) => Math.abs(a[edge] - time) - Math.abs(b[edge] - time))[0];
    const grows = edge === 'at' ? time < event.at : time > event.end;
    const isLimited = grows && (type === 'animation' || (type === 'audio' && !event.loops));
    const reached = isLimited ? result[edge] : time;
    expect(Math.abs(reached - time)).toBeLessThan(isLimited ? Math.abs(event[edge] - time) : frame);
    const trimmed = { ...event, [edge]: reached };
    if (edge === 'at' && event.offset !== undefined) trimmed.offset = Math.max(0, event.offset + reached - event.at);
    if (edge === 'at') delete trimmed.pose;
    expectEvents(before, after, { removed: [event], added: [trimmed], movesFollowers: isNamed(event) });
  };
}

/** The speed is `speed` inside a range, and as it was outside. */
function expectSpeed({ before }, from, to, speed) {
  return (after) => {
    expectEvents(before, after, { changesSpeed: true });
    const isOutside = ([time]) => time < from || time >= to;
    expect(after.speeds.filter(isOutside).flat()).toEqual(near(before.speeds.filter(isOutside).flat()));
    expect(1 / after.timeline.dilationAt((from + to) / 2)).toBeCloseTo(speed, 3);
  };
}

function nudge(command, frames) {
  return (turn) => {
    const event = turn.select((each) => turn.isOnFrame(each.at));
    turn.run(command);
    return expectMove(turn, event, event.at + frames * turn.frame);
  };
}

function trim(command, edge) {
  return (turn) => {
    const event = turn.select(hasLength);
    const time = turn.seek(turn.timeNear(event[edge]));
    turn.run(command);
    return expectTrim(turn, event, edge, time);
  };
}

function addNamed(command) {
  return (turn) => {
    const at = turn.seek(turn.time());
    turn.run(command);
    return (after) => expectEvents(turn.before, after, { added: [{ type: command, at }] });
  };
}

function add(act) {
  return (turn) => {
    const lane = turn.chooseLane();
    const [at, track] = [turn.time(), lane.path[1]];
    act(turn, at);
    return (after) => {
      expectEvents(turn.before, after, { added: [{ track, at }] });
      // A new key holds the value that the property had there.
      const { target } = lane.track;
      if (lane.type === 'property' && lane.items.length > 0 && at <= turn.before.timeline.duration)
        expect(after.read(target, at)).toEqual(near(turn.before.read(target, at), 1));
    };
  };
}

function remove(command) {
  return (turn) => {
    const event = turn.select();
    turn.run(command);
    return (after) => expectEvents(turn.before, after, { removed: [event] });
  };
}

const pressAt = ({ session }, time, y) => ({ x: session.view.x(time), y, adds: false, noSnap: false });
const rowOf = ({ session }, track) => session.view.trackRows().find(({ lane }) => lane.path[1] === track);

/** Drags from one time and height to another. With an `event`, the press has to take hold of that event. */
function drag(turn, [from, fromY], [to, toY = fromY], event) {
  const { session } = turn;
  const press = pressAt(turn, from, fromY);
  // That is a click.
  if (Math.abs(to - from) < 0.01 && toY === fromY) turn.skip();
  if (event && hitAt(session, press)?.item !== session.editor.selected.value[0]) turn.skip();
  const dragging = startDrag(session, press);
  dragging.move(pressAt(turn, to, toY));
  dragging.end(true);
}

function dragBody(turn, event, at, track = event.track) {
  const grip = hasLength(event) ? 0.1 : 0;
  drag(turn, [event.at + grip, rowOf(turn, event.track).top + 9], [at + grip, rowOf(turn, track).top + 9], event);
}

function dragEdge(edge) {
  return (turn) => {
    const event = turn.select(hasLength);
    const time = turn.timeNear(event[edge]);
    if (edge === 'at' ? time > event.end - turn.frame : time < event.at + turn.frame) turn.skip();
    drag(turn, [event[edge], rowOf(turn, event.track).top + 9], [time], event);
    return expectTrim(turn, event, edge, time);
  };
}

/** A range that no span touches. */
function freeRange(turn) {
  const from = turn.time();
  const to = from + turn.frame * (5 + turn.roll(20));
  if (turn.session.editor.state.value.dilation.items.some((item) => item.isRange && item.at <= to && item.end >= from))
    turn.skip();
  return [from, to];
}

/** Selects a span that is wide enough to take hold of, and gives it with the speed in its middle. */
export function chooseSpan(turn) {
  const span = turn.pick(turn.session.editor.state.value.dilation.items.filter(({ at, end }) => end > at + 0.5));
  turn.session.editor.select([span]);
  const middle = (span.at + span.end) / 2;
  return {
    from: span.at,
    to: span.end,
    middle,
    speed: 1 / turn.before.timeline.dilationAt(middle),
    expectSpeed: (speed) => expectSpeed(turn, span.at, span.end, speed),
  };
}

/** By the name of their command. */
export const ITEM_COMMANDS = {
  add: add((turn, at) => (turn.seek(at), turn.run('add'))),
  cue: addNamed('cue'),
  marker: addNamed('marker'),
  earlier: nudge('earlier', -1),
  later: nudge('later', 1),
  trimStart: trim('trimStart', 'at'),
  trimEnd: trim('trimEnd', 'end'),
  remove: remove('remove'),
  cut: remove('cut'),
  paste(turn) {
    const event = turn.select();
    turn.run('copy');
    // A lane of another type or of another property must not take the copy.
    const lane = turn.chooseLane();
    if (
      lane.type === event.type &&
      lane.path[1] !== event.track &&
      lane.track.target?.split('.')[1] === event.target?.split('.')[1]
    )
      turn.skip();
    const at = turn.seek(turn.time());
    turn.run('paste');
    return expectCopy(turn, event, at);
  },
  duplicate(turn) {
    const event = turn.select((each) => turn.isOnFrame(each.at) && each.end !== Infinity);
    turn.run('duplicate');
    return expectCopy(
      turn,
      event,
      event.end > event.at ? event.end : event.at + Math.round(0.5 / turn.frame) * turn.frame,
    );
  },
  slow(turn) {
    const [from, to] = freeRange(turn);
    turn.seek(from);
    turn.run('markIn');
    turn.seek(to - turn.frame);
    turn.run('markOut');
    turn.run('slow');
    return expectSpeed(turn, from, to, 0.25);
  },
};

export const POINTER_EDITS = {
  'a double-click on a lane': add((turn, at) => addToLane(turn.session, { at })),
  'a double-click on the speed lane'(turn) {
    const [[at], speed] = [freeRange(turn), turn.pick([0.5, 2])];
    addDilationKey(turn.session, { at }, speed);
    return (after) => {
      expectEvents(turn.before, after, { changesSpeed: true });
      expect(1 / after.timeline.dilationAt(at + 1e-7)).toBeCloseTo(speed, 3);
    };
  },
  'a drag of an item'(turn) {
    const [event, at] = [turn.select(), turn.time()];
    if (isAt(at)(event)) turn.skip();
    dragBody(turn, event, at);
    return expectMove(turn, event, at);
  },
  'a drag of several items'(turn) {
    const first = turn.select(({ type }) => ['cue', 'audio', 'note'].includes(type));
    const events = turn.before.events.filter(({ track }) => track === first.track);
    const { editor } = turn.session;
    const [item] = editor.selected.value;
    editor.select(item.lane.items);
    const at = turn.timeNear(first.at + 2);
    const grip = hasLength(first) ? 0.1 : 0;
    drag(turn, [first.at + grip, rowOf(turn, first.track).top + 9], [at + grip]);
    const added = events.map((event) => movedTo(event, event.at + at - first.at));
    return (after) => expectEvents(turn.before, after, { removed: events, added });
  },
  'a drag to another track'(turn) {
    const [event, at] = [turn.select(({ type, mute }) => type === 'audio' && !mute), turn.time()];
    const { tracks } = turn.before.document;
    const track = turn.pick(
      [...tracks.keys()].filter(
        (index) => tracks[index].type === 'audio' && !tracks[index].mute && index !== event.track,
      ),
    );
    dragBody(turn, event, at, track);
    return expectMove(turn, event, at, track);
  },
  "a drag to a line's end"(turn) {
    const event = turn.select(({ type }) => type === 'cue');
    const line = turn.pick(
      turn.before.events.filter(({ type, end }) => type === 'dialogue' && Math.abs(end - event.at) > 0.1),
    );
    if (
      turn.before.events.some(
        (other) =>
          other !== line &&
          other.type === 'dialogue' &&
          [other.at, other.end].some((time) => Math.abs(time - line.end) < 0.02),
      )
    )
      turn.skip();
    turn.session.view.snaps.value = new Set(['frames', 'lines']);
    dragBody(turn, event, line.end + 0.004);
    return (after) => {
      expectMove(turn, event, line.end)(after);
      const german = after.inLanguage('de').events;
      const { end } = german.find(({ id }) => id === line.id);
      expect(german.filter(({ name }) => name === event.name).some(isAt(end))).toBe(true);
    };
  },
  'a drag of a start': dragEdge('at'),
  'a drag of an end': dragEdge('end'),
  'a drag across the speed lane'(turn) {
    const [from, to] = freeRange(turn);
    drag(turn, [from, yOfSpeed(4)], [to]);
    return expectSpeed(turn, from, to, 0.25);
  },
  'a drag of a span upwards'(turn) {
    const { middle, speed, expectSpeed: expectNew } = chooseSpan(turn);
    if (speed > 0.6) turn.skip();
    drag(turn, [middle, yOfSpeed(speed)], [middle, yOfSpeed(speed) - 36], true);
    return expectNew(2 * speed);
  },
  'a drag of a span sideways'(turn) {
    const { from, to, middle, speed } = chooseSpan(turn);
    const at = turn.time();
    drag(turn, [middle, yOfSpeed(speed)], [middle + at - from], true);
    return (after) => {
      expectEvents(turn.before, after, { changesSpeed: true });
      const speedAt = (time) => 1 / after.timeline.dilationAt(time);
      expect(speedAt(middle + at - from)).toBeCloseTo(speed, 3);
      const dilation = turn.before.document.dilation.filter((entry) => 'at' in entry);
      const withoutSpans = played(JSON.stringify({ ...turn.before.document, dilation })).timeline;
      if (Math.abs(at - from) > to - from) expect(speedAt(middle)).toBeCloseTo(1 / withoutSpans.dilationAt(middle), 3);
    };
  },
  'a drag of a ramp'(turn) {
    const { from, speed } = chooseSpan(turn);
    const [written = 0] = [turn.session.editor.selected.value[0].value.ramp].flat();
    const [old, ramp] = [
      typeof written === 'string' ? parseFloat(written) * turn.frame : written,
      turn.frame * Math.round(0.2 / turn.frame),
    ];
    const isFlat = Math.abs(speed * turn.before.timeline.dilationAt(Math.max(0, from - 1e-6)) - 1) < 0.01;
    if (!turn.isOnFrame(from) || Math.abs(old - ramp) < 0.02 || isFlat) turn.skip();
    drag(turn, [from + old, yOfSpeed(speed)], [from + ramp], true);
    return (after) => {
      expectEvents(turn.before, after, { changesSpeed: true });
      const [outside, half, full] = [1e-7, ramp / 2, ramp].map((time) => 1 / after.timeline.dilationAt(from + time));
      expect([half, full]).toEqual(near([Math.sqrt(outside * speed), speed], 2));
      expect(outside).not.toBeCloseTo(speed, 5);
    };
  },
};
