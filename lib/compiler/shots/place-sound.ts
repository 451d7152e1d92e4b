/** Moves a shot's sound into its parent's time: its stems, lines and reverb zones. */
import {
  type AudioClip,
  type AudioTrack,
  type Cast,
  castName,
  ClipClock,
  EPSILON,
  type Excerpt,
  type Line,
  type MouthTrack,
  type ObjectOrPoint,
  placeRange,
  type SpokenLine,
  startsIn,
  type StoryRange,
  trimEnd,
  trimStart,
  untrimEnd,
} from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import type { Lists } from '../contents.js';
import { compareTimes } from '../times.js';
import type { ShotClip } from '../tracks/sequence.js';

type SoundLists = Pick<Lists, 'stems' | 'dialogue' | 'lines' | 'mouths' | 'zones'>;

/** The part of a shot that is heard. It may start before, and end after, the part that is seen. */
export function soundExcerptOf({ at, soundLead, soundTail }: ShotClip, { from, to, shift }: Excerpt): Excerpt {
  return { from: from - Math.min(soundLead, from, at), to: to + soundTail, shift };
}

export function castMouth({ speaker, stem, ...mouth }: MouthTrack, casts: readonly Cast[]): MouthTrack {
  return { ...mouth, speaker: speaker && castName(speaker, casts), stem: stem && castName(stem, casts) };
}

export function placeSound(
  clip: ShotClip,
  seen: Excerpt,
  casts: readonly Cast[],
  compilation: Compilation,
): SoundLists {
  const shot = compilation.shot(clip.src);
  const heard = soundExcerptOf(clip, seen);
  const { from, to, shift } = heard;
  const cast = (name: string): string => castName(name, casts);
  const castPlace = (place: ObjectOrPoint): ObjectOrPoint => (typeof place === 'string' ? cast(place) : place);

  /** The range in which the shot is seen, for sound that is heard outside of it. */
  const pictureOf = (at: number, end: number, inner: StoryRange | undefined): StoryRange | undefined => {
    const isOutside = Math.max(at, from) < seen.from - EPSILON || Math.min(end, to) > seen.to + EPSILON;
    return (inner && placeRange(inner, seen)) ?? (isOutside ? placeRange(seen, seen) : undefined);
  };

  /** One of the shot's own clips that has a `fadeOut` and no `duration` fades out where it would with no parent. */
  function fadeOutEnd({ fadeOut, duration, loop, shotEnd }: AudioClip): number | undefined {
    if (fadeOut === 0 || duration !== undefined || shotEnd) return undefined;
    if (shot.hasDuration) return shot.duration;
    return loop && Math.max(shot.duration, to);
  }

  function placeClips<Clip extends AudioClip>(clips: readonly Clip[], stem?: AudioTrack): Clip[] {
    const { mode = 'stretch', carryOn = false } = stem ?? {};
    const [inShot, inParent] = [new ClipClock(mode, shot.map), new ClipClock(mode, compilation.map)];
    return clips.flatMap((original) => {
      const ownEnd = original.to ?? (carryOn ? undefined : fadeOutEnd(original));
      const [start, end] = [inShot.startOf(original), Math.min(inShot.endOf(original), ownEnd ?? Infinity)];
      if (start >= to - EPSILON || end <= Math.max(start, from) + EPSILON) return [];
      const first = Math.max(start, from);
      const secondsUntil = (time: number): number => inParent.secondsBetween(first + shift, time + shift);
      // Slow motion changes how much of a real-time clip fits between two story times, so each parent works that out anew.
      const moved: Clip = {
        ...trimStart(untrimEnd(original), inShot.secondsBetween(start, first), clip.soundFade),
        at: inParent.at(first + shift),
        picture: carryOn ? undefined : pictureOf(start, end, original.picture),
        ...(ownEnd !== undefined && { to: ownEnd + shift, duration: secondsUntil(ownEnd) }),
      };
      if (carryOn) return moved;
      const { at, fade } = earlierOf(original.shotEnd, { at: to, fade: clip.soundFade });
      return { ...trimEnd(moved, secondsUntil(at), fade, Infinity), shotEnd: { at: at + shift, fade } };
    });
  }

  // A shot's solo silences only that shot's other tracks.
  const hasSolo = shot.stems.some(({ stem }) => stem.solo);
  const stems = new Map(
    shot.stems.map(({ stem }): [AudioTrack, AudioTrack] => {
      const { name, mute, solo, space, duck, clips } = stem;
      const placed = {
        ...stem,
        name: cast(name),
        mute: mute || (hasSolo && !solo),
        solo: false,
        space: space && { ...space, source: castPlace(space.source) },
        duck: duck && { ...duck, under: duck.under?.map(cast) },
        clips: placeClips(clips, stem),
      };
      return [stem, placed];
    }),
  );

  const placeLine = (line: Line): Line => {
    const speaker = line.speaker && cast(line.speaker);
    const speakerName =
      speaker && compilation.speakerName(speaker, speaker === line.speaker ? line.speakerName : speaker);
    const [at, end] = [line.at, line.end].map((time) => Math.max(from, Math.min(to, time)) + shift) as [number, number];
    const path = [clip.id ?? [], line.shot ?? []].flat().join('/');
    return { ...line, speaker, speakerName, at, end, shot: path === '' ? undefined : path };
  };
  const lines = new Map(shot.lines.map((line) => [line, placeLine(line)]));
  const placeSpoken = (spoken: SpokenLine): SpokenLine[] => {
    const { line, clips, heardUntil, picture } = spoken;
    const end = Math.max(line.end, heardUntil);
    if (!startsIn(line.at, heard) && !(line.at < from && end > from + EPSILON)) return [];
    const until = Math.max(from, Math.min(to, heardUntil)) + shift;
    const placed = { line: lines.get(line)!, clips: placeClips(clips), heardUntil: until };
    return [{ ...spoken, ...placed, picture: pictureOf(line.at, end, picture) }];
  };

  return {
    stems: shot.stems.map(({ stem, path }) => ({ stem: stems.get(stem)!, path, isInShot: true })),
    dialogue: shot.dialogue.map(({ name, spokenLines, stem }) => ({
      name: cast(name),
      spokenLines: spokenLines.flatMap(placeSpoken),
      stem: stem && stems.get(stem),
    })),
    lines: [...lines.values()],
    mouths: shot.mouths.map((mouth) => castMouth(mouth, casts)),
    zones: shot.zones.map((zone) => ({
      ...zone,
      centre: zone.centre && castPlace(zone.centre),
      during: (zone.during ?? [heard]).flatMap((range) => placeRange(range, heard) ?? []),
    })),
  };
}

type ShotEnd = NonNullable<AudioClip['shotEnd']>;

/** Of two ends at the same time, the one with the longer fade counts. */
function earlierOf(inner: ShotEnd | undefined, outer: ShotEnd): ShotEnd {
  return inner && (compareTimes(inner.at, outer.at) || outer.fade - inner.fade) < 0 ? inner : outer;
}
