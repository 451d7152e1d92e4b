import * as v from 'valibot';
import { type AudioTrack, compileStem, stemFields } from './audio.js';
import { type BuiltInTrack, type Compilation, round } from '../compilation.js';
import { type DocumentPath, lockFields } from '../../core/index.js';
import { extent, fields, gainDb, list, localized, text } from '../fields.js';
import { listNames } from '../languages.js';
import {
  compileSentence,
  HOW_TO_MEASURE,
  type Sentence,
  type SentenceDocument,
  sentenceSchema,
  type SpokenClip,
} from '../sentence.js';

/** Something said over [at, end) of story time. */
export interface Line {
  /** What the game and the document's times know it by. */
  readonly id: string | undefined;
  /** Who says it. */
  readonly speaker: string | undefined;
  /** What to show for the speaker, in the language of the subtitles. */
  readonly speakerName: string | undefined;
  /** Plain text, never markup. */
  readonly text: string;
  /** The language of the text, if the document says. */
  readonly language: string | undefined;
  /** When it starts. */
  readonly at: number;
  /** When it is over. */
  readonly end: number;
}

/** A line, with what subtitles and mouths need to know of it. */
export interface Speech {
  readonly line: Line;
  readonly path: DocumentPath;
  /** In story time. */
  readonly clips: readonly SpokenClip[];
  /** When those are known to be over, which a `duration` does not change. */
  readonly heardUntil: number;
  /** Whether the document says when it ends. */
  readonly isTimed: boolean;
}

export interface Dialogue {
  readonly name: string;
  readonly speeches: readonly Speech[];
  /** Undefined for a track of subtitles alone. */
  readonly stem: AudioTrack | undefined;
}

const speaker = v.optional(text('Write the name of the speaker, in quotes.'));

const dialogueSchema = fields({
  type: v.literal('dialogue'),
  ...stemFields,
  mode: v.optional(v.picklist(['stretch', 'varispeed'], 'Write "stretch" or "varispeed": lines follow story time.')),
  speaker,
  lines: list(
    fields({
      id: v.optional(text('Write an id for the line, in quotes.')),
      ...extent,
      speaker,
      text: localized(v.string('Write what is said, in quotes, or that for each language: { "en": "Run!" }.')),
      audio: v.optional(localized(sentenceSchema)),
      gainDb,
    }),
  ),
});

type DialogueDocument = v.InferOutput<typeof dialogueSchema>;
type LineDocument = DialogueDocument['lines'][number];

/** An unhurried pace, for both speaking and reading. */
const LETTERS_PER_SECOND = 15;
/** A character of these scripts is a syllable or more, and takes as long as this many letters. */
const SYLLABIC = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]/gu;
const LETTERS_PER_SYLLABLE = 2.5;
const SHORTEST_LINE_SECONDS = 1;
/** Up to this many seconds at the end of a take are likely to be silence. */
const TRAILING_SILENCE = 0.1;

