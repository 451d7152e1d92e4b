/** The picture that `video` and `ab` show for a document with no scene. */
import type { CinematicDocument } from '../../compiler/index.js';
import type { Timeline } from '../../core/index.js';
import type { Stage } from '../../runtime/index.js';
import { timecodeOf } from '../qa/display-text.js';
import type { View } from './protocol.js';

/** The target that flashes the card, from 0 for dark to 1 for white. */
const FLASH = 'card.flash';
/** A flash of this length shows even at 10 frames a second. The beep has the same length. */
const FLASH_SECONDS = 0.1;

/** Adds a flash, a beep and a cue at each second of running time, unless the document keys the flash itself. */
export function withFlashes(document: CinematicDocument, timeline: Timeline, beepUrl: string): CinematicDocument {
  const { tracks = [] } = document;
  if (tracks.some((track) => track.type === 'property' && track.target === FLASH)) return document;
  const running = timeline.runningTime(timeline.duration);
  const seconds = Array.from({ length: Math.max(0, Math.floor(running - 2 * FLASH_SECONDS)) }, (_, index) => index + 1);
  if (seconds.length === 0) return document;
  const key = (runningTime: number, value: number): { at: number; value: number; ease: 'step' } => {
    return { at: timeline.storyTime(runningTime), value, ease: 'step' };
  };
  const keys = [key(0, 0), ...seconds.flatMap((second) => [key(second, 1), key(second + FLASH_SECONDS, 0)])];
  const clips = seconds.map((second) => ({ src: beepUrl, at: timeline.storyTime(second) }));
  const cues = clips.map(({ at }, index) => ({ name: `flash ${index + 1}`, at }));
  const added: typeof tracks = [
    { type: 'audio', name: 'test card', mode: 'trigger', clips },
    { type: 'property', target: FLASH, keys },
    { type: 'cue', cues },
  ];
  return { ...document, tracks: [...tracks, ...added] };
}

/**
 * Draws a clock like a film's countdown, whose hand goes round once per story second. Tracks can animate only
 * `card.flash`.
 */
export function testCard(canvas: HTMLCanvasElement, timeline: Timeline): View {
  const card = { flash: 0 };
  const ctx = canvas.getContext('2d', { alpha: false })!;
  const { width, height } = canvas;
  const [x, y, radius] = [width / 2, 0.47 * height, 0.26 * height];

  return {
    stage: {
      bindTimeline: (_, tools) =>
        tools.bindTracks({
          find: () => undefined,
          bindKeys: (track) =>
            track.target === FLASH ? [tools.bindProperty(track, card, ['flash']) ?? []].flat() : [],
        }),
    } satisfies Stage,

    draw(storyTime) {
      const grey = (level: number): string => `hsl(220 12% ${level}%)`;
      const isLit = card.flash > 0.5;
      ctx.fillStyle = grey(11 + 89 * Math.max(0, Math.min(1, card.flash)));
      ctx.fillRect(0, 0, width, height);

      ctx.fillStyle = grey(isLit ? 85 : 26);
      ctx.beginPath();
      ctx.moveTo(x, y);
      ctx.arc(x, y, radius, -Math.PI / 2, 2 * Math.PI * (storyTime % 1) - Math.PI / 2);
      ctx.fill();
      ctx.strokeStyle = grey(45);
      ctx.lineWidth = height / 180;
      ctx.beginPath();
      ctx.arc(x, y, radius, 0, 2 * Math.PI);
      ctx.moveTo(0, y);
      ctx.lineTo(width, y);
      ctx.moveTo(x, 0);
      ctx.lineTo(x, height);
      ctx.stroke();

      ctx.fillStyle = grey(isLit ? 11 : 92);
      ctx.textAlign = 'center';
      ctx.textBaseline = 'middle';
      ctx.font = `bold ${0.3 * height}px system-ui, sans-serif`;
      ctx.fillText(String(Math.floor(storyTime + 1e-9)), x, y + 0.015 * height);
      ctx.textAlign = 'left';
      ctx.font = `${0.06 * height}px ui-monospace, monospace`;
      ctx.fillText(timecodeOf(storyTime, timeline), 0.03 * width, y - 0.05 * height);
    },
  };
}
