/** The drags that change the document. */
import { batch } from '@preact/signals';
import { speedText } from '../../../core/index.js';
import type { DocumentState } from '../document/document-state.js';
import { idsOf, type Item } from '../document/lane.js';
import { ROUNDING } from '../document/times.js';
import type { Edit, Gesture } from '../editor.js';
import { type Anchor, tieEdges, tieItems } from '../edits/anchors.js';
import { addSpan, setRamp, speedOf, withSpeed } from '../edits/dilation.js';
import { reviseItems } from '../edits/items.js';
import { fitsLane, moveItems, transferItems, trimItems } from '../edits/move.js';
import type { Session } from '../session.js';
import type { Fields } from '../text/fields.js';
import type { Hit } from './hit-test.js';
import { type Drag, type Press, SLOP, snapper, spotUnder } from './pointer.js';
import { rowAt } from '../sheet/rows.js';
import { whileInPlace } from '../sheet/while-in-place.js';
import { countOf, placeText, replacedText } from './labels.js';

/** Finer than the lane's own scale, so that any speed can be hit. */
const PIXELS_PER_OCTAVE = 36;

export function drawSpan(session: Session, press: Press): Drag {
  const { editor, view } = session;
  const from = spotUnder(session, press);
  const snapTo = snapper(session, []);
  editor.select([], editor.edition.value.dilation);
  return editing(session, press, 'Add slow motion', ({ x, isFree }) => {
    const time = Math.max(0, view.timeAt(x));
    const { shift, anchor } = snapTo([time], isFree);
    const follows = !isFree && (from.anchor ?? anchor) !== undefined;
    return (edition) => addSpan(edition, from.at, Math.max(0, time + shift), { follows });
  });
}

export function dragItems(session: Session, press: Press, hit: Hit): Drag {
  const { editor, view } = session;
  const { item } = hit;
  const wasSelected = editor.selection.value.has(item.id);
  const before = editor.selected.value;
  editor.select(wasSelected ? before : press.adds ? [...before, item] : [item], item.lane);
  const items = editor.selected.value;
  const grabbed = view.timeAt(press.x);
  const snapTo = snapper(session, items);
  // Another page may change the items between the press and the first move, so each edit looks them up.
  const ids = idsOf(items);
  /** How far some times of the item have been dragged, and the line or marker that one of them has snapped to. */
  const shiftOf = ({ x, isFree }: Press, ...times: number[]): { seconds: number; anchor?: Anchor } => {
    const seconds = view.timeAt(x) - grabbed;
    const dragged = times.map((time) => time + seconds);
    const { shift, anchor } = snapTo(dragged, isFree);
    return { seconds: seconds + shift, anchor };
  };
  const click = (): void => {
    if (wasSelected) editor.select(press.adds ? items.filter(({ id }) => id !== item.id) : [item], item.lane);
  };

  if (hit.part === 'ramp') {
    const ramp = (to: Press): Edit => {
      const time = grabbed + shiftOf(to, grabbed).seconds;
      return (edition) => {
        const [span] = edition.itemsWith(idsOf([item]));
        if (!span) return edition.document;
        return setRamp(edition, span, hit.edge, hit.edge === 'start' ? time - span.at : span.end - time);
      };
    };
    return editing(session, press, 'Change a ramp', ramp, { click });
  }
  if (hit.part === 'edge') {
    const edgeOf = ({ at, end }: Item): number => (hit.edge === 'start' ? at : end);
    let wanted = edgeOf(item);
    const remark = (): string => {
      const [now] = editor.edition.value.itemsWith(idsOf([item]));
      const missing = now ? (wanted - edgeOf(now)) * (hit.edge === 'start' ? -1 : 1) : 0;
      return missing > ROUNDING && wanted >= 0
        ? `. The clip ${hit.edge}s with its file, and can be no longer unless it loops.`
        : '';
    };
    const trim = (to: Press): Edit => {
      const { seconds, anchor } = shiftOf(to, edgeOf(item));
      wanted = edgeOf(item) + seconds;
      return (edition) => {
        const trimmed = trimItems(edition, edition.itemsWith(ids), hit.edge, seconds);
        return anchor ? tieEdges(edition.with(trimmed), ids, hit.edge, anchor) : trimmed;
      };
    };
    return editing(session, press, `Trim ${countOf(items)}`, trim, { click, remark });
  }

  // A span goes either sideways or up and down, whichever the drag starts with. A key of the curve goes both ways.
  let isUpright: boolean | undefined;
  const move = (to: Press): Edit => {
    isUpright ??= item.lane.isDilation && Math.abs(to.y - press.y) > Math.abs(to.x - press.x);
    const isKey = item.lane.isDilation && !item.isRange;
    const isSideways = isKey ? Math.abs(to.x - press.x) >= SLOP : !isUpright;
    const octaves = isUpright || (isKey && Math.abs(to.y - press.y) >= SLOP) ? (press.y - to.y) / PIXELS_PER_OCTAVE : 0;
    const { seconds, anchor } = isSideways ? shiftOf(to, item.at, item.end) : { seconds: 0, anchor: undefined };
    return (edition) => {
      const lane = rowAt(edition, view, to.y)?.lane;
      const dragged = edition.itemsWith(ids);
      let moved = edition.document;
      if (lane && dragged.length > 0 && fitsLane(dragged, lane)) moved = transferItems(edition, dragged, lane, seconds);
      else if (isSideways) moved = moveItems(edition, dragged, seconds);
      if (anchor) moved = tieItems(edition.with(moved), ids, anchor, item.id);
      return octaves === 0 ? moved : changeSpeeds(edition.with(moved), items, octaves);
    };
  };
  return editing(session, press, `${item.lane.isDilation ? 'Change' : 'Move'} ${countOf(items)}`, move, { click });
}

