import type { PcmAudio } from 'twopop/audio';
import { element } from '../ui/element.js';

const COLUMNS = 800;
/** Silence is drawn as a line this high, as a share of the loudest peak. */
const THINNEST = 0.015;

/** Draws the outline of a sound across `duration` seconds. The SVG is 1 wide, and the loudest peak reaches 1. */
export function drawWaveform({ channels, sampleRate }: PcmAudio, duration: number): void {
  const hop = (duration * sampleRate) / COLUMNS;
  const peaks = Array.from({ length: COLUMNS + 1 }, (_, column) => {
    let peak = 0;
    for (const channel of channels) {
      const end = Math.min(channel.length, (column + 1) * hop);
      for (let i = Math.floor(column * hop); i < end; i++) peak = Math.max(peak, Math.abs(channel[i]!));
    }
    return Number.isFinite(peak) ? peak : 0;
  });
  const loudest = Math.max(1e-6, ...peaks);
  const edge = (sign: number): string[] =>
    peaks.map((peak, column) => `${column / COLUMNS} ${(sign * Math.max(THINNEST, peak / loudest)).toFixed(3)}`);
  element('peaks').setAttribute('d', `M${[...edge(-1), ...edge(1).reverse()].join('L')}Z`);
}
