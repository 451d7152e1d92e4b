import { compileTimeline, Director } from 'twopop';
import { type PcmAudio, createMixer } from 'twopop/audio';
import { MUFFLE_RTPC, playedDocument, stemName, type Treatment, TREATMENTS } from './documents.js';

/** A shorter sound is followed by silence, or its loop would be a buzz. */
const SHORTEST_LOOP_SECONDS = 0.25;

export interface Sound {
  /** The name of its file. */
  readonly name: string;
  readonly audio: PcmAudio;
}

/** One sound at a time, looping. The treatment, the dilation and the muffling last from sound to sound. */
export class Audition {
  readonly mixer = createMixer({ limiter: true, load: () => this.#sound!.audio });
  isMuffled = false;

  #sound: Sound | undefined;
  #director: Director | undefined;
  #dilation = 1;

  /** Stops the last sound, and gives a director that is ready to play this one. */
  open(sound: Sound): Director {
    const { channels, sampleRate } = sound.audio;
    const duration = Math.max(SHORTEST_LOOP_SECONDS, channels[0]!.length / sampleRate);
    const timeline = compileTimeline(playedDocument(sound.name, duration));
    this.#sound = sound;
    this.#director?.dispose();

    const director = (this.#director = new Director(timeline, { audio: this.mixer }));
    director.loop = true;
    director.setDilation(this.#dilation);
    return director;
  }

  solo(treatment: Treatment): void {
    const chosen = stemName(treatment);
    // The new one first: with no stem solo, all of them would sound.
    this.mixer.stem(chosen).solo = true;
    for (const name of TREATMENTS.map(stemName)) if (name !== chosen) this.mixer.stem(name).solo = false;
  }

  /** `ramp` is in real seconds. */
  setDilation(dilation: number, ramp: number): void {
    this.#dilation = dilation;
    this.#director?.setDilation(dilation, { ramp: this.#director.state === 'playing' ? ramp : 0 });
  }

  update(nowMs: number): void {
    const director = this.#director;
    if (!director) return;
    director.update(nowMs);
    const muffle = director.rtpc(MUFFLE_RTPC);
    const amount = this.isMuffled ? Math.max(1, director.rtpc('dilation').value) : 1;
    if (muffle.value !== amount) muffle.value = amount;
  }
}
