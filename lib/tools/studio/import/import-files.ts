/** Imports the files that are dropped on the editor, or chosen with the Import button. */
import { type CinematicDocument, recordsAt, revise } from '../../../compiler/index.js';
import { reasonOf } from '../../../core/index.js';
import { inFile, looksLikeAudio, Remarks } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { addImportedTracks, addSound, type DropPlace } from './add-to-document.js';
import { type Change, reasonForRejection } from '../edits/basic-edits.js';
import type { Session } from '../session.js';
import { bytesOf } from './file-bytes.js';
import { addModel, isModel, isPartOfModel } from './model-files.js';
import type { Imported } from './assign-take.js';
import { planTranslation } from './translation.js';

/** What the files of one drop have in common. */
interface Drop {
  readonly session: Session;
  readonly files: readonly File[];
  readonly place: DropPlace;
  /** The language that was chosen at the time of the drop. */
  readonly language: string | undefined;
}

type ImportEdit = (state: DocumentState) => Imported;

/** The progress of one file on its way into the document. */
interface Import {
  readonly file: File;
  /** The `src` of each file that has been copied into the project for it. */
  readonly stored: string[];
  readonly remarks: Remarks;
  edit?: ImportEdit;
  /** A message that says what the user still has to do. It is shown while the document refers to the file. */
  reminder?: string;
  /** Whether the document has changed, or a file that it already plays has been loaded again. */
  hasEffect?: boolean;
  replaced?: string;
  error?: string;
}

const HEAD_BYTES = 4096;
/** A file with one of these extensions counts as audio, so a damaged one is not reported as an unknown text format. */
const AUDIO_NAME = /\.(wav|flac|ogg|opus|mp3|m4a|aac)$/i;
const NOTICE_KEY = 'import';

/** Imports the files as one undo step. All are placed at the same story time, so audio and subtitles stay in sync. */
export async function importFiles(session: Session, files: readonly File[], place: DropPlace): Promise<void> {
  if (files.length === 0) return;
  const imports = files
    .filter((file) => !isPartOfModel(file, files))
    .map((file): Import => ({ file, stored: [], remarks: new Remarks(flagOf) }));
  // A line or a clip takes only one recording.
  const itemId = imports.length > 1 ? undefined : place.itemId;
  const drop = { session, files, place: { ...place, itemId }, language: session.language.peek() };
  session.notices.end(NOTICE_KEY);
  session.say(`Reading ${files.map(({ name }) => name).join(', ')}…`, () => true);
  for (const each of imports)
    each.edit = await read(each, drop).catch((error: unknown) => void (each.error = reasonOf(error)));

  const readable = imports.filter(({ edit }) => edit);
  const error = session.editor.edit(`Import ${namesOf(readable)}`, (state) => applyAll(state, readable));
  for (const each of readable) each.error ??= error;
  for (const each of imports.filter(({ error }) => error !== undefined))
    for (const src of each.stored)
      await session.saving.store.discard(src).catch(() => (each.error! += ` Its copy "${src}" could not be removed.`));
  report(imports, session);
  if (itemId !== place.itemId)
    session.notices.add(
      'A line or a clip takes one file at a time, so these were imported as if they were dropped beside it.',
      { key: NOTICE_KEY, holds: session.untilNextChange() },
    );
}

/** Applies each file's edit in turn. If one edit is rejected, the other files are still imported. */
function applyAll(start: DocumentState, imports: readonly Import[]): Change {
  let change: Change = { document: start.document };
  for (const each of imports) {
    try {
      const result = each.edit!(start.with(change.document));
      for (const remark of result.remarks) each.remarks.add(remark);
      each.hasEffect ||= result.document !== change.document;
      each.replaced = result.replaced;
      change = result;
    } catch (error) {
      each.error = reasonForRejection(error);
    }
  }
  return change;
}

