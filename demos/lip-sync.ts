import type { Line } from 'twopop';
import { type AudioData, decodeAudio } from 'twopop/audio';
import type { Robot } from './game/robot.js';

const LEVELS_PER_SECOND = 50;
/** The range below a recording's loudest moment over which a mouth closes. */
const RANGE_DB = 22;

/** How far a mouth is open, from 0 to 1, over one recording. */
function envelope({ sampleRate, channels }: AudioData): number[] {
  const hop = sampleRate / LEVELS_PER_SECOND;
  const powers = Array.from({ length: Math.ceil(channels[0]!.length / hop) }, (_, i) => {
    let sum = 0;
    for (const channel of channels) for (const sample of channel.subarray(i * hop, (i + 1) * hop)) sum += sample ** 2;
    return sum;
  });
  const loudest = powers.reduce((a, b) => Math.max(a, b), 1e-6);
  return powers.map((power) => Math.max(0, 1 + (10 * Math.log10(power / loudest)) / RANGE_DB) ** 1.5);
}

/**
 * Moves mouths by the level of the voices at the story time shown. It never listens to the output, so a picture that
 * has drifted from its sound shows it on the lips.
 */
export class LipSync {
  #takes: { readonly at: number; readonly levels: readonly number[] }[] = [];

  /** Each line's recording is `audio/<id>.ogg`, beside the document. */
  constructor(
    private readonly lines: readonly Line[],
    documentUrl: string,
  ) {
    const takes = this.#takes;
    for (const { id, at } of lines) {
      fetch(new URL(`audio/${id}.ogg`, documentUrl))
        .then(async (response) => takes.push({ at, levels: envelope(await decodeAudio(await response.arrayBuffer())) }))
        .catch(() => undefined); // The director warns of the same file, and this mouth stays shut.
    }
  }

  /** Follows one recording instead. The robots share it, taking the turns that the script gave them. */
  follow(audio: AudioData, at: number): void {
    this.#takes = [{ at, levels: envelope(audio) }];
  }

  move(robots: Readonly<Record<string, Robot>>, storyTime: number): void {
    let jaw = 0;
    for (const { at, levels } of this.#takes) {
      const position = (storyTime - at) * LEVELS_PER_SECOND;
      const index = Math.floor(position);
      const before = levels[index] ?? 0;
      jaw += before + ((levels[index + 1] ?? 0) - before) * (position - index);
    }
    let speaker = this.lines[0]?.speaker;
    for (const line of this.lines) if (line.at <= storyTime) speaker = line.speaker;
    for (const [name, robot] of Object.entries(robots)) robot.face.jaw = name === speaker ? jaw : 0;
  }
}
