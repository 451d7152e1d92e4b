/** Turns the pictures of an edit into one row of shots, and gives each shot the sound that is linked to it. */
import { groupBy, lastAtOrBelow } from '../../core/index.js';
import { baseNameOf } from '../importer.js';
import { quoteList } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import { shotNameOf } from './media-files.js';
import { type PlacedClip, SAME_TIME } from './place-clips.js';

/** Sound may be counted in samples and picture in frames, so they are in sync if within this many seconds. */
const IN_SYNC = 0.005;

export interface Shot extends PlacedClip {
  /** The part of the timeline that has the shot's linked sound, if it has any. */
  sound?: { readonly at: number; readonly end: number; readonly fade: number };
}

/** Keeps what a viewer sees, in order of time. A picture hides those that come before it in the list. */
export function visibleShots(pictures: readonly PlacedClip[], remarks: Remarks): Shot[] {
  const edges = Float64Array.from(pictures.flatMap(({ at, end }) => [at, end]))
    .sort()
    .filter((time, index, all) => index === 0 || time - all[index - 1]! >= SAME_TIME);
  const edgeAt = (time: number): number => lastAtOrBelow(edges, time);
  /** The index of the picture that shows from each edge to the next, or -1. */
  const shown = new Int32Array(edges.length).fill(-1);
  pictures.forEach(({ at, end }, index) => shown.fill(index, edgeAt(at), edgeAt(end)));

  const shots: Shot[] = [];
  const whole = new Set<PlacedClip>();
  for (let from = 0, to = 1; to < edges.length; to++) {
    if (shown[to] === shown[from]) continue;
    const picture = pictures[shown[from]!];
    const [at, end] = [edges[from]!, edges[to]!];
    if (picture) shots.push({ ...picture, at, end, offset: Math.max(0, picture.offset + at - picture.at) });
    if (picture && from === edgeAt(picture.at) && to === edgeAt(picture.end)) whole.add(picture);
    from = to;
  }
  const hidden = namesOf(pictures.filter((picture) => !whole.has(picture)));
  if (hidden)
    remarks.add(
      `What a higher video track hides is cut out of ${hidden}. If that track is only an overlay, disable it and export again.`,
    );
  return shots;
}

/** Sets the `sound` of each shot. Returns the sounds that belong to no shot. */
export function linkSounds(shots: readonly Shot[], sounds: readonly PlacedClip[], remarks: Remarks): PlacedClip[] {
  const byName = groupBy(shots, ({ path }) => shotNameOf(path));
  const byLink = groupBy(shots, ({ link }) => link);
  const inTimeOrder = [...sounds].sort((a, b) => a.at - b.at);
  const ofOtherFiles: PlacedClip[] = [];
  const linked = new Set<PlacedClip>();
  for (const sound of inTimeOrder) {
    const inSync = (byName.get(shotNameOf(sound.path)) ?? []).filter(
      (shot) => Math.abs(shot.at - shot.offset - (sound.at - sound.offset)) < IN_SYNC && touches(shot, sound),
    );
    const owners = inSync.length > 0 ? inSync : (byLink.get(sound.link) ?? []).filter((shot) => touches(shot, sound));
    if (inSync.length === 0 && owners.length > 0) ofOtherFiles.push(sound);
    // A shot that a cutaway interrupts is several shots. Each of them plays the sound until the next one starts.
    owners.forEach((shot, index) => {
      const at = index === 0 ? sound.at : shot.at;
      const end = Math.min(sound.end, owners[index + 1]?.at ?? Infinity);
      const fade = Math.max(index === 0 ? sound.fadeIn : 0, end === sound.end ? sound.fadeOut : 0);
      const { sound: old = { at, end, fade } } = shot;
      shot.sound = { at: Math.min(old.at, at), end: Math.max(old.end, end), fade: Math.max(old.fade, fade) };
    });
    if (owners.length > 0) linked.add(sound);
  }
  if (ofOtherFiles.length > 0)
    remarks.add(
      `Linked sound is taken to be part of its shot's document, so no audio track plays ${namesOf(ofOtherFiles)}.`,
    );
  const shortened = namesOf(
    shots.filter(({ at, end, sound }) => sound && (sound.at > at + IN_SYNC || sound.end < end - IN_SYNC)),
  );
  if (shortened)
    remarks.add(
      `The edit has less sound than picture for ${shortened}. A shot's sound plays for all of its picture, so trim it in the shot's document.`,
    );
  return sounds.filter((sound) => !linked.has(sound));
}

/** Whether a sound overlaps or adjoins a shot, or the sound that the shot has so far. */
function touches({ at, end, sound }: Shot, other: PlacedClip): boolean {
  return other.end > at - SAME_TIME && other.at < Math.max(end, sound?.end ?? 0) + SAME_TIME;
}

function namesOf(clips: readonly PlacedClip[]): string {
  return quoteList([...new Set(clips.map(({ path }) => baseNameOf(path)))]);
}
