/** Moves a shot's sound into its parent's time: its stems, lines, RTPCs and reverb zones. */
import {
  type AudioClip,
  type AudioTrack,
  type Cast,
  castName,
  ClipClock,
  cutCurve,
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
} from '../../core/index.js';
import type { Compilation } from '../compilation.js';
import type { Lists } from '../contents.js';
import type { RtpcKeys } from '../tracks/rtpc.js';
import type { ShotClip } from '../tracks/sequence.js';

type SoundLists = Pick<Lists, 'stems' | 'dialogue' | 'lines' | 'mouths' | 'rtpcs' | 'rtpcKeys' | 'zones'>;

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

  function placeClips<Clip extends AudioClip>(clips: readonly Clip[], stem?: AudioTrack): Clip[] {
    const { mode = 'stretch', carryOn = false } = stem ?? {};
    const [inShot, inParent] = [new ClipClock(mode, shot.map), new ClipClock(mode, compilation.map)];
    return clips.flatMap((original) => {
      const [start, end] = [inShot.startOf(original), inShot.endOf(original)];
      if (start >= to - EPSILON || end <= from + EPSILON) return [];
      const first = Math.max(start, from);
      const secondsUntil = (time: number): number => inParent.secondsBetween(first + shift, time + shift);
      const moved: Clip = {
        ...trimStart(original, inShot.secondsBetween(start, first), clip.soundFade),
        at: inParent.at(first + shift),
        picture: carryOn ? undefined : pictureOf(start, end, original.picture),
        // The parent's slow motion makes such a clip longer, because it ends at a moment of the story.
        ...(original.to !== undefined && { to: original.to + shift, duration: secondsUntil(original.to) }),
      };
      if (carryOn) return moved;
      const cut = trimEnd(moved, secondsUntil(to), clip.soundFade, secondsUntil(shot.hasDuration ? shot.duration : to));
      return cut.trim === moved.trim ? cut : { ...cut, to: to + shift };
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

  const placeKeys = (track: RtpcKeys): RtpcKeys[] => {
    const { keys, inShot = [...keys].sort((a, b) => a.x - b.x) } = track;
    const range = track.inShot ? { from: inShot[0]?.x ?? Infinity, to: inShot.at(-1)?.x ?? 0 } : heard;
    const [first, last] = [Math.max(from, range.from), Math.max(from, Math.min(to, range.to))];
    return first > to ? [] : [{ ...track, rtpc: cast(track.rtpc), inShot: cutCurve(inShot, first, last, shift) }];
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
    rtpcs: shot.rtpcs.map(({ rtpc, path, shotStart = 0 }) => {
      const controls = rtpc.controls?.map((control) => ({ ...control, target: cast(control.target) }));
      return { rtpc: { ...rtpc, controls }, path, shotStart: Math.max(from, Math.min(to, shotStart)) + shift };
    }),
    rtpcKeys: shot.rtpcKeys.flatMap(placeKeys),
    zones: shot.zones.map((zone) => ({
      ...zone,
      centre: zone.centre && castPlace(zone.centre),
      during: (zone.during ?? [heard]).flatMap((range) => placeRange(range, heard) ?? []),
    })),
  };
}
