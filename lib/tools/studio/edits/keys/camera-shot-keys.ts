/** Keys a camera in one shot, and leaves the other shots of the same camera as they are. */
import { type Fields, isSame, revise, reviseAt } from '../../../../compiler/index.js';
import type { DocumentState } from '../../document/document-state.js';
import { addTracks, type Change, SAME_TIME } from '../basic-edits.js';
import { keyedValue } from './set-keys.js';
import type { PlannedKey } from './plan-keys.js';

/** A cut's story time, and its `at` as the document has it. A key with the same `at` moves with the cut. */
export interface CutTime {
  readonly at: number;
  readonly written: unknown;
}

/** The part of the timeline in which keys may change the picture. */
export interface ShotRange {
  /** The start of the shot, if an earlier one shows the same camera. */
  readonly from: CutTime | undefined;
  /** The start of the next shot that shows the same camera, if there is one. */
  readonly to: CutTime | undefined;
}

export interface ShotKey extends PlannedKey {
  /** The value of the property while its track has no keys. */
  readonly restValue: unknown;
}

interface Key {
  readonly at: number;
  fields: Fields;
}

export function setShotKeys(state: DocumentState, at: number, range: ShotRange, planned: readonly ShotKey[]): Change {
  let { document } = state;
  const selects = planned.map((each) => {
    const list = new KeyList(state, each);
    const key = list.setInShot(at, range);
    document = each.lane
      ? reviseAt(document, each.lane.path, list.keys)
      : addTracks(document, [{ type: 'property', target: each.target, keys: list.keys }]);
    return key;
  });
  return { document, selects };
}

/** A working copy of one track's keys. */
class KeyList {
  readonly #keys: Key[];

  constructor(
    private readonly state: DocumentState,
    private readonly planned: ShotKey,
  ) {
    this.#keys = (planned.lane?.items ?? []).map(({ at, value }) => ({ at, fields: value }));
  }

  get keys(): Fields[] {
    return this.#keys.map(({ fields }) => fields);
  }

  /** Sets and returns the key at `at`. */
  setInShot(at: number, { from, to }: ShotRange): Fields {
    const { value } = this.planned;
    const has = (start: number, end: number): boolean => this.#keys.some((key) => key.at > start && key.at < end);
    const isFirst = from !== undefined && !has(from.at - SAME_TIME, at - SAME_TIME);
    const isLast = to !== undefined && !has(at + SAME_TIME, to.at - SAME_TIME);
    const hasLater = has(at - SAME_TIME, (to?.at ?? Infinity) - SAME_TIME);
    const hadKeyAtEnd = to !== undefined && has(to.at - SAME_TIME, to.at + SAME_TIME);
    const previous = this.#before(at);
    // A step ease on the shot's last key stops the value from moving towards the next shot's key.
    const wasHeld = isLast && previous?.fields.ease === 'step';
    if (isLast && !hadKeyAtEnd) this.#keepAfter(to);
    if (isFirst) {
      this.#keepBefore(from.at);
      this.#put(from.at, { value: hasLater ? this.#oldValue(from.at) : value }, from.written);
    }
    const isNew = !has(at - SAME_TIME, at + SAME_TIME);
    const key = this.#put(at, { value });
    if (isLast && (wasHeld || !hadKeyAtEnd || isFirst)) key.fields = revise(key.fields, { ease: 'step' });
    if (wasHeld && isNew && !isFirst) previous.fields = revise(previous.fields, { ease: undefined });
    return key.fields;
  }

  /** Adds the keys that keep every frame before `time` unchanged, whatever keys come after it. */
  #keepBefore(time: number): void {
    const { times } = this.state;
    const before = this.#before(time);
    if (!before) {
      this.#put(0, { value: this.#oldValue(0), ease: 'step' });
      return;
    }
    if (this.#isMoving(time)) {
      const frames = this.#framesBetween(before.at, time);
      const kept = isLinear(before) ? frames.slice(-1) : frames;
      before.fields = revise(before.fields, { ease: undefined });
      for (const frame of kept) this.#put(frame, { value: this.#oldValue(frame) }, times.write(frame));
    }
    const last = this.#before(time)!;
    last.fields = revise(last.fields, { ease: 'step' });
  }

  /** Adds keys so that the frames at and after a cut stay unchanged, whatever keys come before the cut. */
  #keepAfter({ at, written }: CutTime): void {
    const [before, after] = [this.#before(at), this.#after(at)];
    if (before && after && this.#isMoving(at) && !isLinear(before))
      for (const frame of this.#framesBetween(at, after.at)) this.#put(frame, { value: this.#oldValue(frame) });
    const ease = after && before?.fields.ease === 'step' ? 'step' : undefined;
    this.#put(at, { value: this.#oldValue(at), ease }, written);
  }

  /** Whether the value is changing just before a time. */
  #isMoving(time: number): boolean {
    const [before, after] = [this.#before(time), this.#after(time)];
    return !!before && !!after && before.fields.ease !== 'step' && !isSame(before.fields.value, after.fields.value);
  }

  /** The starts of the frames that lie strictly between two times. */
  #framesBetween(start: number, end: number): number[] {
    const { times } = this.state;
    const first = times.frameAt(start + SAME_TIME) + 1;
    const length = times.frameAt(end - SAME_TIME) - first + 1;
    return Array.from({ length }, (_, index) => (first + index) * times.frame);
  }

  #before(time: number): Key | undefined {
    return this.#keys.filter(({ at }) => at < time - SAME_TIME).at(-1);
  }

  #after(time: number): Key | undefined {
    return this.#keys.find(({ at }) => at >= time - SAME_TIME);
  }

  #oldValue(time: number): unknown {
    const { lane, restValue } = this.planned;
    return (lane && keyedValue(lane, time)) ?? restValue;
  }

  /** Changes the last key at a time, or adds a key there. */
  #put(at: number, changes: Fields, written: unknown = this.state.times.write(at)): Key {
    const index = this.#keys.filter((key) => key.at < at + SAME_TIME).length;
    const there = this.#keys[index - 1];
    const key = there && there.at > at - SAME_TIME ? there : { at, fields: { at: written } };
    if (key !== there) this.#keys.splice(index, 0, key);
    key.fields = revise(key.fields, changes);
    return key;
  }
}

function isLinear({ fields: { ease = 'linear' } }: Key): boolean {
  return ease === 'linear';
}
