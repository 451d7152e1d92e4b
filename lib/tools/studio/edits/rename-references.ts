/** Keeps the references to speakers, stems, RTPCs and waits valid through an edit. For times, see `relative-times`. */
import { type Fields, idOf, listAt, recordsAt, reviseAt, textAt, valueAt } from '../../../compiler/index.js';
import { isRecord } from '../../../core/index.js';
import { namesInTracks } from '../../../formats/index.js';
import { EditError } from './basic-edits.js';
import { checkNoGoToNames } from './choices.js';
import { reviseMatches } from './walk-document.js';

/** The name of each object, by its `idOf`. */
type Names = ReadonlyMap<number, string>;
/** The new name for each old name that has changed. Undefined means that the named object is gone. */
type Renames = Map<string, string | undefined>;

/** A place in a document that refers to something by name. */
interface Reference {
  /** Where the reference is: see {@link reviseMatches}. */
  readonly pattern: string;
  /** Splits the text into the name and the rest. By default, the whole text is the name. */
  readonly split?: (text: string, document: Fields) => readonly string[] | undefined;
  /** The message for why the named object cannot be removed. `owner` is the track or RTPC that refers to it. */
  readonly explain: (name: string, owner: Fields, document: Fields) => string;
}

const TO_SPEAKER: Reference = {
  pattern: 'tracks.mouth.speaker',
  split: (text) => [text.normalize()],
  explain: (name) =>
    `A mouth track follows the speaker "${name}", who would have no line left. Change or delete that track first.`,
};

const TO_STEMS: readonly Reference[] = [
  {
    pattern: 'tracks.mouth.stem',
    explain: (name) => `A mouth track follows the track "${name}". Change or delete the mouth track first.`,
  },
  {
    // A stem has built-in RTPCs, such as `music.duck`. An RTPC that the document declares is not one of those.
    pattern: 'tracks.rtpc.rtpc',
    split: (text, document) =>
      [...rtpcNames(document).values()].includes(text) ? [] : /^(.*)(\.(?:occlusion|duck))$/s.exec(text)?.slice(1),
    explain: (name) => `An RTPC track keys the track "${name}". Delete the RTPC track first.`,
  },
  {
    pattern: 'tracks.audio|dialogue.duck.under.*',
    explain: (name, track, document) =>
      `The track "${stemNames(document).get(idOf(track)) ?? ''}" ducks under the track "${name}". Take it out of that track's "Under" first.`,
  },
  {
    pattern: 'rtpcs.*.controls.*.target',
    split: (text) => /^(.*)(\.[^.]*)$/s.exec(text)?.slice(1),
    explain: (name, rtpc) =>
      `The RTPC ${JSON.stringify(rtpc.name)} controls the track "${name}". Remove that control from the document's RTPCs first.`,
  },
];

const TO_RTPC: Reference = {
  pattern: 'tracks.rtpc.rtpc',
  explain: (name) => `A track keys the RTPC "${name}". Delete that track first.`,
};

const TO_WAITS = ['tracks.jump.jumps.*.goTo', 'tracks.wait.waits.*.choices.*.goTo'].map((pattern): Reference => ({
  pattern,
  // A `goTo` means a wait only if no line, marker or shot has that name.
  split: (text, document) => (namesInTracks(document.tracks).includes(text.normalize()) ? [] : [text]),
  explain: (name) => `A jump or a choice goes to the wait "${name}". Change its "Go to" first.`,
}));

/**
 * Completes an edit that has turned `before` into `after`: every reference to something that the edit renamed gets the
 * new name. A name that another object still has is left alone.
 *
 * @throws {@link EditError} if the edit has removed something that is referred to.
 */
export function followNames(before: Fields, after: Fields): Fields {
  const speakers = renamesOf(speakerNames(before), speakerNames(after));
  // Giving a line to an existing speaker is not a rename.
  for (const [old, name] of speakers)
    if (name !== undefined && speakersOf(before).includes(name)) speakers.set(old, undefined);
  const withStems = follow(followSpeakers(after, speakers), renamesOf(stemNames(before), stemNames(after)), TO_STEMS);
  const withRtpcs = follow(withStems, renamesOf(rtpcNames(before), rtpcNames(after)), [TO_RTPC]);
  const waits = renamesOf(waitNames(before), waitNames(after));
  const withWaits = follow(withRtpcs, waits, TO_WAITS);
  if (withWaits !== withRtpcs)
    for (const name of waits.values())
      if (name !== undefined && namesInTracks(after.tracks).includes(name)) checkNoGoToNames(withWaits, name);
  return withWaits;
}

