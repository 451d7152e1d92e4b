import { isRecord } from '../../../core/index.js';
import { type Fields, revise } from '../text/fields.js';

/** Changes each object in one of `holder`'s lists. If none changes, or there is no such list, it returns `holder`. */
export function reviseEach(holder: Fields, list: string, change: (item: Fields, index: number) => Fields): Fields {
  const items = holder[list];
  if (!Array.isArray(items)) return holder;
  return revise(holder, { [list]: items.map((item: unknown, index) => (isRecord(item) ? change(item, index) : item)) });
}
