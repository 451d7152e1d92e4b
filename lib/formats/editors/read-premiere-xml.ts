/** Reads the markers of a sequence in Final Cut Pro 7 XML, which Premiere and Resolve both export. */
import { DEEPEST_NESTING } from '../../compiler/index.js';
import { frameRate, secondsOfFrames } from '../../core/index.js';
import { FormatError, refuse } from '../format-error.js';
import { HIGHEST } from '../import-options.js';
import { checkCount, type Importer } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { Timecodes } from './timecodes.js';
import { fromTimelineStart } from './timeline-markers.js';

/** Matches a comment, a CDATA section, a tag or text. A comment or a section that is not closed runs to the end. */
const TOKEN = /<!--[^]*?(?:-->|$)|<!\[CDATA\[([^]*?)(?:\]\]>|$)|<(\/?)([\w:.-]+)(?:\s[^<>]*|\/)?>|<[^<>]*>|([^<]+)/g;

/** An element of a sequence. `texts` has the text of each element inside it, by a path such as `rate/timebase`. */
interface Element {
  readonly line: number;
  readonly texts: Map<string, string>;
}

export const premiereXmlImporter: Importer<string> = {
  format: 'premiere',
  recognises: (text) => /^\s*</.test(text) && /<xmeml[\s>]/.test(text.slice(0, 2000)),

  async read(text, options, remarks) {
    const { sequence, markers } = readSequence(text, (await import('entities')).decodeXML, remarks);
    const textOf = ({ texts }: Element, path: string): string => texts.get(path)?.trim() ?? '';
    const timebase = Number(textOf(sequence, 'rate/timebase'));
    if (!(timebase >= 1 && timebase <= HIGHEST.fps))
      refuse('The sequence has no frame rate in its <rate> and <timebase>. Export it again.', sequence);
    const rate = frameRate(/^true$/i.test(textOf(sequence, 'rate/ntsc')) ? timebase / 1.001 : timebase);
    const startText = textOf(sequence, 'timecode/string') || '00:00:00:00';
    const timecodes = new Timecodes(
      rate,
      startText.includes(';') || textOf(sequence, 'timecode/displayformat') === 'DF',
    );
    const stated = timecodes.startAt(startText);
    const listed = markers.map((marker) => {
      const [first, last] = [textOf(marker, 'in'), Number(textOf(marker, 'out'))];
      if (!/^-?\d+(\.\d+)?$/.test(first)) refuse('This marker has no frame number in its <in>. Write one.', marker);
      // Frames count from the start of the sequence. A marker with no length has an <out> of -1.
      const start = stated.seconds + secondsOfFrames(Number(first), rate);
      const end = last > Number(first) ? stated.seconds + secondsOfFrames(last, rate) : start;
      return { line: marker.line, name: textOf(marker, 'name'), note: textOf(marker, 'comment'), start, end };
    });
    return fromTimelineStart(listed, { timecodes, stated }, options, remarks);
  },
};

/** Collects the settings and the markers of the first sequence in one pass, without building a tree of its clips. */
function readSequence(
  text: string,
  decode: (xml: string) => string,
  remarks: Remarks,
): { sequence: Element; markers: Element[] } {
  if (!/<\/xmeml\s*>/.test(text)) throw new FormatError('The file ends before its </xmeml>. Export it again.');
  const markers: Element[] = [];
  const open: string[] = [];
  let sequence: Element | undefined;
  /** The number of open elements at the first sequence, while that sequence is open. */
  let depth = Infinity;
  let line = 1;
  for (const [token, cdata, slash, tag, plain] of text.matchAll(TOKEN)) {
    if (tag && slash) {
      if (open.pop() !== tag)
        refuse(`The tag </${tag.slice(0, 80)}> closes no element. Export the file again.`, { line });
      if (open.length < depth) depth = Infinity;
    } else if (tag && !token.endsWith('/>')) {
      if (open.push(tag) > DEEPEST_NESTING)
        refuse(`Elements are nested more than ${DEEPEST_NESTING} deep. Export a simpler sequence.`, { line });
      if (tag === 'sequence' && !sequence) [sequence, depth] = [{ line, texts: new Map() }, open.length];
      else if (tag === 'sequence' && depth === Infinity)
        remarks.add('Only the first sequence of the file is read.', line);
      else if (tag === 'marker' && open.length === depth + 1)
        checkCount(markers.push({ line, texts: new Map() }), 'markers');
      else if (tag === 'marker' && open.length > depth) remarks.add('A marker on a clip is left out.', line);
      else if (tag === 'clipitem')
        remarks.addOnce('Only markers are read. To import the cuts, export the sequence as OpenTimelineIO.', line);
    } else if (open.length === depth + 2 && (cdata ?? plain)) {
      const isInMarker = open[depth] === 'marker';
      const { texts } = isInMarker ? markers.at(-1)! : sequence!;
      const path = open.slice(isInMarker ? depth + 1 : depth).join('/');
      texts.set(path, (texts.get(path) ?? '') + (cdata ?? decode(plain!)));
    }
    for (let at = token.indexOf('\n'); at >= 0; at = token.indexOf('\n', at + 1)) line++;
  }
  if (!sequence) throw new FormatError('The file has no <sequence>. Select a sequence, and export again.');
  return { sequence, markers };
}
