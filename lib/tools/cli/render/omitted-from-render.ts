import { isAudible } from '../../../audio/index.js';
import { type DocumentFile, listNames } from '../../../compiler/index.js';
import type { AudioTrack } from '../../../core/index.js';
import type { Path } from '../../../runtime/index.js';

/** Lists what a play of this document has and an offline render lacks. */
export function omittedFromRender(
  { timeline, legs }: Path,
  files: readonly DocumentFile[],
  ownTypes: readonly string[],
): string[] {
  const { audio, zones, notes } = timeline;
  const waits = [...timeline.waits, ...legs.flatMap(({ fork }) => fork?.wait ?? [])];
  const stems = (test: (stem: AudioTrack) => boolean): string[] => audio.filter(test).map(({ name }) => name);
  const used = ownTypes.filter((own) =>
    files.some(({ document }) => document.tracks?.some(({ type }) => type === own)),
  );
  const parts: [names: Iterable<string>, describe: (names: string) => string][] = [
    [
      stems((stem) => stem.space !== undefined),
      (names) => `the panning, distance${zones.length > 0 ? ', reverb' : ''} and occlusion of ${names}`,
    ],
    [new Set(notes.map(({ instrument }) => instrument)), (names) => `the notes for ${names}`],
    [new Set(waits.map(({ name }) => name)), (names) => `the time spent waiting at ${names}`],
    [stems((stem) => !isAudible(stem, audio)), (names) => `${names}, which a mute or a solo silences`],
    [used, (names) => `the tracks of the type ${names}`],
  ];
  return [
    ...parts.flatMap(([names, describe]) => ([...names].length > 0 ? describe(listNames(names)) : [])),
    'whatever the game adds: effects, buses, panning and reverb, live dilation, and the RTPC values that it sets',
  ];
}
