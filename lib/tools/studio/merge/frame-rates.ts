import type { DocumentState } from '../document/document-state.js';
import { changeFrameRate } from '../edits/frame-rate.js';
import { type Fields, revise } from '../text/fields.js';
import { differencesOf, timeReader, type Versions } from './combine.js';

/**
 * If one side has changed "fps" and has rewritten its frames to stay in place, as the studio does, the other versions
 * are rewritten too. A frame that the other side has set meanwhile then keeps its moment.
 */
export function withFrameRateAgreed(versions: Versions, edition: DocumentState): Versions {
  const { base, own, other } = versions;
  if ((own.fps === base.fps) === (other.fps === base.fps)) return versions;
  const changed = own.fps === base.fps ? other : own;
  const convert = (document: Fields): Fields =>
    document === changed ? document : changeFrameRate(edition.with(document), changed.fps);
  const distanceFrom = (start: Fields): number =>
    differencesOf({ ...versions, base: start, own: start, other: changed }).length;
  const converted = convert(base);
  if (distanceFrom(converted) > distanceFrom(revise(base, { fps: changed.fps }))) return versions;
  return { timeOf: timeReader(edition.with(changed)), base: converted, own: convert(own), other: convert(other) };
}