function changeSpeeds(edition: DocumentState, items: readonly Item[], octaves: number): Fields {
  const entries = edition.dilation.items.filter(({ id }) => items.some((item) => item.id === id));
  const revisions = entries.map((item) => ({ item, value: withSpeed(item.value, speedOf(item.value) * 2 ** octaves) }));
  return reviseItems(edition.document, revisions);
}

interface Extras {
  /** What a press does that never becomes a drag. */
  readonly click?: () => void;
  /** Why the last edit went less far than the pointer, for the status bar. */
  readonly remark?: () => string;
}

/** A drag that is one step of undo. One of the dilation is played round and round meanwhile, so that it is heard. */
function editing(
  session: Session,
  press: Press,
  label: string,
  editAt: (to: Press) => Edit,
  { click, remark }: Extras = {},
): Drag {
  const { editor, view, player } = session;
  let before = editor.edition.value;
  let gesture: Gesture | undefined;
  return {
    move(to) {
      if (!gesture && Math.hypot(to.x - press.x, to.y - press.y) < SLOP) return;
      if (!gesture) before = editor.edition.value;
      const refusal = batch(() => (gesture ??= editor.begin(label)).update(editAt(to)));
      const [item] = editor.selected.value;
      if (refusal !== undefined || !item) {
        session.say(refusal ?? '');
        return;
      }
      const speed = item.lane.isDilation ? ` at ${speedText(speedOf(item.value))}` : '';
      session.say(
        placeText(item, view.unit.value) + speed + replacedText(before, editor.selected.value) + (remark?.() ?? ''),
        whileInPlace(session, item),
      );
      if (item.lane.isDilation) player.audition({ from: item.at, to: item.end });
    },
    end(isKept) {
      view.snapped.value = undefined;
      if (!gesture) click?.();
      else if (isKept) gesture.finish();
      else gesture.cancel();
      player.audition(undefined);
      if (gesture && editor.selected.value.length > 0) editor.select(editor.selected.value);
    },
  };
}
