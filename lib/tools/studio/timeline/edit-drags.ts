/** The drags that change the document. */
import { batch } from '@preact/signals';
import type { Fields } from '../../../compiler/index.js';
import { speedText } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import { idsOf, type Item } from '../document/lane.js';
import { ROUNDING } from '../document/read-and-write-times.js';
import type { Edit, Gesture } from '../editor.js';
import { type Anchor, tieEdges, tieItems } from '../edits/relative-times/tie-to-anchor.js';
import { addSpan, setRamp, speedOf, withSpeed } from '../edits/dilation.js';
import { reviseItems } from '../edits/basic-edits.js';
import { fitsLane, moveItems, transferItems, trimItems } from '../edits/move-and-trim.js';
import type { Session } from '../session.js';
import type { Hit } from './hit-test.js';
import { describeItems, placeText, replacedText, untilItemMoves } from './labels.js';
import { type Drag, DRAG_THRESHOLD, type Pointer } from './pointer.js';
import { createSnapper, timeUnder } from './snapping.js';

/**
 * A vertical drag of this many pixels doubles or halves the speed. That is finer than the dilation lane's own scale, so
 * that any speed can be chosen.
 */
const PIXELS_PER_OCTAVE = 36;

export function dragNewSpan(session: Session, start: Pointer): Drag {
  const { editor, view } = session;
  const from = timeUnder(session, start);
  const snapTo = createSnapper(session, []);
  editor.select([], editor.state.value.dilation);
  return editDrag(session, start, 'Add slow motion', ({ x, noSnap }) => {
    const time = Math.max(0, view.timeAt(x));
    const { shift, anchor } = snapTo([time], noSnap);
    const follows = !noSnap && (from.anchor ?? anchor) !== undefined;
    return (state) => addSpan(state, from.at, Math.max(0, time + shift), { follows });
  });
}

export function dragItems(session: Session, start: Pointer, hit: Hit): Drag {
  const { editor, view } = session;
  const { item } = hit;
  const wasSelected = editor.selection.value.has(item.id);
  const before = editor.selected.value;
  editor.select(wasSelected ? before : start.adds ? [...before, item] : [item], item.lane);
  const items = editor.selected.value;
  const grabbed = view.timeAt(start.x);
  const snapTo = createSnapper(session, items);
  // Another page may change the items between the press and the first move, so each edit looks them up.
  const ids = idsOf(items);
  /** The seconds that the pointer has moved, adjusted so that one of `times` snaps. */
  const shiftOf = ({ x, noSnap }: Pointer, ...times: number[]): { seconds: number; anchor?: Anchor } => {
    const seconds = view.timeAt(x) - grabbed;
    const dragged = times.map((time) => time + seconds);
    const { shift, anchor } = snapTo(dragged, noSnap);
    return { seconds: seconds + shift, anchor };
  };
  const click = (): void => {
    if (wasSelected) editor.select(start.adds ? items.filter(({ id }) => id !== item.id) : [item], item.lane);
  };

  if (hit.part === 'ramp') {
    const ramp = (to: Pointer): Edit => {
      const time = grabbed + shiftOf(to, grabbed).seconds;
      return (state) => {
        const [span] = state.itemsWith(idsOf([item]));
        if (!span) return state.document;
        return setRamp(state, span, hit.edge, hit.edge === 'start' ? time - span.at : span.end - time);
      };
    };
    return editDrag(session, start, 'Change a ramp', ramp, { click });
  }
  if (hit.part === 'edge') {
    const edgeOf = ({ at, end }: Item): number => (hit.edge === 'start' ? at : end);
    let wanted = edgeOf(item);
    const explainLimit = (): string => {
      const [now] = editor.state.value.itemsWith(idsOf([item]));
      const missing = now ? (wanted - edgeOf(now)) * (hit.edge === 'start' ? -1 : 1) : 0;
      return missing > ROUNDING && wanted >= 0
        ? `. The clip ${hit.edge}s with its file, and can be no longer unless it loops.`
        : '';
    };
    const trim = (to: Pointer): Edit => {
      const { seconds, anchor } = shiftOf(to, edgeOf(item));
      wanted = edgeOf(item) + seconds;
      return (state) => {
        const trimmed = trimItems(state, state.itemsWith(ids), hit.edge, seconds);
        return anchor ? tieEdges(state.with(trimmed), ids, hit.edge, anchor) : trimmed;
      };
    };
    return editDrag(session, start, `Trim ${describeItems(items)}`, trim, { click, explainLimit });
  }

  // A slow-motion span changes either its time or its speed, depending on the drag's first direction. A dilation key
  // changes both.
  let isVertical: boolean | undefined;
  const move = (to: Pointer): Edit => {
    isVertical ??= item.lane.isDilation && Math.abs(to.y - start.y) > Math.abs(to.x - start.x);
    const isKey = item.lane.isDilation && !item.isRange;
    const isSideways = isKey ? Math.abs(to.x - start.x) >= DRAG_THRESHOLD : !isVertical;
    const octaves =
      isVertical || (isKey && Math.abs(to.y - start.y) >= DRAG_THRESHOLD) ? (start.y - to.y) / PIXELS_PER_OCTAVE : 0;
    const { seconds, anchor } = isSideways ? shiftOf(to, item.at, item.end) : { seconds: 0, anchor: undefined };
    return (state) => {
      const lane = view.laneAt(to.y, state);
      const dragged = state.itemsWith(ids);
      let moved = state.document;
      if (lane && dragged.length > 0 && fitsLane(dragged, lane)) moved = transferItems(state, dragged, lane, seconds);
      else if (isSideways) moved = moveItems(state, dragged, seconds);
      if (anchor) moved = tieItems(state.with(moved), ids, anchor, item.id);
      return octaves === 0 ? moved : changeSpeeds(state.with(moved), ids, octaves);
    };
  };
  return editDrag(session, start, `${item.lane.isDilation ? 'Change' : 'Move'} ${describeItems(items)}`, move, {
    click,
  });
}