export const dialogueTrack: BuiltInTrack<DialogueDocument, Dialogue> = {
  type: 'dialogue',
  schema: dialogueSchema,

  declare({ lines }, compilation) {
    lines.forEach((line, index) => {
      if (line.id === undefined) return;
      const path = ['lines', index];
      const length = compilation.length(line.duration, [...path, 'duration']) ?? hear(line, path, compilation).length;
      const language = compilation.setting.voice.pick<SentenceDocument>(line.audio).key;
      compilation.declare({ name: line.id, path, at: line.at, to: line.to, length, language });
    });
  },

  compile(track, compilation) {
    const { speakerNames, text: textLanguage } = compilation.setting;
    const guessed: string[] = [];
    const speeches = track.lines.map((line, index): Speech => {
      const path = ['lines', index];
      const at = compilation.time(line.at, [...path, 'at']);
      const given = compilation.extent(line, path, at);
      const { sentence, length } = hear(line, path, compilation);
      if (sentence.unmeasured && given === undefined) guessed.push(nameOf(line));
      const end = at + (given ?? length);
      compilation.reach(Math.max(end, at + sentence.length));

      const { id, speaker = track.speaker } = line;
      const { value: text = '', language } = textLanguage.pick<string>(line.text, nameOf(line));
      const speakerName = speaker && (speakerNames.get(speaker.normalize()) ?? speaker);
      const gainDb = (track.gainDb ?? 0) + (line.gainDb ?? 0);
      return {
        line: lockFields({ id, speaker, speakerName, text, language, at, end }),
        path: [...compilation.place, ...path],
        clips: sentence.clips.map((clip) => ({ ...clip, at: at + clip.at, gainDb: gainDb + clip.gainDb })),
        heardUntil: at + sentence.length,
        isTimed: given !== undefined,
      };
    });
    if (guessed.length > 0) {
      const message = `The length of ${listNames(guessed)} is guessed from the text, because the audio was not measured. Use loadTimeline, or pass the option "audioLengths".`;
      compilation.warn('unmeasured-line', message);
    }

    const speakers = speeches.map(({ line }) => line.speaker);
    const name = track.name ?? track.speaker ?? (new Set(speakers).size === 1 ? speakers[0] : undefined) ?? 'dialogue';
    const clips = speeches.flatMap((speech) => speech.clips.map((clip) => ({ ...clip, visemes: undefined })));
    const isStem = track.space !== undefined || track.lines.some((line) => line.audio !== undefined);
    return {
      name,
      speeches,
      stem: isStem ? compileStem({ ...track, name, content: 'speech' }, clips, compilation) : undefined,
    };
  },
};

/** A line's sentence in the language that is heard, and how long that takes; with no recording, how long its text would. */
function hear(
  line: LineDocument,
  path: DocumentPath,
  compilation: Compilation,
): { readonly sentence: Sentence; readonly length: number } {
  const { voice } = compilation.setting;
  const { value, key } = voice.pick<SentenceDocument>(line.audio, nameOf(line));
  const sentence = compileSentence(value, [...path, 'audio', ...(key === undefined ? [] : [key])], compilation);
  if (sentence.isMeasured) return { sentence, length: sentence.length };

  const text = voice.pick<string>(line.text).value ?? '';
  if (sentence.unmeasured && text === '' && (line.duration ?? line.to) === undefined) {
    const fix = `The line's length depends on this clip's, which is unknown. Give the line a "duration" or some text, or ${HOW_TO_MEASURE}.`;
    compilation.refuse(sentence.unmeasured.path, sentence.unmeasured.src, fix);
  }
  return { sentence, length: Math.max(sentence.length, secondsToSay(text)) };
}

function secondsToSay(text: string): number {
  const syllables = text.match(SYLLABIC)?.length ?? 0;
  const letters = text.replace(/\p{M}/gu, '').length + syllables * (LETTERS_PER_SYLLABLE - 1);
  return Math.max(SHORTEST_LINE_SECONDS, letters / LETTERS_PER_SECOND);
}

/** Warns of recordings that the timeline's end cuts off, and of a speaker who has not finished when the next line starts. */
export function checkSpeeches(speeches: readonly Speech[], duration: number, compilation: Compilation): void {
  const lastOf = new Map<string, Speech>();
  for (const speech of speeches.filter(({ clips }) => clips.length > 0)) {
    const { line, heardUntil } = speech;
    if (Math.max(line.at, heardUntil) > duration + TRAILING_SILENCE) {
      const message = `The line "${nameOf(line)}" is heard until ${round(heardUntil)} s, but the timeline ends at ${round(duration)} s. Give "duration" from the last line's end.`;
      compilation.warn('out-of-order', message, speech.path);
    }
    if (line.speaker === undefined) continue;
    const last = lastOf.get(line.speaker);
    if (last && line.at < last.heardUntil - TRAILING_SILENCE) {
      const message = `The line "${nameOf(line)}" starts at ${round(line.at)} s, while its speaker says "${nameOf(last.line)}" until ${round(last.heardUntil)} s. Give its time from that line's end.`;
      compilation.warn('out-of-order', message, speech.path);
    }
    lastOf.set(line.speaker, speech);
  }
}

function nameOf({ id, text }: Pick<LineDocument, 'id' | 'text'>): string {
  return id ?? (typeof text === 'string' ? text : (Object.values(text)[0] ?? '')).slice(0, 30);
}
