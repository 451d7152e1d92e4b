/**
 * Reads what DaVinci Resolve writes with Timeline Markers to EDL. Each marker is a CMX 3600 event, followed by
 * `note |C:colour |M:name |D:frames`.
 */
import { secondsOfFrames } from '../../core/index.js';
import { FormatError, refuse } from '../format-error.js';
import { checkCount, type Importer } from '../importer.js';
import { type Cell, toCell } from '../markers/parse-numbers.js';
import { listLines, unquote } from '../markers/read-csv-rows.js';
import { isEdlEvent } from '../unsupported-formats.js';
import { firstLines } from '../text/split-lines.js';
import { Timecodes } from './timecodes.js';
import { fromTimelineStart } from './timeline-markers.js';

const TIMECODES = /\d\d?[:;]\d\d[:;]\d\d[:;.,]\d{2,3}/g;
const DROP_FRAME = /^[ \t"]*FCM:[ \t]*DROP/im;
const FIRST_FIELD = /\|C:\s*ResolveColor|\|M:/;

interface EdlEvent {
  /** The event's place on the timeline, which an EDL calls its "record in". */
  readonly start: Cell;
  /** The lines up to the next event. */
  readonly below: string[];
}

export const resolveImporter: Importer<string> = {
  format: 'resolve',
  recognises: (text) => FIRST_FIELD.test(text) && firstLines(text).some(isEdlEvent),

  read(text, options, remarks) {
    const events = readEvents(listLines(text));
    if (events.length === 0)
      throw new FormatError('No line is an event of an EDL. In Resolve, export with Timeline Markers to EDL.');
    const starts = events.map(({ start }) => start);
    const timecodes = Timecodes.withoutRate(starts, DROP_FRAME.test(text), options, remarks);
    const markers = events.flatMap(({ start: cell, below }) => {
      const { line } = cell;
      const fieldsIndex = below.findIndex((each) => FIRST_FIELD.test(each));
      if (fieldsIndex < 0) {
        remarks.add(
          'An event with no marker is left out. To import the cuts of an edit, export it as OpenTimelineIO.',
          line,
        );
        return [];
      }
      const { note, name, frames } = readFields(unquote(below[fieldsIndex]!));
      const start = timecodes.read(cell);
      // Resolve gives a marker with no length a duration of one frame.
      const end = start + (frames > 1 ? secondsOfFrames(frames, timecodes.rate) : 0);
      return { line, name, note: [...below.slice(0, fieldsIndex), note].join('\n'), start, end };
    });
    return fromTimelineStart(markers, { timecodes }, options, remarks);
  },
};

function readEvents(lines: readonly string[]): EdlEvent[] {
  const events: EdlEvent[] = [];
  let hasFields = false;
  for (const [index, text] of lines.entries()) {
    const isFields = FIRST_FIELD.test(text);
    if (!isFields && isEdlEvent(text)) {
      const start = toCell(text.match(TIMECODES)?.at(-2) ?? '', index + 1);
      checkCount(events.push({ start, below: [] }), 'markers');
      hasFields = false;
      continue;
    }
    if (isFields && (hasFields || events.length === 0))
      refuse('This marker has no event with four timecodes above it. Correct that line, or export again.', {
        line: index + 1,
      });
    hasFields ||= isFields;
    events.at(-1)?.below.push(text);
  }
  return events;
}

/** A name may have a `|` in it, so it runs up to the last `|D:`. */
function readFields(text: string): { note: string; name: string; frames: number } {
  const [nameAt, durationAt] = [text.indexOf('|M:'), text.lastIndexOf('|D:')];
  const hasDuration = durationAt > nameAt;
  return {
    note: text.slice(0, text.search(FIRST_FIELD)),
    name: nameAt < 0 ? '' : text.slice(nameAt + 3, hasDuration ? durationAt : undefined).trim(),
    frames: hasDuration ? parseInt(text.slice(durationAt + 3), 10) : 1,
  };
}
