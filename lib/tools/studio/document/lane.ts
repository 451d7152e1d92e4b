import { BUILT_IN_TRACKS, isRelative, LanguageChoice } from '../../../compiler/index.js';
import {
  type AudioTrack,
  type DialogueTrack,
  type DocumentPath,
  exactNumber,
  isInRealTime,
  isRecord,
} from '../../../core/index.js';
import { type Fields, idOf, listAt, revise, valueAt } from '../text/fields.js';
import type { DocumentState } from './document-state.js';
import { type Shape, trackShape } from './schemas.js';

/** Where a part of an audio file lies. Its times are on its lane's clock. */
export interface Sounding {
  readonly address: string;
  readonly at: number;
  readonly end: number;
  /** The seconds of the file that come before `at`. */
  readonly offset: number;
  readonly lengthFactor: number;
  readonly loop: { readonly from: number; readonly to: number } | undefined;
  /** Those that the document marks, in seconds of the file. */
  readonly attacks: readonly number[];
}

/** A key, clip, cue, line, cut, span or the like, with its place in story time. */
export interface Item {
  readonly id: number;
  readonly lane: Lane;
  readonly value: Fields;
  readonly path: DocumentPath;
  readonly at: number;
  readonly end: number;
  /** Whether it has two ends to drag. */
  readonly isRange: boolean;
  readonly sounds: readonly Sounding[];
}

const DILATION_LANE = 'dilation';
const DEFAULT_NOTE_SECONDS = 0.25;
const NO_SOUNDS: readonly Sounding[] = [];

/** One row of the timeline: a list of a track's, or the dilation. Its items are worked out when they are asked for. */
export class Lane {
  /** The same through every edit. */
  readonly id: string;
  /** Undefined for the dilation. */
  readonly track: Fields | undefined;
  readonly type: string;
  #items: Item[] | undefined;

  /** `path` leads to its list; or to its track, if that has none. */
  constructor(
    readonly edition: DocumentState,
    readonly path: DocumentPath,
  ) {
    this.track = path.length > 1 ? (valueAt(edition.document, this.trackPath) as Fields) : undefined;
    this.id = this.track ? `${idOf(this.track)} ${this.listName ?? ''}` : DILATION_LANE;
    this.type = this.track ? textIn(this.track.type) : DILATION_LANE;
  }

  get isDilation(): boolean {
    return this.track === undefined;
  }

  get hasList(): boolean {
    return this.isDilation || this.listName !== undefined;
  }

  /** The field of its track that holds its items, such as `keys`. */
  get listName(): string | undefined {
    return this.path[2] as string | undefined;
  }

  get trackPath(): DocumentPath {
    return this.path.slice(0, 2);
  }

  get label(): string {
    if (!this.track) return 'Speed';
    const { name, target, speaker, instrument, rtpc } = this.track;
    return [name, target, speaker, instrument, rtpc].find((text) => typeof text === 'string') ?? this.type;
  }

  /** Its track as the runtime has it, unless that is faulty. */
  get compiled(): unknown {
    const track = this.edition.timeline.tracks[this.path[1] as number];
    return track?.type === this.type ? track.compiled : undefined;
  }

