import {
  type Fields,
  idOf,
  isRelative,
  LanguageChoice,
  listAt,
  recordsAt,
  revise,
  type ShotClip,
  valueAt,
} from '../../../compiler/index.js';
import {
  type AudioTrack,
  type DialogueTrack,
  type DocumentPath,
  exactNumber,
  isInRealTime,
  isRecord,
} from '../../../core/index.js';
import type { CompiledDocument } from './compiled-document.js';
import { ANY_SHAPE, isBuiltIn, type Shape, trackShape } from './schema-shapes.js';

/** The part of an audio file that an item plays. `at` and `end` are in lane time: see `Lane.toLaneTime`. */
export interface SoundRegion {
  readonly address: string;
  readonly at: number;
  readonly end: number;
  /** The position in the file at `at`, in seconds. */
  readonly offset: number;
  readonly lengthFactor: number;
  readonly loop: { readonly from: number; readonly to: number } | undefined;
  /** The attacks that the document marks, in seconds from the start of the file. */
  readonly attacks: readonly number[];
}

export type Edge = 'start' | 'end';

/** A key, clip, cue, line, cut, span or the like, with its place in story time. */
export interface Item {
  readonly id: number;
  readonly lane: Lane;
  readonly value: Fields;
  readonly path: DocumentPath;
  readonly at: number;
  readonly end: number;
  /** Whether the item has a length, and so two edges to drag. */
  readonly isRange: boolean;
  readonly sounds: readonly SoundRegion[];
}

const DILATION_LANE = 'dilation';
const DEFAULT_NOTE_SECONDS = 0.25;

/** One row of the timeline, which shows one list of a track, or the dilation. */
export class Lane {
  /** Stays the same through every edit. */
  readonly id: string;
  /** Undefined for the dilation. */
  readonly track: Fields | undefined;
  readonly type: string;
  #items: Item[] | undefined;

  /** `path` leads to the lane's list, or to its track if the track has no list. */
  constructor(
    readonly state: CompiledDocument,
    readonly path: DocumentPath,
  ) {
    this.track = path.length > 1 ? (valueAt(state.document, this.trackPath) as Fields) : undefined;
    this.id = this.track ? `${idOf(this.track)} ${this.listName ?? ''}` : DILATION_LANE;
    this.type = this.track ? textIn(this.track.type) : DILATION_LANE;
  }

  get isDilation(): boolean {
    return this.track === undefined;
  }

  get hasList(): boolean {
    return this.isDilation || this.listName !== undefined;
  }

  /** The field of the track that holds the items, such as `keys`. */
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

  /** The compiled track, or undefined if the track has errors. */
  get compiled(): unknown {
    const track = this.state.timeline.tracks[this.path[1] as number];
    return track?.type === this.type ? track.compiled : undefined;
  }

