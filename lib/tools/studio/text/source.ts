import { DOCUMENT_VERSION, parseLenientJson, validateDocument } from '../../../compiler/index.js';
import { DocumentError, isRecord } from '../../../core/index.js';
import type { Layout } from '../../../formats/index.js';
import type { Fields } from './fields.js';
import { identify } from './identify.js';
import { boundsOf } from './members.js';
import { Part, type Setting } from './part.js';

/** The document, its tracks, each track, and each list of one. */
const DEPTH_OF_ITEMS = 4;

const EMPTY_DOCUMENT = `{\n  "version": ${DOCUMENT_VERSION},\n  "fps": 60,\n  "tracks": []\n}\n`;

/** What is edited of a file. One that is missing or blank starts as an empty document. */
export function startingText(file: string | null): string {
  return file?.trim() ? file : EMPTY_DOCUMENT;
}

/** One state of a document's file, as data and as text. It never changes. */
export class Source {
  private constructor(
    private readonly root: Part,
    private readonly around: readonly [before: string, after: string],
    private readonly layout: Layout,
  ) {}

  /**
   * `earlier` is another state of the same document. The objects that the two have in common keep their ids.
   *
   * @throws {@link DocumentError} for what is not JSON, not a cinematic, or of a newer format. Other faults are let be.
   */
  static open(text: string, name: string, earlier?: Source): Source {
    const document = parseLenientJson(text, name);
    try {
      if (!isRecord(document) || document.version !== DOCUMENT_VERSION)
        validateDocument(isRecord(document) ? { version: document.version } : document);
    } catch (error) {
      throw error instanceof DocumentError ? new DocumentError(error.problems, name) : error;
    }
    const [start, end] = boundsOf(text);
    const layout = {
      margin: '',
      indent: /[\r\n]([ \t]+)"/.exec(text)?.[1] ?? '  ',
      lineEnd: /\r\n?|\n/.exec(text)?.[0] ?? '\n',
    };
    const root = Part.of(identify(document, earlier?.document), text.slice(start, end), DEPTH_OF_ITEMS);
    return new Source(root, [text.slice(0, start), text.slice(end)], layout);
  }

  get document(): Fields {
    return this.root.value as Fields;
  }

  /** It is put together each time. */
  get text(): string {
    return this.around[0] + this.root.text + this.around[1];
  }

  /** An object that comes from the state `other` is written as it is there, with its comments. */
  with(document: Fields, other?: Source): Source {
    if (document === this.document) return this;
    let index: ReturnType<Part['index']> | undefined;
    const find: Setting['find'] = (id) =>
      (index ??= this.root.index(DEPTH_OF_ITEMS, other?.root.index(DEPTH_OF_ITEMS))).get(id);
    return new Source(this.root.with(document, { ...this.layout, find }), this.around, this.layout);
  }
}
