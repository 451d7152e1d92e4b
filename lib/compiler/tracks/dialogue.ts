import * as v from 'valibot';
import { type DialogueTrack, type DocumentPath, EPSILON, type Fork, type SpokenLine } from '../../core/index.js';
import { extent, fields, gainDb, list, localized, text } from '../fields.js';
import { listNames } from '../languages.js';
import {
  compileSentence,
  HOW_TO_MEASURE,
  type Sentence,
  type SentenceDocument,
  sentenceSchema,
} from '../sound/sentence.js';
import { compileStem, stemFields } from '../sound/stem.js';
import { lengthReader, round } from '../times.js';
import { defineTrack, type TrackContext } from '../track-type.js';

const speaker = v.optional(text('Write the name of the speaker.'));

const dialogueSchema = fields({
  type: v.literal('dialogue'),
  ...stemFields,
  mode: v.optional(v.picklist(['stretch', 'varispeed'], 'Write "stretch" or "varispeed": lines follow story time.')),
  speaker,
  lines: list(
    fields({
      id: v.optional(text('Write an id for the line.')),
      ...extent,
      speaker,
      text: localized(v.string('Write what is said, or that for each language: { "en": "Run!" }.')),
      audio: v.optional(localized(sentenceSchema)),
      gainDb,
    }),
  ),
});

type DialogueDocument = v.InferOutput<typeof dialogueSchema>;
type LineDocument = DialogueDocument['lines'][number];

/** The pace that is used to guess a line's length from its text. It is slow enough for both speaking and reading. */
const LETTERS_PER_SECOND = 15;
/** Matches a character that stands for a syllable or more. Each one counts as `LETTERS_PER_SYLLABLE` letters. */
const SYLLABIC = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]/gu;
const LETTERS_PER_SYLLABLE = 2.5;
const SHORTEST_LINE_SECONDS = 1;
/** Up to this many seconds at the end of a take are likely to be silence. */
const TRAILING_SILENCE = 0.1;

export const dialogueTrack = defineTrack({
  type: 'dialogue',
  schema: dialogueSchema,

  namedTimes: ({ lines }, context) =>
    lines.flatMap((line, index) => {
      if (line.id === undefined) return [];
      const path = ['lines', index];
      const length = lengthReader(line, path, context)('duration') ?? compileSpeech(line, path, context).length;
      const language = context.spoken<SentenceDocument>(line.audio).key;
      return { name: line.id, path, at: line.at, to: line.to, length, language };
    }),

  compile(track, context): DialogueTrack {
    const guessed: string[] = [];
    const spokenLines = track.lines.map((line, index): SpokenLine => {
      const path = ['lines', index];
      const at = context.time(line.at, [...path, 'at']);
      const given = context.extent(line, path, at);
      const { sentence, length } = compileSpeech(line, path, context);
      if (sentence.unmeasured && given === undefined) guessed.push(nameOf(line));
      const end = at + (given ?? length);
      context.reach(Math.max(end, at + sentence.length));

      const { id, speaker = track.speaker } = line;
      const { value: text = '', language } = context.written<string>(line.text, nameOf(line));
      const speakerName = speaker && context.speakerName(speaker);
      const gainDb = (track.gainDb ?? 0) + (line.gainDb ?? 0);
      return {
        line: { id, speaker, speakerName, text, language, at, end },
        path: [...context.trackPath, ...path],
        clips: sentence.clips.map((clip) => ({ ...clip, at: at + clip.at, gainDb: gainDb + clip.gainDb })),
        heardUntil: at + sentence.length,
        isTimed: given !== undefined,
      };
    });
    if (guessed.length > 0) {
      const message = `The length of ${listNames(guessed)} is guessed from the text, because the audio was not measured. Use loadTimeline, or pass the option "audioLengths".`;
      context.warn('unmeasured-line', message, []);
    }

    const speakers = spokenLines.map(({ line }) => line.speaker);
    const name = track.name ?? track.speaker ?? (new Set(speakers).size === 1 ? speakers[0] : undefined) ?? 'dialogue';
    const clips = spokenLines.flatMap((speech) => speech.clips.map((clip) => ({ ...clip, visemes: undefined })));
    const isStem = track.space !== undefined || track.lines.some((line) => line.audio !== undefined);
    return {
      name,
      spokenLines,
      stem: isStem ? compileStem({ ...track, name, content: 'speech' }, clips, context) : undefined,
    };
  },
});

/**
 * Compiles a line's clips in the spoken language, and gives their length. With no recording, the length is guessed from
 * the text.
 */
function compileSpeech(
  line: LineDocument,
  path: DocumentPath,
  context: TrackContext,
): { readonly sentence: Sentence; readonly length: number } {
  const { value, key } = context.spoken<SentenceDocument>(line.audio, nameOf(line));
  const sentence = compileSentence(value, [...path, 'audio', ...(key === undefined ? [] : [key])], context);
  if (sentence.isMeasured) return { sentence, length: sentence.length };

  const text = context.spoken<string>(line.text).value ?? '';
  if (sentence.unmeasured && text === '' && (line.duration ?? line.to) === undefined) {
    const fix = `The line's length depends on this clip's, which is unknown. Give the line a "duration" or some text, or ${HOW_TO_MEASURE}.`;
    context.refuse(sentence.unmeasured.path, sentence.unmeasured.src, fix);
  }
  return { sentence, length: Math.max(sentence.length, secondsToSay(text)) };
}

function secondsToSay(text: string): number {
  const syllables = text.match(SYLLABIC)?.length ?? 0;
  const letters = text.replace(/\p{M}/gu, '').length + syllables * (LETTERS_PER_SYLLABLE - 1);
  return Math.max(SHORTEST_LINE_SECONDS, letters / LETTERS_PER_SECOND);
}

/** Warns of recordings that the timeline's end cuts off, and of a speaker who has not finished when the next line starts. */
export function checkSpokenLines(
  spokenLines: readonly SpokenLine[],
  duration: number,
  forks: readonly Fork[],
  context: TrackContext,
): void {
  const lastOf = new Map<string, SpokenLine>();
  for (const speech of spokenLines.filter(({ clips }) => clips.length > 0)) {
    const { line, heardUntil } = speech;
    if (Math.max(line.at, heardUntil) > duration + TRAILING_SILENCE) {
      const message = `The line "${nameOf(line)}" is heard until ${round(heardUntil)} s, but the timeline ends at ${round(duration)} s. Give "duration" from the last line's end.`;
      context.warn('out-of-order', message, speech.path);
    }
    if (line.speaker === undefined) continue;
    const last = lastOf.get(line.speaker);
    // The lines of two branches may overlap, because a jump lies between them.
    const isJumpBetween = ({ at, wait }: Fork): boolean => !wait && at > last!.line.at && at <= line.at + EPSILON;
    if (last && line.at < last.heardUntil - TRAILING_SILENCE && !forks.some(isJumpBetween)) {
      const message = `The line "${nameOf(line)}" starts at ${round(line.at)} s, while its speaker says "${nameOf(last.line)}" until ${round(last.heardUntil)} s. Give its time from that line's end.`;
      context.warn('out-of-order', message, speech.path);
    }
    lastOf.set(line.speaker, speech);
  }
}

function nameOf({ id, text }: Pick<LineDocument, 'id' | 'text'>): string {
  return id ?? (typeof text === 'string' ? text : (Object.values(text)[0] ?? '')).slice(0, 30);
}
