/** Compiles the tracks of one document, and places its shots. */
import {
  ALWAYS,
  type AnimationTrack,
  type AudioTrack,
  type CompiledTrack,
  type Cue,
  type Cut,
  type DialogueTrack,
  type Marker,
  type MouthTrack,
  type Note,
  type PosedTrack,
} from '../core/index.js';
import { checkCueBranches } from './branches/check-branches.js';
import { endKeysWithBranches } from './branches/dilation-keys.js';
import { forksOf } from './branches/join-branches.js';
import { ORDER, resolveExits } from './branches/resolve-exits.js';
import type { Compilation } from './compilation.js';
import type { Contents, Lists } from './contents.js';
import { compileDilation } from './dilation.js';
import { BUILT_IN_TRACKS, type CinematicDocument } from './schema.js';
import { placeShot, waitFinder } from './shots/place-shot.js';
import { withShotDilation } from './shots/shot-dilation.js';
import { compileZones } from './sound/spatial.js';
import { isClosing } from './times.js';
import type { DocumentTime, TrackType } from './track-type.js';
import { checkCuesReached } from './tracks/cue.js';
import { jumpTrack, type WrittenJump } from './tracks/jump.js';
import type { RtpcKeys } from './tracks/rtpc.js';
import { sequenceTrack, type ShotClip } from './tracks/sequence.js';
import { waitTrack, type WrittenWait } from './tracks/wait.js';

/** These are compiled before the dilation, which depends on them. */
const STRUCTURE_TRACKS: readonly unknown[] = [sequenceTrack, waitTrack, jumpTrack];

export function compileContents(
  document: CinematicDocument,
  compilation: Compilation,
  ownTypes: readonly TrackType[],
): Contents {
  const { filePath } = compilation;
  const written = document.tracks ?? [];
  const types = new Map([...BUILT_IN_TRACKS, ...ownTypes].map((type): [string, TrackType] => [type.type, type]));
  const forEachTrack = (work: (type: TrackType, track: unknown, index: number) => void): void => {
    written.forEach((track, index) => {
      compilation.trackPath = [...filePath, 'tracks', index];
      work(types.get(track.type)!, track, index);
    });
    compilation.trackPath = filePath;
  };
  const tracks = written.map(({ type }): CompiledTrack => ({ type, compiled: undefined }));
  const compileTracks = (areStructure: boolean): void =>
    forEachTrack((type, track, index) => {
      if (STRUCTURE_TRACKS.includes(type) === areStructure)
        tracks[index] = { type: type.type, compiled: type.compile(track, compilation) };
    });
  const itemsOf = <Item>({ type }: { readonly type: string }): Item[] =>
    tracks.flatMap((track) => (track.type === type ? (track.compiled as Item[]) : []));

  // Step 1: declare the names of lines, shots and markers, since any time may refer to one. Markers come last, because
  // a marker's time may depend on the language of a line.
  for (const naming of types.values())
    if (naming.namedTimes)
      forEachTrack((type, track) => {
        if (type === naming) for (const named of type.namedTimes!(track, compilation)) compilation.declare(named);
      });

  // Step 2: lay out the shots and the branches.
  compileTracks(true);
  const shots = itemsOf<ShotClip>(sequenceTrack);
  const { waits, jumps } = resolveExits(
    itemsOf<WrittenWait>(waitTrack),
    itemsOf<WrittenJump>(jumpTrack),
    waitFinder(shots, compilation),
    compilation,
  );

  // Step 3: compile the dilation, since some tracks are laid out in running time.
  const forks = forksOf(waits, jumps, Infinity);
  const dilation = compileDilation(document.dilation ?? [], compilation, (keys) => endKeysWithBranches(keys, forks));
  const map = (compilation.map = withShotDilation(dilation.map, shots, compilation));

  // Step 4: compile each other track by itself, and list what all tracks hold.
  compileTracks(false);
  const lists: Lists = {
    ...{ posed: [], animations: [], cuts: [], cues: [], markers: [], notes: [], shots: [], stems: [], dialogue: [] },
    ...{ lines: [], mouths: [], rtpcKeys: [], shotCurves: [], waits, jumps, landmarks: dilation.landmarks },
    rtpcs: (document.rtpcs ?? []).map((rtpc, index) => ({ rtpc, path: [...filePath, 'rtpcs', index] })),
    zones: compileZones(document.reverbZones ?? [], compilation),
  };
  const ownMarkers: Marker[] = [];
  forEachTrack((type, track, index) => {
    for (const part of partsOf(tracks[index]!, track, compilation))
      for (const [key, items] of Object.entries(part))
        for (const item of items) (lists[key as keyof Lists] as unknown[]).push(item);
    if (type.type === 'cue') {
      const times = (track as { readonly cues: readonly { readonly at: DocumentTime }[] }).cues.map(({ at }) => at);
      checkCueBranches(tracks[index]!.compiled as Cue[], times, forks, compilation);
    }
    // The named times of the game's own tracks become markers.
    if (ownTypes.includes(type))
      for (const named of type.namedTimes?.(track, compilation) ?? []) ownMarkers.push(compilation.markerOf(named));
  });

  const duration = compilation.duration();
  checkCuesReached(tracks, duration, compilation);
  const markers = [...lists.markers, ...ownMarkers];
  // Only a shot needs its names. Its own cues and waits count too, where no line or marker has their name.
  const events = [...itemsOf<Cue>({ type: 'cue' }), ...itemsOf<WrittenWait>(waitTrack)];
  const names = filePath.length === 0 ? [] : compilation.resolvedNames(events);
  return { ...lists, markers, tracks, duration, hasDuration: document.duration !== undefined, map, names };
}

/** What one track adds to the lists. `written` is the track as the document has it. */
function partsOf({ type, compiled }: CompiledTrack, written: unknown, compilation: Compilation): Partial<Lists>[] {
  const path = compilation.trackPath;
  const posed = (followsSound: boolean): PosedTrack[] => [{ type, compiled, window: ALWAYS, casts: [], followsSound }];
  switch (type) {
    case 'sequence':
      return (compiled as ShotClip[]).map((clip) => placeShot(clip, compilation));
    case 'audio':
      return [{ stems: [{ stem: compiled as AudioTrack, path }] }];
    case 'dialogue': {
      const track = compiled as DialogueTrack;
      const lines = track.spokenLines.map(({ line }) => line);
      return [{ dialogue: [track], lines, stems: track.stem ? [{ stem: track.stem, path }] : [] }];
    }
    case 'mouth':
      return [{ mouths: [compiled as MouthTrack], posed: posed(!(compiled as MouthTrack).visemes) }];
    case 'animation':
      return [{ animations: [compiled as AnimationTrack] }];
    case 'camera':
      return [{ cuts: compiled as Cut[] }];
    case 'cue': {
      const { cues } = written as { readonly cues: readonly { readonly at: unknown }[] };
      const orderOf = (index: number): number => (isClosing(cues[index]!.at) ? ORDER.closingCue : ORDER.cue);
      return [{ cues: (compiled as Cue[]).map((cue, index) => ({ cue, order: orderOf(index) })) }];
    }
    case 'marker':
      return [compiled as Pick<Lists, 'markers' | 'landmarks'>];
    case 'note':
      return [{ notes: compiled as Note[] }];
    case 'rtpc':
      return [{ rtpcKeys: [compiled as RtpcKeys] }];
    case 'wait':
    case 'jump':
      return [];
    default:
      return [{ posed: posed(false) }];
  }
}
