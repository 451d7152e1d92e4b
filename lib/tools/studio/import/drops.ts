/** Files that are dropped on the editor, or chosen for it. */
import { reasonOf } from '../../../core/index.js';
import { looksLikeAudio, Remarks } from '../../../formats/index.js';
import type { DocumentState } from '../document/document-state.js';
import { addImportedTracks, addSound, type DropPlace } from '../edits/imports.js';
import { type Change, Refusal } from '../edits/items.js';
import type { Imported } from '../edits/takes.js';
import { planTranslation } from '../edits/translation.js';
import type { Session } from '../session.js';
import { recordsAt, revise } from '../text/fields.js';
import { addModel, isModel, isPartOfModel } from './model-files.js';

/** What the files of one drop share. */
interface Drop {
  readonly session: Session;
  readonly files: readonly File[];
  readonly place: DropPlace;
  /** The language that was chosen at the time of the drop. */
  readonly language: string | undefined;
}

/** What reading a file gives. */
interface Reading {
  readonly edit: (edition: DocumentState) => Imported;
  readonly remarks: readonly string[];
  /** What the user still has to do. It is shown for as long as the document names the file. */
  readonly reminder?: string;
  /** Whether the document's copy of it has changed on disk, and has been loaded again. */
  readonly isReloaded?: boolean;
}

/** One file on its way into the document. */
interface Import {
  readonly file: File;
  /** The `src` of each file that has been stored for it. */
  readonly stored: string[];
  reading?: Reading;
  result?: Imported & { readonly isChange: boolean };
  refusal?: string;
}

const HEAD_BYTES = 4096;
/** A damaged file with such a name is refused as audio, and not as text of an unknown format. */
const AUDIO_NAME = /\.(wav|flac|ogg|opus|mp3|m4a|aac)$/i;
const NOTICE_KEY = 'import';

/** All that can be read become one step of undo. They start together, so a recording stays with its subtitles. */
export async function importFiles(session: Session, files: readonly File[], place: DropPlace): Promise<void> {
  if (files.length === 0) return;
  const imports = files.filter((file) => !isPartOfModel(file, files)).map((file): Import => ({ file, stored: [] }));
  // A line or a clip takes one recording.
  const shared = imports.length > 1 ? { ...place, itemId: undefined } : place;
  const drop = { session, files, place: shared, language: session.language.peek() };
  session.notices.end(NOTICE_KEY);
  session.say(`Reading ${files.map(({ name }) => name).join(', ')}…`, () => true);
  for (const each of imports) {
    try {
      each.reading = await read(each, drop);
    } catch (error) {
      each.refusal = reasonOf(error);
    }
  }

  const readable = imports.filter(({ reading }) => reading);
  const refusal = session.editor.edit(`Import ${namesOf(readable)}`, (edition) => applyAll(edition, readable));
  for (const each of readable) each.refusal ??= refusal;
  const refused = imports.filter((each) => each.refusal !== undefined);
  await Promise.all(refused.map((each) => discardStored(each, session)));
  report(imports, session);
  if (shared.itemId !== place.itemId)
    session.notices.add(
      'A line or a clip takes one file at a time, so these were imported as if they were dropped beside it.',
      { key: NOTICE_KEY, holds: session.untilNextChange() },
    );
}

/** A file whose edit is refused is left out, and the others go in. */
function applyAll(start: DocumentState, imports: readonly Import[]): Change {
  let change: Change = { document: start.document };
  for (const each of imports) {
    try {
      const result = each.reading!.edit(start.with(change.document));
      each.result = { ...result, isChange: result.document !== change.document };
      change = result;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      each.refusal = error.message;
    }
  }
  return change;
}

async function discardStored(each: Import, { saving }: Session): Promise<void> {
  for (const src of each.stored)
    await saving.store
      .discard(src)
      .catch(() => (each.refusal = `${each.refusal!} Its copy "${src}" could not be removed.`));
}