/** The speakers who have a line, a dialogue track or an entry in `speakers`. */
export function speakersOf(document: Fields): string[] {
  const shown = isRecord(document.speakers) ? Object.keys(document.speakers) : [];
  return [...new Set([...speakerNames(document).values(), ...shown.map((name) => name.normalize())])];
}

export function renameSpeaker(document: Fields, from: string, typed: string): Fields {
  const to = typed.trim().normalize();
  if (to === '') throw new EditError('Write a name for the speaker.');
  if (to === from) return document;
  if (speakersOf(document).includes(to))
    throw new EditError(`Another speaker is named "${to}". Choose a name of their own.`);
  const renames = new Map([[from, to]]);
  const own = ['tracks.dialogue.speaker', 'tracks.dialogue.lines.*.speaker'].map((pattern) => ({
    ...TO_SPEAKER,
    pattern,
  }));
  return followNames(document, followSpeakers(follow(document, renames, own), renames));
}

function follow(document: Fields, renames: Renames, references: readonly Reference[]): Fields {
  let revised = document;
  for (const { pattern, split, explain } of renames.size > 0 ? references : [])
    revised = reviseMatches(revised, pattern, (text, path) => {
      const [name, rest = ''] = typeof text !== 'string' ? [] : split ? (split(text, document) ?? []) : [text];
      if (name === undefined || !renames.has(name)) return text;
      const renamed = renames.get(name);
      if (renamed !== undefined) return renamed + rest;
      throw new EditError(explain(name, valueAt(document, path.slice(0, 2)) as Fields, document));
    });
  return revised;
}

function followSpeakers(document: Fields, renames: Renames): Fields {
  let revised = follow(document, renames, [TO_SPEAKER]);
  for (const [key, shown] of isRecord(document.speakers) ? Object.entries(document.speakers) : []) {
    const name = renames.get(key.normalize());
    if (name !== undefined)
      revised = reviseAt(reviseAt(revised, ['speakers', key], undefined), ['speakers', name], shown);
  }
  return revised;
}

function renamesOf(before: Names, after: Names): Renames {
  const renames: Renames = new Map();
  for (const [id, name] of before) renames.set(name, renames.get(name) ?? after.get(id));
  for (const [id, name] of after) if ((before.get(id) ?? name) === name) renames.delete(name);
  return renames;
}

function speakerNames(document: Fields): Names {
  const names = new Map<number, string>();
  for (const track of recordsAt(document, ['tracks']).filter(({ type }) => type === 'dialogue'))
    for (const holder of [track, ...recordsAt(track, ['lines'])]) {
      const speaker = textAt(holder, 'speaker') ?? textAt(track, 'speaker');
      if (speaker !== undefined) names.set(idOf(holder), speaker.normalize());
    }
  return names;
}

/** As in the compiler, a track with no `name` is named after its speaker, or after its index in the document. */
function stemNames(document: Fields): Names {
  const names = new Map<number, string>();
  listAt(document, ['tracks']).forEach((track, index) => {
    if (!isRecord(track) || (track.type !== 'audio' && track.type !== 'dialogue')) return;
    const speakers = [...new Set(recordsAt(track, ['lines']).map(({ speaker }) => speaker))];
    const spoken = track.speaker ?? (speakers.length === 1 ? speakers[0] : undefined) ?? 'dialogue';
    const name = track.name ?? (track.type === 'audio' ? `track ${index}` : spoken);
    if (typeof name === 'string') names.set(idOf(track), name);
  });
  return names;
}

function waitNames(document: Fields): Names {
  const waits = recordsAt(document, ['tracks']).flatMap((track) =>
    track.type === 'wait' ? recordsAt(track, ['waits']) : [],
  );
  return new Map(waits.flatMap((wait) => (typeof wait.name === 'string' ? [[idOf(wait), wait.name] as const] : [])));
}

function rtpcNames(document: Fields): Names {
  const rtpcs = recordsAt(document, ['rtpcs']);
  return new Map(rtpcs.flatMap((rtpc) => (typeof rtpc.name === 'string' ? [[idOf(rtpc), rtpc.name] as const] : [])));
}
