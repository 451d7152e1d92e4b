import type { Clip } from '../../renderer/clip.js';
import type { PageRequests } from '../../renderer/prefetch/page-requests.js';
import type { Renderer } from '../../renderer/renderer.js';
import type { SoundFile } from '../../renderer/sources/sound-file.js';
import { TriggerPlayer } from '../../renderer/trigger-player.js';
import { CarriedVoice } from './carried-voice.js';
import { endPositionOf, hasWrittenEnd, latestClip, nextClip, positionOf } from './stem-position.js';

/** How often the pages of streams are requested, in seconds. */
const REQUEST_SECONDS = 0.04;
/** A ducked voice stays down if the next line would duck it again within this many seconds of its release. */
const SHORTEST_RISE = 0.3;

/** A play on the audio thread. */
export interface OtherPlay {
  readonly carryOn: CarryOn;
}

/** What one `carryOn` stem has decided about its present clip. */
interface Takeover {
  readonly stem: number;
  /** The clip, once it has started. The decision then stands for as long as that clip is the present one. */
  started: Clip | undefined;
  /** Whether an earlier play's voice is heard in place of the clip. */
  isContinued: boolean;
}

/**
 * The `carryOn` tracks of one play. While the play lasts, each takes over from the voice that an earlier play has left
 * on the track of the same name. When the play ends, each leaves a voice of its own.
 */
export class CarryOn {
  voices: readonly CarriedVoice[] = [];
  /** Set once the page has closed the play. Its sound may have a moment left, but its end cannot move any more. */
  isClosed = false;

  readonly #takeovers: Takeover[];
  /** The fades that the game has asked for, in frames, by the name of the track. One may come before its voice does. */
  readonly #fades = new Map<string, number>();
  #streams: PageRequests[] = [];
  #nextRequest = 0;

