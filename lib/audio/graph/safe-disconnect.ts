/** Disconnects one node from another, if the two are connected. The game may have disconnected them already. */
export function safeDisconnect(from: AudioNode, to: AudioNode): void {
  try {
    from.disconnect(to);
  } catch {
    // Web Audio has no way to ask whether two nodes are connected.
  }
}
