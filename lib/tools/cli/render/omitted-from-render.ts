import { isAudible } from '../../../audio/index.js';
import { type CinematicDocument, listNames } from '../../../compiler/index.js';
import type { AudioTrack, Timeline } from '../../../core/index.js';

/** Lists what a play of this document has and an offline render lacks. */
export function omittedFromRender(
  timeline: Timeline,
  document: CinematicDocument,
  ownTypes: readonly string[],
): string[] {
  const { audio, zones, notes, waits } = timeline;
  const stems = (test: (stem: AudioTrack) => boolean): string[] => audio.filter(test).map(({ name }) => name);
  const used = ownTypes.filter((own) => document.tracks?.some(({ type }) => type === own));
  const parts: [names: Iterable<string>, describe: (names: string) => string][] = [
    [
      stems((stem) => stem.space !== undefined),
      (names) => `the panning, distance${zones.length > 0 ? ', reverb' : ''} and occlusion of ${names}`,
    ],
    [new Set(notes.map(({ instrument }) => instrument)), (names) => `the notes for ${names}`],
    [waits.map(({ name }) => name), (names) => `the time spent waiting at ${names}`],
    [stems((stem) => !isAudible(stem, audio)), (names) => `${names}, which a mute or a solo silences`],
    [used, (names) => `the tracks of the type ${names}`],
  ];
  return [
    ...parts.flatMap(([names, describe]) => ([...names].length > 0 ? describe(listNames(names)) : [])),
    'whatever the game adds: effects, buses, panning and reverb, live dilation, and the RTPC values that it sets',
  ];
}
