import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PAGE_FRAMES } from '../../../audio/index.js';
import { copySamples, createChannels } from '../../../core/index.js';
import { Failure, systemReason } from '../failure.js';
import type { FillPage } from './audio-page-cache.js';

type Block = readonly Float32Array[];

/** A temporary file of decoded audio, which a render can read in any order. Each page holds one channel after another. */
export class DecodedAudioFile {
  readonly #page = createChannels(2, PAGE_FRAMES);
  #descriptor: number | undefined;
  #size = 0;

  /** Stores one sound, and gives its length in frames and a function that reads it back. Calls must not overlap. */
  async append(
    blocks: AsyncIterable<Block> | Iterable<Block>,
    channelCount: number,
    onProgress?: (frames: number) => void,
  ): Promise<{ readonly length: number; readonly fill: FillPage }> {
    const origin = this.#size;
    const page = this.#page.slice(0, channelCount);
    let length = 0;
    for await (const block of blocks) {
      for (let done = 0; done < block[0]!.length;) {
        const within = length % PAGE_FRAMES;
        const count = Math.min(block[0]!.length - done, PAGE_FRAMES - within);
        page.forEach((samples, channel) => copySamples(block[channel]!, done, samples, within, count));
        done += count;
        length += count;
        if (within + count === PAGE_FRAMES) this.#write(page, PAGE_FRAMES);
      }
      onProgress?.(length);
    }
    this.#write(page, length % PAGE_FRAMES);
    const fill: FillPage = (start, count, out) =>
      out.forEach((samples, channel) => {
        const position = origin + (start * channelCount + count * channel) * Float32Array.BYTES_PER_ELEMENT;
        readSync(this.#descriptor!, samples, 0, count * Float32Array.BYTES_PER_ELEMENT, position);
      });
    return { length, fill };
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }

  #write(page: Block, count: number): void {
    try {
      this.#descriptor ??= createUnlinkedFile();
      for (const samples of page) writeFileSync(this.#descriptor, samples.subarray(0, count));
      this.#size += page.length * count * Float32Array.BYTES_PER_ELEMENT;
    } catch (cause) {
      const variable = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';
      throw new Failure(
        `Decoded audio cannot be kept in ${tmpdir()}: ${systemReason(cause)}. ${variable} sets the folder.`,
      );
    }
  }
}

/** The file is unlinked at once, so it disappears however the process ends. */
function createUnlinkedFile(): number {
  const path = join(tmpdir(), `twopop-${randomBytes(8).toString('hex')}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}
