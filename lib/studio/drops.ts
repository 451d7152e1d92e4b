/** Files that are dropped on the editor, or chosen for it. */
import { looksLikeAudio } from '../formats/audio/file-kind.js';
import { trackNameOf } from '../formats/importer.js';
import { reasonOf } from '../time/warning.js';
import type { Edition } from './edition/edition.js';
import { addItems, addTracks, type Change, namesIn, unusedName } from './edits/items.js';
import { moveItems } from './edits/move.js';
import { setOnItems } from './edits/set-field.js';
import { addModel, isModel, isPartOfModel } from './model-files.js';
import type { Session } from './session.js';
import { type Fields, recordsAt, revise, reviseAt } from './text/fields.js';

/** Where they were dropped. */
export interface DropPlace {
  readonly at: number;
  readonly laneId: string | undefined;
  /** The line of dialogue that is to get a recording. */
  readonly lineId?: number;
}

interface Import {
  readonly edit: (edition: Edition) => Change;
  readonly remarks: readonly string[];
}

const HEAD_BYTES = 4096;

/** All that can be read become one step of undo. They start together, so a recording stays with its subtitles. */
export async function importFiles(session: Session, files: readonly File[], place: DropPlace): Promise<void> {
  const { editor, notices } = session;
  const imports: (Import & { readonly name: string })[] = [];
  // A line has one recording.
  const shared = files.length > 1 ? { ...place, lineId: undefined } : place;
  session.say(`Reading ${files.map(({ name }) => name).join(', ')}…`);
  for (const file of files.filter((each) => !isPartOfModel(each, files))) {
    try {
      imports.push({ name: file.name, ...(await read(session, file, files, shared)) });
    } catch (error) {
      const reason = withCommand(reasonOf(error));
      notices.add(reason.includes(file.name) ? reason : `${file.name} was not added. ${reason}`);
    }
  }
  const label = `Import ${imports.map(({ name }) => name).join(', ')}`;
  const refusal = editor.edit(label, (edition) =>
    imports.reduce<Change>((last, { edit }) => edit(edition.with(last.document)), { document: edition.document }),
  );
  if (refusal !== undefined) notices.add(`Nothing was added. ${refusal}`);
  else
    for (const { name, remarks } of imports)
      for (const remark of remarks) notices.add(`${name}: ${withCommand(remark)}`);
  session.say(imports.length > 0 && refusal === undefined ? `Done: ${label}.` : '');
}

async function read(session: Session, file: File, all: readonly File[], place: DropPlace): Promise<Import> {
  const { name } = file;
  const { editor } = session;
  if (isModel(file)) {
    const scene = await addModel(session, file, all);
    return { edit: ({ document }) => ({ document: revise(document, { scene }) }), remarks: [] };
  }
  const head = new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
  if (looksLikeAudio(head)) return readSound(session, file, place);
  const { importFile } = await import('../formats/import-file.js');
  const { document, remarks } = await importFile(await file.arrayBuffer(), {
    name,
    fps: editor.edition.peek().timeline.fps,
  });
  const tracks = recordsAt(document, ['tracks']);
  return { edit: (edition) => placeTracks(edition, tracks, place.at), remarks: remarks.map(({ message }) => message) };
}

async function readSound(
  { saving, recordings, address, hasLoader }: Session,
  file: File,
  { at, laneId, lineId }: DropPlace,
): Promise<Import> {
  const { name } = file;
  const isWav = /^R(IF[FX]|F64)|^BW64/.test(await file.slice(0, 4).text());
  const [{ importFrom }, { Remarks }] = await Promise.all([
    import('../formats/import-file.js'),
    import('../formats/remarks.js'),
  ]);
  const remarks = new Remarks();
  const read = async (from: number, to: number): Promise<Uint8Array> =>
    new Uint8Array(await file.slice(from, to).arrayBuffer());
  // Only a WAV file has markers, and its length is in its header.
  const imported = isWav ? await importFrom({ size: file.size, read }, { name }, remarks) : undefined;
  const markers = recordsAt(imported?.document, ['tracks']).filter(({ type }) => type === 'marker');

  const src = await saving.store.add(file);
  const { fault } = await recordings.ready(address(src));
  if (fault !== undefined && !hasLoader) throw new Error(fault.replace(address(src), name));
  const edit = (edition: Edition): Change => {
    const [line] = edition.itemsWith(new Set(lineId === undefined ? [] : [lineId]));
    if (line) {
      const { key } = edition.voice.pick(line.value.audio);
      return {
        document: setOnItems(edition, [line], key === undefined ? ['audio'] : ['audio', key], src),
        selects: [line.value],
      };
    }
    const lane = edition.lane(laneId);
    const clip = { src, at: lane?.type === 'audio' ? lane.write(undefined, at) : edition.times.fresh(at) };
    const stems = new Set(edition.timeline.audio.map((track) => track.name));
    const track = { type: 'audio', name: unusedName(trackNameOf({ name }) ?? 'audio', stems), clips: [clip] };
    const document =
      lane?.type === 'audio' ? addItems(edition.document, lane, [[clip, at]]) : addTracks(edition.document, [track]);
    return { ...placeTracks(edition.with(document), markers, at), selects: [clip], track: undefined };
  };
  const messages = remarks.list.map(({ message }) => message);
  if (fault !== undefined) messages.push(`It is silent until the game's own "load" serves "${src}".`);
  else if (!saving.store.isDirect) messages.push(`Copy it into the folder of the document too, as "${src}".`);
  return { edit, remarks: messages };
}

/** A line or a marker whose name is taken gets another, or the times that are given from the first would break. */
function placeTracks(edition: Edition, tracks: readonly Fields[], at: number): Change {
  const known = namesIn(edition);
  const taken = new Set(known);
  const renamed = tracks.map((track) => {
    const [list, field] = track.type === 'dialogue' ? ['lines', 'id'] : ['markers', 'name'];
    const items = recordsAt(track, [list]).map((item) => {
      const name = item[field];
      return typeof name === 'string' && known.has(name) ? revise(item, { [field]: unusedName(name, taken) }) : item;
    });
    return items.length > 0 ? reviseAt(track, [list], items) : track;
  });
  const added = edition.with(addTracks(edition.document, renamed));
  const items = added.lanes.filter(({ track }) => renamed.includes(track!)).flatMap((lane) => lane.items);
  return { document: at === 0 ? added.document : moveItems(added, items, at), selects: [] };
}

/** The importers name their options as a program passes them. Here there are none, but the command has them all. */
function withCommand(message: string): string {
  const flag = (_: string, name: string): string => `"twopop import --${name.replace(/[A-Z]/g, '-$&').toLowerCase()}"`;
  return message.replace(/\bthe option "(\w+)"/gi, flag);
}
