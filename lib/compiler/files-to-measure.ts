import { isAbsolute } from '../core/index.js';
import { LanguageChoice } from './languages.js';
import type { CinematicDocument } from './schema.js';
import type { DocumentFile } from './shots/gather-shots.js';
import { srcFrom } from './shots/shot-src.js';
import { clipsOf, type SentenceDocument } from './sound/sentence.js';
import type { DocumentTime } from './track-type.js';

/**
 * Lists the audio files whose lengths are needed to work out the times of a document and its shots in the spoken
 * `language`. `files` come from `gatherShots`. Each `src` in the result is relative to the main document.
 */
export function filesToMeasure(files: readonly DocumentFile[], language: string | undefined): string[] {
  const main = files[0]!.document.language;
  return files.flatMap(({ src: shotSrc, document, needsLength }) => {
    const voice = new LanguageChoice('audio', language ?? main, document.language ?? main);
    return filesOf(document, needsLength && document.duration === undefined, voice).map((src) => srcFrom(shotSrc, src));
  });
}

function filesOf(document: CinematicDocument, needsEnd: boolean, voice: LanguageChoice): string[] {
  const needsLoops = needsEnd && !(document.tracks ?? []).some(hasLength);
  const clips = (document.tracks ?? []).flatMap((track): { readonly src: string; readonly duration?: unknown }[] => {
    if (track.type === 'audio') {
      // The length of a clip that carries on decides whether a later clip of the same file continues it.
      const needsClip = needsEnd || track.carryOn === true;
      return track.clips.filter(({ loop, to }) => to === undefined && (loop ? needsLoops && loop === true : needsClip));
    }
    if (track.type !== 'dialogue') return [];
    return track.lines.flatMap((line) => {
      const sentence = clipsOf(voice.pick<SentenceDocument>(line.audio).value);
      return needsEnd || (line.duration ?? line.to) === undefined ? sentence : sentence.slice(0, -1);
    });
  });
  return clips.filter((clip) => clip.duration === undefined).map((clip) => clip.src);
}

/**
 * Whether a track certainly gives the timeline a length, so that no loop has to be measured. A wrong "no" does no harm,
 * because it only measures a file that the play would load anyway.
 */
function hasLength(track: NonNullable<CinematicDocument['tracks']>[number]): boolean {
  const startsLater = ({ at }: { readonly at: DocumentTime }): boolean => isPositive(at);
  switch (track.type) {
    case 'audio':
    case 'animation':
      if (track.type === 'audio' && track.carryOn) return false;
      return track.clips.some((clip) => !clip.loop || [clip.at, clip.duration ?? clip.to ?? 0].some(isPositive));
    case 'dialogue':
      return track.lines.length > 0;
    case 'sequence':
      return track.clips.length > 0;
    case 'property':
    case 'rtpc':
      return track.keys.some(startsLater);
    case 'camera':
      return track.cuts.some(startsLater);
    case 'cue':
      return track.cues.some(startsLater);
    default:
      return false;
  }
}

function isPositive(time: DocumentTime): boolean {
  return typeof time === 'number' ? time > 0 : isAbsolute(time) && /[1-9]/.test(time);
}
