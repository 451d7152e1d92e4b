import type { Marker } from '../../core/index.js';
import type { Remarks } from '../remarks.js';
import { escapeName } from './escape-formulas.js';

/** Writes Audacity labels. Names are not quoted, because Audacity reads the rest of the line as the name. */
export function writeAudacity(markers: readonly Marker[], remarks: Remarks): string {
  return markers.map(({ name, at, end }) => `${at.toFixed(6)}\t${end.toFixed(6)}\t${cellOf(name, remarks)}\n`).join('');
}

export function writeReaper(markers: readonly Marker[], remarks: Remarks): string {
  const counts = { M: 0, R: 0 };
  const rows = markers.map(({ name, at, end }) => {
    const kind = formatClock(end) === formatClock(at) ? 'M' : 'R';
    const cell = cellOf(name, remarks);
    const quoted = /[",;]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
    const range = kind === 'R' ? [formatClock(end), formatClock(end - at)] : ['', ''];
    return [`${kind}${++counts[kind]}`, quoted, formatClock(at), ...range].join(',');
  });
  return ['#,Name,Start,End,Length', ...rows, ''].join('\n');
}

function cellOf(name: string, remarks: Remarks): string {
  const cell = escapeName(name);
  if (cell !== name) {
    remarks.add(
      'A name that a spreadsheet or an editor would misread is guarded with an apostrophe, or has a symbol for a tab, a line break or a space. Importing undoes that.',
    );
  }
  return cell;
}

/** Writes minutes and seconds to the microsecond, since Reaper would read a plain number in the unit of its ruler. */
function formatClock(seconds: number): string {
  const micros = Math.round(seconds * 1e6);
  const [hours, minutes] = [Math.floor(micros / 3600e6), Math.floor(micros / 60e6) % 60];
  const rest = ((micros % 60e6) / 1e6)
    .toFixed(6)
    .padStart(9, '0')
    .replace(/0{1,3}$/, '');
  return hours > 0 ? `${hours}:${String(minutes).padStart(2, '0')}:${rest}` : `${minutes}:${rest}`;
}