  /** In order of time. */
  get items(): readonly Item[] {
    const { document } = this.edition;
    return (this.#items ??= (this.hasList ? listAt(document, this.path) : [this.track])
      .flatMap((value, index) => (isRecord(value) && this.#place(value, index)) || [])
      .sort((a, b) => a.at - b.at));
  }

  /** From story time to the clock that its lengths are on. */
  toClock(storyTime: number): number {
    return this.#isReal ? this.edition.timeline.map.runningTime(storyTime) : storyTime;
  }

  fromClock(seconds: number): number {
    return this.#isReal ? this.edition.timeline.map.storyTime(seconds) : seconds;
  }

  /** Whether its times can be texts, such as frames or relative times. A game's own type may take only seconds. */
  get takesText(): boolean {
    if (this.isDilation || BUILT_IN_TRACKS.some(({ type }) => type === this.type)) return true;
    const types = this.#itemShape?.fields.get('at')?.types;
    if (types) return types.size === 0 || types.has('string');
    return this.items.some(({ value }) => typeof value.at === 'string');
  }

  /** Whether its items can have a `to` in place of a `duration`. */
  get takesEnd(): boolean {
    return this.#itemShape?.fields.has('to') ?? false;
  }

  /** Of a time that is given for each language, the one that is played. Any other time is unchanged. */
  heard(written: unknown): unknown {
    return isRecord(written) ? written[this.#languageOf(written).read ?? ''] : written;
  }

  /** The same time with its value in the chosen language replaced. The other languages keep theirs. */
  withHeard(written: unknown, time: unknown): unknown {
    const language = isRecord(written) ? this.#languageOf(written).write : undefined;
    return language === undefined ? time : revise(written as Fields, { [language]: time });
  }

  /** The story time of an `at` or a `to`. */
  read(written: unknown): number | undefined {
    const seconds = this.edition.times.read(this.heard(written));
    return seconds !== undefined && this.#isRunning(written) ? this.fromClock(seconds) : seconds;
  }

  /** What an `at` or a `to` has to become, to stand for a story time. */
  write(written: unknown, storyTime: number): unknown {
    const old = this.heard(written);
    // A time that cannot be read, such as one from a line that is gone, has no form to keep.
    const model = this.edition.times.read(old) === undefined ? undefined : old;
    const time = this.writeSeconds(model, this.#isRunning(model) ? this.toClock(storyTime) : storyTime);
    return time === old ? written : this.withHeard(written, time);
  }

  /** What a length, or a time on the lane's own clock, has to become. */
  writeSeconds(written: unknown, seconds: number): unknown {
    const time = this.edition.times.like(written, seconds);
    return typeof time === 'string' && typeof written !== 'string' && !this.takesText ? exactNumber(seconds) : time;
  }

  get #itemShape(): Shape | undefined {
    const shape = trackShape(this.type, this.edition.ownTypes);
    return this.listName === undefined ? shape : shape.fields.get(this.listName)?.each;
  }

  /**
   * The entry of a time for each language that is played, and the entry that an edit changes. As in the runtime, a
   * time from a line goes with the recording that is heard. A chosen language that has no entry gets one.
   */
  #languageOf(times: Fields): { readonly read: string | undefined; readonly write: string | undefined } {
    const { voice, lanes, compiler } = this.edition;
    const { key, value } = voice.pick(times);
    const name = this.edition.times.anchorOf(value)?.name;
    const line = lanes
      .flatMap((lane) => (lane.type === 'dialogue' && name !== undefined ? listAt(lane.track, ['lines']) : []))
      .find((each) => isRecord(each) && typeof each.id === 'string' && each.id.normalize() === name);
    const recorded = voice.pick(valueAt(line, ['audio'])).key;
    if (recorded !== undefined && Object.hasOwn(times, recorded)) return { read: recorded, write: recorded };
    const { language } = compiler.settings.options();
    const isMissing = key !== undefined && !new LanguageChoice('audio', language, key).isOffered;
    return { read: key, write: isMissing ? language : key };
  }

  /** Whether its clips last real seconds, whatever the dilation. */
  get #isReal(): boolean {
    return this.type === 'audio' && isInRealTime(this.track!.mode as AudioTrack['mode']);
  }

  #isRunning(written: unknown): boolean {
    return this.type === 'audio' && this.track!.mode === 'realtime' && !isRelative(written);
  }

  #place(value: Fields, index: number): Item | undefined {
    const at = this.read(value.at ?? value.from);
    if (at === undefined) return undefined;
    const length = this.edition.times.read(value.duration) ?? this.#naturalLength(value, index, at);
    const end = this.read(value.to) ?? (length === undefined ? undefined : this.fromClock(this.toClock(at) + length));
    const path = this.hasList ? [...this.path, index] : this.path;
    const sounds = this.#soundsOf(index, at, end ?? at);
    return {
      id: idOf(value),
      lane: this,
      value,
      path,
      at,
      end: Math.max(at, end ?? at),
      isRange: end !== undefined,
      sounds,
    };
  }

  #naturalLength(value: Fields, index: number, at: number): number | undefined {
    if (this.type === 'note') return DEFAULT_NOTE_SECONDS;
    if (this.type === 'dialogue')
      return ((this.compiled as DialogueTrack | undefined)?.spokenLines[index]?.line.end ?? at + 1) - at;
    if (this.type !== 'audio' && this.type !== 'animation') return undefined;
    if (value.loop) return Math.max(1, this.toClock(this.edition.timeline.duration) - this.toClock(at));
    const offset = this.edition.times.read(value.offset) ?? 0;
    const whole = this.edition.lengthOfClip(value, this);
    return whole === undefined ? 1 : Math.max(0, whole - offset) / speedOfClip(value);
  }

  #soundsOf(index: number, at: number, end: number): readonly Sounding[] {
    if (this.type === 'audio') {
      const clip = (this.compiled as AudioTrack | undefined)?.clips[index];
      if (!clip) return NO_SOUNDS;
      const { src, offset, loop, attacks } = clip;
      return [{ address: src, at: this.toClock(at), end: this.toClock(end), offset, lengthFactor: 1, loop, attacks }];
    }
    if (this.type !== 'dialogue') return NO_SOUNDS;
    return ((this.compiled as DialogueTrack | undefined)?.spokenLines[index]?.clips ?? []).map((clip) => {
      const lengthFactor = clip.voiceShift?.lengthFactor ?? 1;
      const whole = this.edition.compiler.settings.lengthOf(clip.src) ?? 0;
      const length = clip.length ?? Math.max(0, whole * lengthFactor - clip.offset);
      const place = { at: clip.at, end: clip.at + length, offset: clip.offset / lengthFactor };
      return { ...place, address: clip.src, lengthFactor, loop: undefined, attacks: [] };
    });
  }
}

/** A faulty document may have anything where a text belongs. That counts as an empty text. */
export function textIn(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function speedOfClip({ speed }: Fields): number {
  return typeof speed === 'number' && speed > 0 ? speed : 1;
}

export function idsOf(items: readonly Item[]): Set<number> {
  return new Set(items.map(({ id }) => id));
}