function changeSpeeds(state: DocumentState, ids: ReadonlySet<number>, octaves: number): Fields {
  const entries = state.dilation.items.filter(({ id }) => ids.has(id));
  const revisions = entries.map((item) => ({ item, value: withSpeed(item.value, speedOf(item.value) * 2 ** octaves) }));
  return reviseItems(state.document, revisions);
}

interface DragOptions {
  /** Runs if the pointer is released without having moved. */
  readonly click?: () => void;
  /** A sentence for the status bar, if the last edit did not go as far as the pointer. */
  readonly explainLimit?: () => string;
}

/** A drag that makes one undo step. While the dilation is dragged, the passage plays in a loop. */
function editDrag(
  session: Session,
  start: Pointer,
  label: string,
  editAt: (to: Pointer) => Edit,
  { click, explainLimit }: DragOptions = {},
): Drag {
  const { editor, view, player } = session;
  let before = editor.state.value;
  let gesture: Gesture | undefined;
  return {
    move(to) {
      if (!gesture && Math.hypot(to.x - start.x, to.y - start.y) < DRAG_THRESHOLD) return;
      if (!gesture) before = editor.state.value;
      const reason = batch(() => (gesture ??= editor.begin(label)).update(editAt(to)));
      const [item] = editor.selected.value;
      if (reason !== undefined || !item) {
        session.say(reason ?? '');
        return;
      }
      const speed = item.lane.isDilation ? ` at ${speedText(speedOf(item.value))}` : '';
      const text = placeText(item, view.ruler) + speed + replacedText(before, editor.selected.value);
      session.say(text + (explainLimit?.() ?? ''), untilItemMoves(session, item));
      if (item.lane.isDilation) player.audition({ from: item.at, to: item.end });
    },
    end(isKept) {
      view.snapLine.value = undefined;
      if (!gesture) click?.();
      else if (isKept) gesture.finish();
      else gesture.cancel();
      player.audition(undefined);
      if (gesture && editor.selected.value.length > 0) editor.select(editor.selected.value);
    },
  };
}
