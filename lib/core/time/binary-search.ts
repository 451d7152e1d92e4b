import { NumberBox } from './number-box.js';

const sought = /* @__PURE__ */ new NumberBox();

/** The index of the last of the ascending `values` that is at or below `value`, or -1. */
export function lastAtOrBelow(values: Float64Array, value: number): number {
  sought.value = value;
  return searchFor(values, sought);
}

export function searchFor(values: Float64Array, { value }: NumberBox): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle]! <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