function report(imports: readonly Import[], session: Session): void {
  const notify = (message: string, holds?: () => boolean): void =>
    session.notices.add(withCommand(message), { key: NOTICE_KEY, holds });
  const accepted = imports.filter(({ refusal }) => refusal === undefined);
  for (const { file, stored, reading, result } of accepted) {
    for (const remark of new Set([...reading!.remarks, ...result!.remarks]))
      notify(`${file.name}: ${remark}`, session.untilNextChange());
    const holds = (): boolean =>
      JSON.stringify(session.editor.edition.value.document).includes(JSON.stringify(stored[0]));
    if (reading!.reminder) session.notices.add(`${file.name}: ${reading!.reminder}`, { holds });
  }
  // Last, because only the latest few notices are shown.
  for (const { file, refusal } of imports)
    if (refusal !== undefined) notify(refusal.includes(file.name) ? refusal : `${file.name} was not added. ${refusal}`);

  const done = accepted.filter(({ reading, result }) => result!.isChange || reading!.isReloaded);
  const unchanged = accepted.filter((each) => !done.includes(each));
  const replaced = done.flatMap(({ result }) => result!.replaced ?? []);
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

async function read({ file, stored }: Import, drop: Drop): Promise<Reading> {
  const { session, files } = drop;
  const store = async (each: File): Promise<string> => {
    stored.push(await session.saving.store.add(each));
    return stored.at(-1)!;
  };
  if (isModel(file)) {
    if (file !== files.find(isModel)) throw new Error('A document has one scene. Export the models as one file.');
    const scene = await addModel(file, files, { store, address: session.address });
    const edit = ({ document }: DocumentState): Imported => ({
      document: revise(document, { scene }),
      replaced: typeof document.scene === 'string' && document.scene !== scene ? document.scene : undefined,
      remarks: document.scene === scene ? ['If it has changed since this page was opened, reload the page.'] : [],
    });
    return { edit, remarks: [] };
  }
  const isAudio = AUDIO_NAME.test(file.name) || looksLikeAudio(await bytesOf(file, 0, HEAD_BYTES));
  return isAudio ? readSound(file, store, drop) : readText(file, drop);
}

async function readText(file: File, { session, place, language }: Drop): Promise<Reading> {
  const { edition } = session.editor;
  const { importFile } = await import('../../../formats/import-file.js');
  const options = { name: file.name, fps: edition.peek().timeline.fps };
  const { document, remarks } = await importFile(await file.arrayBuffer(), options);
  const onMatches = new Remarks();
  const translate = await planTranslation(edition.peek(), document, language, onMatches);
  return {
    edit: translate ?? ((latest) => addImportedTracks(latest, recordsAt(document, ['tracks']), place.at)),
    remarks: [...remarks, ...onMatches.list].map(({ message }) => message),
  };
}

async function readSound(file: File, store: (file: File) => Promise<string>, drop: Drop): Promise<Reading> {
  const { place, language } = drop;
  const { editor, saving, recordings, address, hasLoader } = drop.session;
  const { name } = file;
  const isWav = /^R(IF[FX]|F64)|^BW64/.test(await file.slice(0, 4).text());
  const { importFrom } = await import('../../../formats/import-file.js');
  const found = new Remarks();
  const { fps } = editor.edition.peek().timeline;
  // Only a WAV file has markers.
  const imported = isWav
    ? await importFrom({ size: file.size, read: (from, to) => bytesOf(file, from, to) }, { name, fps }, found)
    : undefined;
  const markers = recordsAt(imported?.document, ['tracks']).filter(({ type }) => type === 'marker');
  const flaws = await recordings.inspect(file);
  const remarks = found.list.length > 0 ? found.list.map(({ message }) => message) : flaws;

  const src = await store(file);
  const isReloaded = await recordings.update(address(src));
  const { fault } = recordings.get(address(src));
  if (fault !== undefined && !hasLoader) throw new Error(fault.replace(address(src), name));
  const toCopy = saving.store.isDirect ? undefined : `Copy it into the folder of the document too, as "${src}".`;
  const reminder = fault === undefined ? toCopy : `It is silent until the game's own "load" serves "${src}".`;
  const take = { src, name, language, clipIndex: place.clipIndex };
  return { edit: (edition) => addSound(edition, take, markers, place), remarks, reminder, isReloaded };
}

async function bytesOf(file: File, from: number, to: number): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(from, to).arrayBuffer());
}

/** The importers name their options as a program passes them. Here there are none, but the command has them all. */
function withCommand(message: string): string {
  const flag = (_: string, name: string): string => `"twopop import --${name.replace(/[A-Z]/g, '-$&').toLowerCase()}"`;
  return message.replace(/\bthe option "(\w+)"/gi, flag);
}
