import type { Warning } from '../../../core/index.js';
import { onGesture } from '../browser/gestures.js';
import { whileHidden } from '../browser/visibility.js';
import { checkAudioOffset, type ClockSource } from '../clock-source.js';
import { type BuiltInEngine, COMMANDS, type PolledEngine } from './polled-engine.js';
import { PolledPlayback } from './polled-playback.js';

declare const AbortController: new () => { readonly signal: Parameters<typeof onGesture>[1]; abort(): void };

/**
 * Makes a clock source of any audio engine that can tell its play position.
 *
 * @example
 * ```ts
 * const audio = polledClock({
 *   positionMs: () => (voice.isPlaying ? voice.seconds * 1000 : -1),
 *   play: (ms) => voice.playFrom(ms / 1000),
 *   pause: () => voice.pause(),
 *   setDilation: (dilation) => (voice.rate = 1 / dilation),
 * });
 * ```
 */
export function polledClock(engine: PolledEngine): ClockSource {
  checkEngine(engine);
  return engineClock(() => engine);
}

/** Makes a clock source that asks for an engine at the start of each play. */
export function engineClock(openEngine: (warn: (warning: Warning) => void) => BuiltInEngine): ClockSource {
  const playbacks = new Map<number | undefined, PolledPlayback>();
  let lastId = 0;
  let audioOffset = 0;
  const source: ClockSource = {
    get audioOffset() {
      return audioOffset;
    },
    set audioOffset(seconds) {
      audioOffset = checkAudioOffset(seconds);
    },
    getSourcePlayPosition: (playingId, options) => playbacks.get(playingId)?.position(options),
    open({ map }, runningTime, warn) {
      const id = ++lastId;
      const engine = openEngine(warn);
      const listeners = new AbortController();
      const onClose = (): void => {
        playbacks.delete(id);
        listeners.abort();
        stopTimer?.();
      };
      const playback = new PolledPlayback(id, { engine, source, map, warn, onClose }, runningTime);
      playbacks.set(id, playback);
      if (engine.context ?? engine.fault) onGesture(() => playback.unlock(), listeners.signal);
      const stopTimer = engine.setDilation && whileHidden(() => playback.updateDilation());
      return playback;
    },
  };
  return source;
}

function checkEngine(engine: Partial<Record<keyof PolledEngine, unknown>> | undefined): void {
  if (typeof engine?.positionMs !== 'function') {
    throw new TypeError(
      'polledClock needs { positionMs }: a function that returns the position in milliseconds, or -1.',
    );
  }
  for (const name of [...COMMANDS, 'durationMs', 'fault'] as const) {
    const type = typeof (engine[name] ?? undefined);
    if (type !== 'function' && type !== 'undefined')
      throw new TypeError(`The "${name}" of polledClock must be a function or be left out, but its type is ${type}.`);
  }
  const context = engine.context as Partial<PolledEngine['context']>;
  if (context && (typeof context.currentTime !== 'number' || typeof context.resume !== 'function'))
    throw new TypeError(
      'The "context" of polledClock must be the AudioContext that the engine plays on, or be left out.',
    );
}
