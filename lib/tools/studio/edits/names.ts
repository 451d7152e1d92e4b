/** The speakers, stems and RTPCs that one part of a plain document names in another. For times, see `time-names.ts`. */
import { isRecord } from '../../../core/index.js';
import { type Fields, idOf, listAt, recordsAt, revise, reviseAt, valueAt } from '../text/fields.js';
import { Refusal } from './items.js';
import { reviseEach } from './revise-each.js';

/** The name that each object has, by its `idOf`. */
type Names = ReadonlyMap<number, string>;
/** What has become of each name that no longer stands for the same thing: its new name, or undefined if it is gone. */
type Renames = ReadonlyMap<string, string | undefined>;

/** The RTPCs that a stem has by itself, such as `music.duck`. */
const STEM_RTPC = /^(.*)(\.(?:occlusion|duck))$/s;
const STEM_PROPERTY = /^(.*)(\.[^.]*)$/s;

/**
 * Completes an edit that has turned `before` into `after`: whatever refers to something that it renamed gets the new
 * name. A name that another object still has is left as it is.
 *
 * @throws {@link Refusal} if the edit has removed something that is referred to.
 */
export function followNames(before: Fields, after: Fields): Fields {
  const speakers = new Map(renamesOf(speakerNames(before), speakerNames(after)));
  // To give a line to a speaker who is already there is no rename.
  for (const [old, name] of speakers)
    if (name !== undefined && speakersOf(before).includes(name)) speakers.set(old, undefined);
  const withStems = followStems(followSpeakers(after, speakers), renamesOf(stemNames(before), stemNames(after)));
  return followRtpcs(withStems, renamesOf(rtpcNames(before), rtpcNames(after)));
}

/** Those who have a line, a dialogue track or a name to show. */
export function speakersOf(document: Fields): string[] {
  const shown = isRecord(document.speakers) ? Object.keys(document.speakers) : [];
  return [...new Set([...speakerNames(document).values(), ...shown.map((name) => name.normalize())])];
}

/** Renames a speaker wherever the document names them. */
export function renameSpeaker(document: Fields, from: string, typed: string): Fields {
  const to = typed.trim().normalize();
  if (to === '') throw new Refusal('Write a name for the speaker.');
  if (to === from) return document;
  if (speakersOf(document).includes(to))
    throw new Refusal(`Another speaker is named "${to}". Choose a name of their own.`);
  const rename = (holder: Fields): Fields => (speakerOf(holder) === from ? revise(holder, { speaker: to }) : holder);
  const renamed = reviseEach(document, 'tracks', (track) =>
    track.type === 'dialogue' ? reviseEach(rename(track), 'lines', rename) : track,
  );
  return followNames(document, followSpeakers(renamed, new Map([[from, to]])));
}

function renamesOf(before: Names, after: Names): Renames {
  const renames = new Map<string, string | undefined>();
  for (const [id, name] of before) renames.set(name, renames.get(name) ?? after.get(id));
  for (const [id, name] of after) if ((before.get(id) ?? name) === name) renames.delete(name);
  return renames;
}

function speakerOf({ speaker }: Fields): string | undefined {
  return typeof speaker === 'string' ? speaker.normalize() : undefined;
}

function speakerNames(document: Fields): Names {
  const names = new Map<number, string>();
  for (const track of recordsAt(document, ['tracks']).filter(({ type }) => type === 'dialogue')) {
    for (const holder of [track, ...recordsAt(track, ['lines'])]) {
      const speaker = speakerOf(holder) ?? speakerOf(track);
      if (speaker !== undefined) names.set(idOf(holder), speaker);
    }
  }
  return names;
}

/** As the compiler gives them: a track with no `name` is known by its speaker, or by its place in the document. */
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

function rtpcNames(document: Fields): Names {
  const rtpcs = recordsAt(document, ['rtpcs']);
  return new Map(rtpcs.flatMap((rtpc) => (typeof rtpc.name === 'string' ? [[idOf(rtpc), rtpc.name] as const] : [])));
}

/** What a reference is to become. `explain` says why the name cannot be done without. */
function follow(renames: Renames, name: unknown, explain: (name: string) => string): unknown {
  if (typeof name !== 'string' || !renames.has(name)) return name;
  const renamed = renames.get(name);
  if (renamed === undefined) throw new Refusal(explain(name));
  return renamed;
}

function followSpeakers(document: Fields, renames: Renames): Fields {
  if (renames.size === 0) return document;
  let revised = reviseEach(document, 'tracks', (track) => {
    const speaker = track.type === 'mouth' ? speakerOf(track) : undefined;
    if (speaker === undefined || !renames.has(speaker)) return track;
    const explain = (name: string): string =>
      `A mouth track follows the speaker "${name}", who would have no line left. Change or delete that track first.`;
    return revise(track, { speaker: follow(renames, speaker, explain) });
  });
  for (const [key, shown] of isRecord(document.speakers) ? Object.entries(document.speakers) : []) {
    const name = renames.get(key.normalize());
    if (name !== undefined)
      revised = reviseAt(reviseAt(revised, ['speakers', key], undefined), ['speakers', name], shown);
  }
  return revised;
}

function followStems(document: Fields, renames: Renames): Fields {
  if (renames.size === 0) return document;
  const followed = (name: unknown, user: string, fix: string): unknown =>
    follow(renames, name, (stem) => `${user} the track "${stem}". ${fix} first.`);
  const followedIn = (text: unknown, form: RegExp, user: string, fix: string): unknown => {
    const [, stem, rest] = (typeof text === 'string' && form.exec(text)) || [];
    return rest === undefined ? text : `${followed(stem, user, fix) as string}${rest}`;
  };
  const declared = new Set<unknown>(rtpcNames(document).values());
  const withTracks = reviseEach(document, 'tracks', (track) => {
    if (track.type === 'mouth')
      return revise(track, { stem: followed(track.stem, 'A mouth track follows', 'Change or delete the mouth track') });
    if (track.type === 'rtpc' && !declared.has(track.rtpc))
      return revise(track, { rtpc: followedIn(track.rtpc, STEM_RTPC, 'An RTPC track keys', 'Delete the RTPC track') });
    const under = valueAt(track, ['duck', 'under']);
    if ((track.type !== 'audio' && track.type !== 'dialogue') || !Array.isArray(under)) return track;
    const user = `The track "${stemNames(document).get(idOf(track)) ?? ''}" ducks under`;
    const names = under.map((name: unknown) => followed(name, user, 'Take it out of that track\'s "Under"'));
    return reviseAt(track, ['duck', 'under'], names);
  });
  return reviseEach(withTracks, 'rtpcs', (rtpc) =>
    reviseEach(rtpc, 'controls', (control) => {
      const user = `The RTPC ${JSON.stringify(rtpc.name)} controls`;
      const fix = "Remove that control from the document's RTPCs";
      return revise(control, { target: followedIn(control.target, STEM_PROPERTY, user, fix) });
    }),
  );
}

function followRtpcs(document: Fields, renames: Renames): Fields {
  if (renames.size === 0) return document;
  const explain = (name: string): string => `A track keys the RTPC "${name}". Delete that track first.`;
  return reviseEach(document, 'tracks', (track) =>
    track.type === 'rtpc' ? revise(track, { rtpc: follow(renames, track.rtpc, explain) }) : track,
  );
}
