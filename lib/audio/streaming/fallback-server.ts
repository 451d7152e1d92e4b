import { reasonOf } from '../../core/index.js';
import type { BatchDecoder, Packet, TrackFormat } from '../../formats/index.js';
import type { BatchResult, PacketBatch } from './fallback-protocol.js';

/** Runs on the main thread. It decodes the batches of packets that the worker sends to a port. */
export function serveDecoder(format: TrackFormat, port: MessagePort): void {
  let decoder: BatchDecoder | undefined;
  const answer = async (packets: readonly Packet[], isLast: boolean): Promise<BatchResult> => {
    try {
      decoder ??= await createDecoder(format);
      return { blocks: await decoder.decode(packets, isLast) };
    } catch (cause) {
      return { reason: reasonOf(cause) };
    }
  };
  port.onmessage = async ({ data }: MessageEvent<PacketBatch>) => {
    if (data === 'close') port.close();
    else port.postMessage(await answer(data.packets, data.isLast));
  };
}

async function createDecoder(format: TrackFormat): Promise<BatchDecoder> {
  if (format.codec === 'aac') return new (await import('./aac-decoder.js')).AacDecoder(format);
  const { createTrackDecoder } = await import('../../formats/audio/track-decoder.js');
  return createTrackDecoder(format);
}
