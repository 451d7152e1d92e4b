import { parseDocument } from '../compiler/index.js';
import { DocumentError, isRecord } from '../core/index.js';
import { premiereCsvImporter } from './editors/read-premiere-csv.js';
import { premiereXmlImporter } from './editors/read-premiere-xml.js';
import { proToolsImporter } from './editors/read-pro-tools.js';
import { resolveImporter } from './editors/read-resolve-edl.js';
import { FormatError } from './format-error.js';
import type { ImportFormat, ImportOptions } from './import-options.js';
import type { Importer, ImportedDocument } from './importer.js';
import { audacityImporter } from './markers/read-audacity.js';
import { reaperImporter } from './markers/read-reaper.js';
import { otioImporter } from './otio/read-otio.js';
import type { Remarks } from './remarks.js';
import { rhubarbJsonImporter } from './rhubarb/read-json.js';
import { rhubarbTextImporter } from './rhubarb/read-tsv-and-dat.js';
import { isRhubarbXml } from './rhubarb/read-xml.js';
import { srtImporter } from './subtitles/read-srt.js';
import { vttImporter } from './subtitles/read-vtt.js';
import { readText } from './text/read-text.js';
import { theatreImporter } from './theatre/read-theatre.js';
import { refuseFormatsByLines, refuseFormatsByStart, WHAT_IS_READ } from './unsupported-formats.js';

/** These files have the signs of unsupported formats: they are XML, or have lines like the events of an EDL. */
const EDITOR_IMPORTERS = [proToolsImporter, resolveImporter, premiereCsvImporter, premiereXmlImporter];
/** The first importer that recognises a file reads it, so the formats that are recognised most reliably come first. */
const TEXT_IMPORTERS: readonly Importer<string>[] = [
  vttImporter,
  srtImporter,
  ...EDITOR_IMPORTERS,
  reaperImporter,
  rhubarbTextImporter,
  audacityImporter,
];
const JSON_IMPORTERS: readonly Importer<unknown>[] = [otioImporter, theatreImporter, rhubarbJsonImporter];

const SURELY_JSON = /^(\{\s*["/}]|\[\s*[[{"\]\n])/;
/** Matches the start of JSON or of a comment. The title row of a marker list may start in the same way. */
const PERHAPS_JSON = /^([{[]|\/[/*])/;

/** Makes a document of a text file, whose format is found from its content unless the options name it. */
export async function importText(
  bytes: Uint8Array,
  options: ImportOptions,
  remarks: Remarks,
): Promise<ImportedDocument> {
  const text = await readText(bytes, options, remarks);
  const head = text.trimStart().slice(0, 2000);
  if (head === '') throw new FormatError(`The file is empty. Export it again. ${WHAT_IS_READ}`);

  const { format } = options;
  const choose = <Content>(
    importers: readonly Importer<Content>[],
    content: Content,
  ): Importer<Content> | undefined => {
    const candidates = importers.filter((importer) => !format || importer.format === format);
    return candidates.find((importer) => importer.recognises(content)) ?? (format && candidates[0]);
  };
  const named = TEXT_IMPORTERS.find((importer) => importer.format === format);
  const isJson = SURELY_JSON.test(head) && (!named || JSON_IMPORTERS.some((other) => other.format === format));
  const importer = isJson ? undefined : choose(TEXT_IMPORTERS, text);

  const isOneOf = (importers: readonly Importer<string>[]): boolean =>
    importer !== undefined && importers.includes(importer) && importer.recognises(text);
  if (!named && !isRhubarbXml(text) && !isOneOf(EDITOR_IMPORTERS)) refuseFormatsByStart(head);
  // Subtitles skip this check, because their text may quote a line of any format.
  if (!isOneOf([vttImporter, srtImporter, ...EDITOR_IMPORTERS])) refuseFormatsByLines(text);
  if (importer) return { format: importer.format, document: await importer.read(text, options, remarks) };

  const json = PERHAPS_JSON.test(head) ? await parseJson(text, options) : undefined;
  const forJson = json === undefined ? undefined : choose(JSON_IMPORTERS, json);
  if (forJson) return { format: forJson.format, document: await forJson.read(json, options, remarks) };
  throw new FormatError(describeUnknown(json, format, remarks.option('format')));
}

async function parseJson(text: string, { name = 'The file' }: ImportOptions): Promise<unknown> {
  try {
    return await parseDocument(text, name);
  } catch (error) {
    const first = error instanceof DocumentError ? error.problems[0] : undefined;
    throw first ? new FormatError(first.message, { line: first.line }) : error;
  }
}

/** The error message for a file that no importer recognises. `json` is undefined for a text that is not JSON. */
function describeUnknown(json: unknown, format: ImportFormat | undefined, option: string): string {
  if (format) return `This is not of the format "${format}". Leave out ${option}, and it is found from the content.`;
  if (json === undefined)
    return `The format of this text is not known. ${WHAT_IS_READ} Export one of those or, if it is one, name it in ${option}.`;
  const hasVersion = isRecord(json) && typeof json.version === 'number';
  return hasVersion && ('tracks' in json || 'dilation' in json || json.version === 1)
    ? `This is a twopop document already, so it needs no importing: load it as it is. ${WHAT_IS_READ}`
    : `This is JSON, but not from OpenTimelineIO, Theatre.js or Rhubarb Lip Sync. ${WHAT_IS_READ} Export one of those.`;
}