function report(imports: readonly Import[], session: Session): void {
  const { notices, editor } = session;
  const accepted = imports.filter(({ error }) => error === undefined);
  for (const { file, stored, remarks, reminder } of accepted) {
    for (const { message } of remarks.list)
      notices.add(`${file.name}: ${message}`, { key: NOTICE_KEY, holds: session.untilNextChange() });
    const holds = (): boolean => JSON.stringify(editor.source.value.document).includes(JSON.stringify(stored[0]));
    if (reminder) notices.add(`${file.name}: ${reminder}`, { holds });
  }
  // Errors come last, because only the latest few notices are shown.
  for (const { file, error } of imports)
    if (error !== undefined)
      notices.add(error.includes(file.name) ? error : `${file.name} was not added. ${error}`, { key: NOTICE_KEY });

  const done = accepted.filter(({ hasEffect }) => hasEffect);
  const unchanged = accepted.filter(({ hasEffect }) => !hasEffect);
  const replaced = done.flatMap((each) => each.replaced ?? []);
  const sentences = [
    done.length > 0 && `Done: Import ${namesOf(done)}.`,
    replaced.length > 0 && `It replaces "${replaced.join('", "')}".`,
    done.length === 0 && unchanged.length > 0 && 'Nothing changed.',
    unchanged.length > 0 && `The document has ${namesOf(unchanged)} already.`,
  ];
  session.say(sentences.filter(Boolean).join(' '));
}

function namesOf(imports: readonly Import[]): string {
  return imports.map(({ file }) => file.name).join(', ');
}

/** Reads one file, copies it into the project if the document will name it, and returns the edit that adds it. */
async function read(each: Import, drop: Drop): Promise<ImportEdit> {
  const { file, stored, remarks } = each;
  const { session, files, place, language } = drop;
  const store = async (part: File): Promise<string> => {
    stored.push(await session.saving.store.add(part));
    return stored.at(-1)!;
  };
  if (isModel(file)) {
    if (file !== files.find(isModel)) throw new Error('A document has one scene. Export the models as one file.');
    const scene = await addModel(file, files, store, session.address);
    return ({ document }) => ({
      document: revise(document, { scene }),
      replaced: typeof document.scene === 'string' && document.scene !== scene ? document.scene : undefined,
      remarks: document.scene === scene ? ['If it has changed since this page was opened, reload the page.'] : [],
    });
  }
  if (AUDIO_NAME.test(file.name) || looksLikeAudio(await bytesOf(file, 0, HEAD_BYTES)))
    return readSound(each, store, drop);
  const imported = await convert(each, session).catch((error: unknown) => {
    throw inFile(error, file.name);
  });
  const translate = await planTranslation(session.editor.state.peek(), imported, language, remarks);
  return translate ?? ((state) => addImportedTracks(state, recordsAt(imported, ['tracks']), place.at));
}

async function readSound(each: Import, store: (file: File) => Promise<string>, drop: Drop): Promise<ImportEdit> {
  const { file, remarks } = each;
  const { session, place, language } = drop;
  const { saving, recordings, address, hasLoader } = session;
  // Only a WAV file has markers.
  const isWav = /^R(IF[FX]|F64)|^BW64/.test(await file.slice(0, 4).text());
  const tracks = isWav ? recordsAt(await convert(each, session), ['tracks']) : [];
  const markers = tracks.filter(({ type }) => type === 'marker');
  const warnings = await recordings.inspect(file);
  if (remarks.list.length === 0) for (const warning of warnings) remarks.add(warning);

  const src = await store(file);
  each.hasEffect = await recordings.update(address(src));
  const error = recordings.get(address(src)).error?.message;
  if (error !== undefined && !hasLoader) throw new Error(error.replace(address(src), file.name));
  const toCopy = saving.store.writesFile ? undefined : `Copy it into the folder of the document too, as "${src}".`;
  each.reminder = error === undefined ? toCopy : `It is silent until the game's own "load" serves "${src}".`;
  return (state) => addSound(state, { src, name: file.name, language, clipIndex: place.clipIndex }, markers, place);
}

/** Turns a file into a document, as `twopop import` does. */
async function convert({ file, remarks }: Import, { editor }: Session): Promise<CinematicDocument> {
  const { importFrom } = await import('../../../formats/import-file.js');
  const options = { name: file.name, fps: editor.state.peek().timeline.fps };
  return (await importFrom({ size: file.size, read: (from, to) => bytesOf(file, from, to) }, options, remarks))
    .document;
}

/** The `twopop import` flag for an option. Messages name these flags, because the studio has no import options. */
function flagOf(option: string): string {
  return `"twopop import --${option.replace(/[A-Z]/g, '-$&').toLowerCase()}"`;
}