  constructor(
    readonly renderer: Renderer,
    /** Only the plays of one mixer share their sound. */
    private readonly mixerKey: string,
    /** All the plays on the audio thread, including this one. */
    private readonly allPlays: readonly OtherPlay[],
  ) {
    this.#takeovers = renderer.score.stems.flatMap(({ carryOn }, stem) =>
      carryOn ? { stem, started: undefined, isContinued: false } : [],
    );
  }

  get hasTracks(): boolean {
    return this.#takeovers.length > 0;
  }

  /** The names of the tracks that have a voice. */
  get names(): string[] {
    return this.voices.map(({ track }) => track.name);
  }

  /** Whether any voice plays a file. */
  plays(file: SoundFile): boolean {
    return this.voices.some(({ clips }) => clips.some((clip) => clip.file === file));
  }

  /**
   * Call this before rendering each block of the timeline. A clip of the file that a voice is playing is muted, and
   * lends the voice its end. A clip of another file fades the voice out. `leader` may not have left its voices yet.
   */
  takeOver(frame: number, count: number, leader: CarryOn | undefined): void {
    const { renderer } = this;
    for (let index = 0; index < this.#takeovers.length; index++) {
      const takeover = this.#takeovers[index]!;
      const { name } = renderer.score.stems[takeover.stem]!;
      const { clips } = renderer.stems[takeover.stem]!.layout;
      const position = positionOf(renderer, takeover.stem, frame);
      const latest = latestClip(clips, position + count);
      const clip = latest && latest.end > position ? latest : nextClip(clips, position);
      const voice = this.#voiceOn(name);
      // A seek may have jumped over the end of a clip that the voice stands in for.
      if (voice && latest?.isMuted && latest !== clip) this.#lendEnd(voice, latest, position, count);
      if (!isSameClip(clip, takeover.started)) takeover.started = undefined;
      if (!clip) continue;

      const hasStarted = clip === latest && renderer.transport.segment.playing;
      if (!takeover.started) {
        const src = voice?.src ?? (hasStarted ? this.#comingSrc(name, frame, leader) : undefined);
        takeover.isContinued = src === clip.plan.src;
        if (hasStarted) takeover.started = clip;
      }
      clip.isMuted = takeover.isContinued;
      if (!voice || !hasStarted) continue;
      if (!takeover.isContinued) voice.fadeOut(clip.plan.fadeIn * renderer.sampleRate);
      else this.#lendEnd(voice, clip, position, count);
    }
  }

  /** Leaves a voice on each track that has sound at the end of the timeline. With `isEarly`, the play was skipped. */
  start(frame: number, isEarly: boolean): void {
    const { renderer } = this;
    for (const { stem } of this.#takeovers) {
      const track = renderer.score.stems[stem]!;
      const { clips, player } = renderer.stems[stem]!.layout;
      const last = latestClip(clips, Infinity);
      if (!last) continue;
      const inStem = positionOf(renderer, stem, frame);
      // A trigger has played on through waits and slow motion, so the stem's position does not tell where it is.
      const position = (player instanceof TriggerPlayer ? player.positionOf(last) : undefined) ?? inStem;
      const end = isEarly ? position + endPositionOf(renderer, stem, frame) - inStem : position;
      const earlier = this.#voiceOn(track.name);
      if (earlier?.src === last.plan.src) {
        this.#lendEnd(earlier, last, end, Infinity);
        continue;
      }
      earlier?.fadeOut(0);

      const left = clips.filter((clip) => clip.end > end && !clip.isMuted);
      if (left.length === 0) continue;
      // After a skip, sound that is already being heard goes on from where it is.
      const from = left.every(({ start }) => start <= position) ? position : end;
      const voice = new CarriedVoice(stem, track, left, from, renderer.sampleRate);
      if (this.#fades.has(track.name)) voice.fadeOut(this.#fades.get(track.name)!);
      this.voices = [...this.voices, voice];
    }
    this.#streams = [...renderer.files.values()].flatMap(({ requests }) => requests ?? []);
    this.#nextRequest = 0;
  }

  /** Fades out the voice on one track or, with no name, on all. */
  fadeOut(seconds: number, name?: string): void {
    const frames = seconds * this.renderer.sampleRate;
    if (name !== undefined) this.#fades.set(name, frames);
    for (const voice of this.voices) if ((name ?? voice.track.name) === voice.track.name) voice.fadeOut(frames);
  }

  /** Mixes the voices into their stems' outputs. */
  addTo(frame: number, outputs: readonly (readonly Float32Array[])[]): void {
    const { voices } = this;
    if (voices.length === 0) return;
    if (this.renderer.hasEnded && frame >= this.#nextRequest) this.#requestPages(frame);
    let hasEnded = false;
    for (let index = 0; index < voices.length; index++) {
      const voice = voices[index]!;
      voice.isDucked = this.#isSpokenOver(voice, frame);
      voice.addTo(outputs[voice.stem]!);
      hasEnded ||= voice.isOver;
    }
    if (hasEnded) this.voices = voices.filter(isSounding);
  }

  /** Makes a voice end where the clip that it stands in for would, if that clip's fade starts within `ahead` frames. */
  #lendEnd(voice: CarriedVoice, clip: Clip, position: number, ahead: number): void {
    voice.extend();
    if (!hasWrittenEnd(clip)) return;
    const left = Math.max(0, clip.end - position);
    const fade = Math.min(left, clip.plan.fadeOut * this.renderer.sampleRate);
    if (left - fade <= ahead) voice.fadeOut(fade, left - fade);
  }

  /** The voice that another play of this mixer has left on a track, unless it is fading out. */
  #voiceOn(name: string): CarriedVoice | undefined {
    for (let index = 0; index < this.allPlays.length; index++) {
      const other = this.allPlays[index]!.carryOn;
      if (other === this || other.mixerKey !== this.mixerKey) continue;
      for (let slot = 0; slot < other.voices.length; slot++) {
        const voice = other.voices[slot]!;
        if (voice.track.name === name && !voice.isFading) return voice;
      }
    }
    return undefined;
  }

  /** The file that `leader`, or a play that the page has closed, will leave playing on a track when its sound ends. */
  #comingSrc(name: string, frame: number, leader: CarryOn | undefined): string | undefined {
    for (const { carryOn: other } of this.allPlays) {
      const { renderer } = other;
      const isEnding = (other === leader || other.isClosed) && !renderer.hasEnded;
      if (!isEnding || other === this || other.mixerKey !== this.mixerKey || other.#fades.has(name)) continue;
      const stem = renderer.score.stems.findIndex((track) => track.carryOn && track.name === name);
      const last = stem < 0 ? undefined : latestClip(renderer.stems[stem]!.layout.clips, Infinity);
      if (last && !last.isMuted && last.end > endPositionOf(renderer, stem, frame)) return last.plan.src;
    }
    return undefined;
  }

  /** Whether another play of this mixer is at a line that a voice ducks under, or will be within the duck's attack. */
  #isSpokenOver({ track: { duck }, isDucked }: CarriedVoice, frame: number): boolean {
    if (!duck) return false;
    const ahead = Math.round((duck.attack + (isDucked ? duck.release + SHORTEST_RISE : 0)) * this.renderer.sampleRate);
    for (let index = 0; index < this.allPlays.length; index++) {
      const { renderer, mixerKey } = this.allPlays[index]!.carryOn;
      if (mixerKey !== this.mixerKey) continue;
      for (let stem = 0; stem < renderer.stems.length; stem++) {
        const { content, name } = renderer.score.stems[stem]!;
        const { isSounding, layout } = renderer.stems[stem]!;
        if (content !== 'speech' || !isSounding || duck.under?.includes(name) === false) continue;
        const position = positionOf(renderer, stem, frame);
        for (let slot = 0; slot < layout.clips.length; slot++)
          if (layout.clips[slot]!.start < position + ahead && layout.clips[slot]!.end > position) return true;
      }
    }
    return false;
  }

  #requestPages(frame: number): void {
    this.#nextRequest = frame + Math.floor(REQUEST_SECONDS * this.renderer.sampleRate);
    for (let index = 0; index < this.voices.length; index++) this.voices[index]!.requestPages();
    for (let index = 0; index < this.#streams.length; index++) this.#streams[index]!.endRound();
  }
}

/** A longer path makes a clip anew, with the same index. On another path, that index may have another file. */
function isSameClip(one: Clip | undefined, other: Clip | undefined): boolean {
  return one?.index === other?.index && one?.plan.src === other?.plan.src;
}

function isSounding(voice: CarriedVoice): boolean {
  return !voice.isOver;
}
