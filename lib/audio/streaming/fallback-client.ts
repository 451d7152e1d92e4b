import type { EncodedPacketSink } from 'mediabunny';
import type { DecodedBlock, Packet } from '../../formats/index.js';
import type { BatchResult, PacketBatch } from './fallback-protocol.js';

/** Short enough to decode within a frame, and long enough that a slow frame does not hold the stream up. */
const BATCH_SECONDS = 0.5;

/** Reads a track's packets from a time on, or from its start, and has the main thread decode them over a port. */
export async function* decodeOnMainThread(
  sink: EncodedPacketSink,
  port: MessagePort,
  seconds: number | undefined,
): AsyncGenerator<DecodedBlock, void> {
  try {
    let packet = (seconds === undefined ? null : await sink.getPacket(seconds)) ?? (await sink.getFirstPacket());
    while (packet) {
      const packets: Packet[] = [];
      const end = packet.timestamp + BATCH_SECONDS;
      while (packet && packet.timestamp < end) {
        // A copy, because a view would take the whole of the demuxer's buffer with it.
        packets.push({ timestamp: packet.timestamp, data: packet.data.slice() });
        packet = await sink.getNextPacket(packet);
      }
      const result = await send(port, { packets, isLast: !packet });
      if ('reason' in result) throw new Error(result.reason);
      yield* result.blocks;
    }
  } finally {
    port.postMessage('close' satisfies PacketBatch);
    port.close();
  }
}

function send(port: MessagePort, batch: PacketBatch): Promise<BatchResult> {
  return new Promise((resolve) => {
    port.onmessage = ({ data }: MessageEvent<BatchResult>) => resolve(data);
    port.postMessage(batch);
  });
}
