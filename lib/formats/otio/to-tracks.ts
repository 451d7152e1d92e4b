import { exactNumber, groupBy } from '../../core/index.js';
import type { ImportOptions } from '../import-options.js';
import { baseNameOf, roundTime, toExtent, type Track } from '../importer.js';
import { quote } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';
import type { Shot } from './cut-shots.js';
import { shotNameOf, sourcesFor } from './media-files.js';
import { type PlacedClip, SAME_TIME } from './place-clips.js';

/** A remark lists at most this many files. */
const MOST_FILES_LISTED = 20;

/** Each shot's id is made of its name. The ids may repeat, and each shot starts at a time in seconds. */
export function toSequenceClips(
  shots: readonly Shot[],
  { shotFolder }: ImportOptions,
  remarks: Remarks,
): Extract<Track, { type: 'sequence' }>['clips'] {
  const sources = sourcesFor(
    shots.map(({ path }) => path),
    (path) => `${shotNameOf(path)}.json`,
    shotFolder,
  );
  remarks.add(
    `Each clip stands for the document that has the name of its media. The sequence expects ${listFiles(sources, 'shotFolder', remarks)}`,
  );
  remarks.add(
    'Each shot has the "duration" of its clip, so a longer take inside a shot is cut off and moves no later shot. Remove the "duration" of a shot that is to last as long as its document.',
  );
  return shots.map(({ path, at, end, offset, sound = { at, end, fade: 0 } }) => {
    const extent = toExtent(at, end, undefined, remarks);
    const [soundLead, soundTail] = [Math.min(offset, at - sound.at), sound.end - end];
    return {
      id: idFrom(shotNameOf(path)),
      src: sources.get(path)!,
      at: extent.at,
      ...positive({ offset }),
      duration: exactNumber(end - at),
      ...positive({ soundLead, soundTail, soundFade: sound.fade }),
    };
  });
}

export function toAudioTracks(
  sounds: readonly PlacedClip[],
  { audioFolder }: ImportOptions,
  remarks: Remarks,
): Track[] {
  if (sounds.length === 0) return [];
  const sources = sourcesFor(
    sounds.map(({ path }) => path),
    baseNameOf,
    audioFolder,
  );
  remarks.add(`Sound with no picture becomes audio tracks, which expect ${listFiles(sources, 'audioFolder', remarks)}`);
  // An editor may put each channel of a file on a track of its own. Here one clip plays all channels.
  const copies = groupBy(sounds, ({ path, at, end, offset }) =>
    JSON.stringify([path, [at, end, offset].map(roundTime)]),
  );
  const distinct = [...copies.values()].map(([first]) => first!);
  if (distinct.length < sounds.length)
    remarks.add('Sound that is on several tracks at once, as the channels of a file are, becomes one clip.');
  return [...groupBy(distinct, ({ trackName }) => trackName)].map(([name, clips]) => ({
    type: 'audio',
    name,
    clips: clips.map(({ path, at, end, offset, fadeIn, fadeOut }) => ({
      src: sources.get(path)!,
      ...toExtent(at, end, undefined, remarks),
      // An offset, even of 0, marks the clip as a part of its file, whose duration must be kept.
      offset: exactNumber(offset),
      ...positive({ fadeIn, fadeOut }),
    })),
  }));
}

/** Leaves out the times that are 0 or less. */
function positive<Name extends string>(times: Record<Name, number>): Partial<Record<Name, number>> {
  const kept = Object.entries<number>(times).filter(([, seconds]) => seconds >= SAME_TIME);
  return Object.fromEntries(kept.map(([name, seconds]) => [name, exactNumber(seconds)])) as Partial<
    Record<Name, number>
  >;
}

/** An id has none of the signs that a time gives a meaning to. It does not start with a digit, since `90f` is a time. */
function idFrom(name: string): string {
  const words = name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return (/^\p{L}/u.test(words[0] ?? '') ? words : ['shot', ...words]).join('_');
}

function listFiles(sources: ReadonlyMap<string, string>, option: string, remarks: Remarks): string {
  const files = [...new Set(sources.values())];
  const rest = files.length - MOST_FILES_LISTED;
  const list = files.slice(0, MOST_FILES_LISTED).map(quote).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
  return `${list}, relative to the document. For another folder, use ${remarks.option(option)}.`;
}
