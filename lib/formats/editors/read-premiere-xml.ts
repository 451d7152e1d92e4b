/** Reads the markers of a sequence in Final Cut Pro 7 XML, which Premiere and Resolve both export. */
import type { XmlElement, XmlError } from '@rgrove/parse-xml';
import { frameRate, lastAtOrBelow, secondsOfFrames } from '../../core/index.js';
import { FormatError, refuse } from '../format-error.js';
import { HIGHEST } from '../import-options.js';
import { checkCount, type Importer } from '../importer.js';
import type { Remarks } from '../remarks.js';
import { Timecodes } from './timecodes.js';
import { fromTimelineStart } from './timeline-markers.js';

export const premiereXmlImporter: Importer<string> = {
  format: 'premiere',
  recognises: (text) => /^\s*</.test(text) && /<xmeml[\s>]/.test(text.slice(0, 2000)),

  async read(text, options, remarks) {
    const lineStarts = Float64Array.from(text.matchAll(/^/gm), ({ index }) => index);
    const lineOf = ({ start }: XmlElement): number => lastAtOrBelow(lineStarts, start) + 1;
    const { sequence, markers } = findMarkers(await parse(text), lineOf, remarks);
    const timebase = Number(textOf(sequence, 'rate/timebase'));
    if (!(timebase >= 1 && timebase <= HIGHEST.fps))
      refuse('The sequence has no frame rate in its <rate> and <timebase>. Export it again.', {
        line: lineOf(sequence),
      });
    const rate = frameRate(/^true$/i.test(textOf(sequence, 'rate/ntsc')) ? timebase / 1.001 : timebase);
    const startText = textOf(sequence, 'timecode/string') || '00:00:00:00';
    const timecodes = new Timecodes(
      rate,
      startText.includes(';') || textOf(sequence, 'timecode/displayformat') === 'DF',
    );
    const stated = timecodes.startAt(startText);
    const listed = markers.map((marker) => {
      const [first, last] = [textOf(marker, 'in'), Number(textOf(marker, 'out'))];
      if (!/^-?\d+(\.\d+)?$/.test(first))
        refuse('This marker has no frame number in its <in>. Write one.', { line: lineOf(marker) });
      // Frames count from the start of the sequence. A marker with no length has an <out> of -1.
      const start = stated.seconds + secondsOfFrames(Number(first), rate);
      const end = last > Number(first) ? stated.seconds + secondsOfFrames(last, rate) : start;
      return { line: lineOf(marker), name: textOf(marker, 'name'), note: textOf(marker, 'comment'), start, end };
    });
    return fromTimelineStart(listed, { timecodes, stated }, options, remarks);
  },
};

async function parse(text: string): Promise<XmlElement> {
  if (!/<\/xmeml\s*>/.test(text)) throw new FormatError('The file ends before its </xmeml>. Export it again.');
  const { parseXml } = await import('@rgrove/parse-xml');
  // XML allows no space before its declaration, but an editor may have put some there.
  const declaration = /^\s*<\?xml[^>]*>/;
  try {
    return parseXml(
      text.replace(declaration, (found) => found.replace(/\S/g, ' ')),
      { includeOffsets: true },
    ).root!;
  } catch (error) {
    if (error instanceof RangeError)
      throw new FormatError('Its elements are nested too deep. Export a simpler sequence.');
    const { message, line } = error as XmlError;
    return refuse(`This is not valid XML: ${message.split(' (line ')[0]!.slice(0, 120)}. Export the file again.`, {
      line,
    });
  }
}

function childrenOf({ children }: XmlElement): XmlElement[] {
  return children.filter((child): child is XmlElement => child.type === 'element');
}

/** The text of the element at a path such as `rate/timebase`, or an empty string. */
function textOf(element: XmlElement, path: string): string {
  const child = (parent: XmlElement | undefined, tag: string): XmlElement | undefined =>
    parent && childrenOf(parent).find(({ name }) => name === tag);
  return path.split('/').reduce(child, element)?.text.trim() ?? '';
}

/** Finds the first sequence and its own markers, and remarks on what else the file has. */
function findMarkers(
  root: XmlElement,
  lineOf: (element: XmlElement) => number,
  remarks: Remarks,
): { sequence: XmlElement; markers: XmlElement[] } {
  let sequence: XmlElement | undefined;
  const markers: XmlElement[] = [];
  const open = [{ element: root, isInSequence: false }];
  for (let next = open.pop(); next; next = open.pop()) {
    const { element, isInSequence } = next;
    const { name, parent } = element;
    if (name === 'sequence' && !sequence) sequence = element;
    else if (name === 'sequence' && !isInSequence)
      remarks.add('Only the first sequence of the file is read.', lineOf(element));
    else if (name === 'marker' && parent === sequence) checkCount(markers.push(element), 'markers');
    else if (name === 'marker' && isInSequence) remarks.add('A marker on a clip is left out.', lineOf(element));
    else if (name === 'clipitem')
      remarks.addOnce(
        'Only markers are read. To import the cuts, export the sequence as OpenTimelineIO.',
        lineOf(element),
      );
    for (const child of childrenOf(element).reverse())
      open.push({ element: child, isInSequence: isInSequence || element === sequence });
  }
  if (!sequence) throw new FormatError('The file has no <sequence>. Select a sequence, and export again.');
  return { sequence, markers };
}
