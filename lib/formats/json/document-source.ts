import { DOCUMENT_VERSION, type Fields, parseLenientJson, validateDocument } from '../../compiler/index.js';
import { DocumentError, isRecord } from '../../core/index.js';
import { restoreIds } from './restore-object-ids.js';
import { boundsOf } from './split-and-join-members.js';
import type { Layout } from './print-document.js';
import { type WrittenMember, WrittenValue } from './edit-keeping-comments.js';

/** Items lie four levels down: inside the document, its list of tracks, a track, and a list of that track. */
const DEPTH_OF_ITEMS = 4;

const EMPTY_DOCUMENT = `{\n  "version": ${DOCUMENT_VERSION},\n  "fps": 60,\n  "tracks": []\n}\n`;

/** The text to edit for a file. A file that is missing or blank starts as an empty document. */
export function startingText(file: string | null): string {
  return file?.trim() ? file : EMPTY_DOCUMENT;
}

/** An immutable state of a document's file, as data and as text. Edits keep the comments and the layout. */
export class DocumentSource {
  private constructor(
    private readonly root: WrittenValue,
    private readonly around: readonly [before: string, after: string],
    private readonly layout: Layout,
  ) {}

  /**
   * Parses a document. The objects that it shares with `earlier`, another state of the same document, keep their ids.
   *
   * @throws {@link DocumentError} only if the text is not JSON, not a cinematic, or of a newer format.
   */
  static open(text: string, name: string, earlier?: DocumentSource): DocumentSource {
    const document = parseLenientJson(text, name);
    try {
      if (!isRecord(document) || document.version !== DOCUMENT_VERSION)
        validateDocument(isRecord(document) ? { version: document.version } : document);
    } catch (error) {
      throw error instanceof DocumentError ? new DocumentError(error.problems, name) : error;
    }
    const source = DocumentSource.of(restoreIds(document, earlier?.document), text);
    // Splitting the text here keeps the first edit fast.
    source.root.index(DEPTH_OF_ITEMS);
    return source;
  }

  /** Pairs a text with the object that was parsed from it, without any checks. */
  static of(document: unknown, text: string): DocumentSource {
    const [start, end] = boundsOf(text);
    return new DocumentSource(
      new WrittenValue(document, text.slice(start, end)),
      [text.slice(0, start), text.slice(end)],
      {
        margin: '',
        indent: /[\r\n]([ \t]{1,64})"/.exec(text)?.[1] ?? '  ',
        lineEnd: /\r\n?|\n/.exec(text)?.[0] ?? '\n',
      },
    );
  }

  get document(): Fields {
    return this.root.value as Fields;
  }

  /** The text is joined anew on each call. */
  get text(): string {
    return this.around[0] + this.root.text + this.around[1];
  }

  /** The state after an edit. An object that comes from the state `other` brings its text and its comments along. */
  with(document: Fields, other?: DocumentSource): DocumentSource {
    if (document === this.document) return this;
    let index: Map<number, WrittenMember> | undefined;
    const findMoved = (id: number): WrittenMember | undefined =>
      (index ??= this.root.index(DEPTH_OF_ITEMS, other?.root.index(DEPTH_OF_ITEMS))).get(id);
    return new DocumentSource(this.root.with(document, { ...this.layout, findMoved }), this.around, this.layout);
  }
}
