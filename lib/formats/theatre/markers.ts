import { LONGEST_SECONDS } from '../../compiler/index.js';
import { checkCount, type Track } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { backOnFrame } from './on-frames.js';
import { entriesAt, fieldAt, type Sheet } from './sheets.js';

/** The markers of a sheet's sequence, as one track or none. The studio keeps them, and an exported project has none. */
export function markerTracksOf({ name, studioState }: Sheet, fps: number, remarks: Remarks): Track[] {
  const saved = entriesAt(studioState, 'sequenceEditor', 'markerSet', 'byId');
  checkCount(saved.length, 'markers');
  const placed = saved.flatMap(([, marker]) => {
    const [at, label] = [fieldAt(marker, 'position'), fieldAt(marker, 'label')];
    if (typeof at === 'number' && at >= 0 && at <= LONGEST_SECONDS) return { at: backOnFrame(at, fps), label };
    remarks.add('A marker with no position on the sequence is left out.');
    return [];
  });
  const markers = placed
    .sort((a, b) => a.at - b.at)
    .map(({ at, label }, index) => ({ name: (typeof label === 'string' && label.trim()) || `M${index + 1}`, at }));
  return markers.length > 0 ? [{ type: 'marker', ...(name !== '' && { name }), markers }] : [];
}