  /** Sorted by time, and worked out on first use. */
  get items(): readonly Item[] {
    return (this.#items ??= (this.hasList ? listAt(this.state.document, this.path) : [this.track])
      .flatMap((value, index) => (isRecord(value) && this.#toItem(value, index)) || [])
      .sort((a, b) => a.at - b.at));
  }

  get itemShape(): Shape {
    const shape = trackShape(this.type, this.state.ownTypes);
    return this.listName === undefined ? shape : (shape.fields.get(this.listName)?.each ?? ANY_SHAPE);
  }

  /** Lane time is running time for sound that ignores the dilation, and story time in every other lane. */
  toLaneTime(storyTime: number): number {
    return this.#isInRealTime ? this.state.timeline.map.runningTime(storyTime) : storyTime;
  }

  fromLaneTime(seconds: number): number {
    return this.#isInRealTime ? this.state.timeline.map.storyTime(seconds) : seconds;
  }

  /** Whether times can be text, such as frames or relative times. A game's own type may accept only seconds. */
  get acceptsTextTimes(): boolean {
    if (this.isDilation || isBuiltIn(this.type)) return true;
    const types = this.itemShape.fields.get('at')?.types;
    if (types) return types.size === 0 || types.has('string');
    return this.items.some(({ value }) => typeof value.at === 'string');
  }

  /** If a time is given by language, returns the entry that is played. Returns any other time unchanged. */
  activeTime(written: unknown): unknown {
    return isRecord(written) ? written[this.#languageOf(written).read ?? ''] : written;
  }

  /** Replaces a time. If the time is given by language, only the entry of the chosen language is replaced. */
  withActiveTime(written: unknown, time: unknown): unknown {
    const language = isRecord(written) ? this.#languageOf(written).write : undefined;
    return language === undefined ? time : revise(written as Fields, { [language]: time });
  }

  /** The story time of an `at` or a `to`. */
  read(written: unknown): number | undefined {
    const seconds = this.state.times.read(this.activeTime(written));
    return seconds !== undefined && this.#isRunning(written) ? this.fromLaneTime(seconds) : seconds;
  }

  /** Rewrites an `at` or a `to` to mean `storyTime`. Keeps its form: seconds, frames, timecode or relative. */
  write(written: unknown, storyTime: number): unknown {
    const old = this.activeTime(written);
    // A time that cannot be read, such as one relative to a deleted line, has no form to keep.
    const model = this.state.times.read(old) === undefined ? undefined : old;
    const time = this.writeSeconds(model, this.#isRunning(model) ? this.toLaneTime(storyTime) : storyTime);
    return time === old ? written : this.withActiveTime(written, time);
  }

  /** Rewrites a length, or a time in lane time. */
  writeSeconds(written: unknown, seconds: number): unknown {
    const time = this.state.times.rewrite(written, seconds);
    return typeof time === 'string' && typeof written !== 'string' && !this.acceptsTextTimes
      ? exactNumber(seconds)
      : time;
  }

  /**
   * For a time that is given by language: the language that is played, and the language that an edit writes. As in the
   * runtime, a time relative to a line uses the language of the line's recording. If the chosen language has no entry,
   * an edit adds one.
   */
  #languageOf(times: Fields): { readonly read: string | undefined; readonly write: string | undefined } {
    const { voice, document, compiler } = this.state;
    const { key, value } = voice.pick(times);
    const name = this.state.times.anchorOf(value)?.name;
    const line = recordsAt(document, ['tracks'])
      .flatMap((track) => (track.type === 'dialogue' && name !== undefined ? recordsAt(track, ['lines']) : []))
      .find(({ id }) => textIn(id).normalize() === name);
    const recorded = voice.pick(line?.audio).key;
    if (recorded !== undefined && Object.hasOwn(times, recorded)) return { read: recorded, write: recorded };
    const { language } = compiler.settings.options();
    const isMissing = key !== undefined && !new LanguageChoice('audio', language, key).isOffered;
    return { read: key, write: isMissing ? language : key };
  }

  /** Whether the clips ignore the dilation. */
  get #isInRealTime(): boolean {
    return isInRealTime(this.#mode);
  }

  /** The mode of an audio track. One that carries on is `realtime` unless it names another. */
  get #mode(): AudioTrack['mode'] | undefined {
    if (this.type !== 'audio') return undefined;
    return (
      (this.track!.mode as AudioTrack['mode'] | undefined) ?? (this.track!.carryOn === true ? 'realtime' : undefined)
    );
  }

  /** Whether a written time is in running time. A time relative to a line or a marker is always in story time. */
  #isRunning(written: unknown): boolean {
    return this.#mode === 'realtime' && !isRelative(written);
  }

  #toItem(value: Fields, index: number): Item | undefined {
    const at = this.read(value.at ?? value.from);
    if (at === undefined) return undefined;
    const length = this.state.times.read(value.duration) ?? this.#naturalLength(value, index, at);
    const to =
      this.read(value.to) ?? (length === undefined ? undefined : this.fromLaneTime(this.toLaneTime(at) + length));
    const path = this.hasList ? [...this.path, index] : this.path;
    const [end, sounds] = [Math.max(at, to ?? at), this.#soundsOf(index, at, to ?? at)];
    return { id: idOf(value), lane: this, value, path, at, end, isRange: to !== undefined, sounds };
  }

  /** The length in lane time of an item that has no `duration`. Undefined for an item that is only a moment. */
  #naturalLength(value: Fields, index: number, at: number): number | undefined {
    if (this.type === 'note') return DEFAULT_NOTE_SECONDS;
    if (this.type === 'dialogue')
      return ((this.compiled as DialogueTrack | undefined)?.spokenLines[index]?.line.end ?? at + 1) - at;
    if (this.type === 'sequence') return ((this.compiled as ShotClip[] | undefined)?.[index]?.end ?? at + 1) - at;
    if (this.type !== 'audio' && this.type !== 'animation') return undefined;
    if (value.loop) return Math.max(1, this.toLaneTime(this.state.timeline.duration) - this.toLaneTime(at));
    const offset = this.state.times.read(value.offset) ?? 0;
    const whole = this.state.lengthOfClip(value, this.track);
    return whole === undefined ? 1 : Math.max(0, whole - offset) / speedOfClip(value);
  }

  #soundsOf(index: number, at: number, end: number): readonly SoundRegion[] {
    if (this.type === 'audio') {
      const clip = (this.compiled as AudioTrack | undefined)?.clips[index];
      if (!clip) return [];
      const { src, offset, loop, attacks } = clip;
      return [
        { address: src, at: this.toLaneTime(at), end: this.toLaneTime(end), offset, lengthFactor: 1, loop, attacks },
      ];
    }
    if (this.type !== 'dialogue') return [];
    return ((this.compiled as DialogueTrack | undefined)?.spokenLines[index]?.clips ?? []).map((clip) => {
      const lengthFactor = clip.voiceShift?.lengthFactor ?? 1;
      const whole = this.state.compiler.settings.lengthOf(clip.src) ?? 0;
      const length = clip.length ?? Math.max(0, whole * lengthFactor - clip.offset);
      const place = { at: clip.at, end: clip.at + length, offset: clip.offset / lengthFactor };
      return { ...place, address: clip.src, lengthFactor, loop: undefined, attacks: [] };
    });
  }
}

/** An invalid document may have any value where text belongs. Such a value counts as empty text. */
export function textIn(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function speedOfClip({ speed }: Fields): number {
  return typeof speed === 'number' && speed > 0 ? speed : 1;
}

export function idsOf(items: readonly Item[]): Set<number> {
  return new Set(items.map(({ id }) => id));
}

/** A span of dilation starts at `from`, and every other item at `at`. */
export function startFieldOf(item: Fields): 'from' | 'at' {
  return 'from' in item ? 'from' : 'at';
}
