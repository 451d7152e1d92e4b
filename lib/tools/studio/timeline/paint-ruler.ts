import { COLOURS, fillRect, type Painting } from './paint-primitives.js';
import { timeText } from './labels.js';
import { PINNED_HEIGHT, RULER_HEIGHT, STORY_RULER_HEIGHT } from './layout.js';
import type { Ruler } from './zoom-and-scroll.js';

/** The pixels that a label needs. */
const LABEL_WIDTH = { frames: 62, timecode: 92, seconds: 62 };
/** The steps of a timecode ruler that are a second or longer, in seconds. */
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600];

/** Paints the story ruler, whose ticks are evenly spaced, and under it the running-time ruler. */
export function paintRuler({ ctx, state, view, width }: Painting, height: number): void {
  const { ruler } = view;
  const { timeline } = state;
  const room = LABEL_WIDTH[ruler.unit];
  const [from, to] = [Math.max(0, view.timeAt(0)), view.timeAt(width)];
  fillRect(ctx, COLOURS.ruler, 0, 0, width, RULER_HEIGHT);

  const step = roundStep(ruler, room / view.scale.value);
  const frames = Math.round(step / ruler.times.frame);
  const parts = ruler.unit === 'seconds' ? 5 : ([5, 4, 3, 2].find((count) => frames % count === 0) ?? 1);
  for (let index = Math.floor(from / step) * parts; (index * step) / parts < to; index++) {
    const time = (index * step) / parts;
    const x = Math.round(view.x(time));
    const isMajor = index % parts === 0;
    fillRect(ctx, COLOURS.tick, x, STORY_RULER_HEIGHT - (isMajor ? 16 : 4), 1, isMajor ? 16 : 4);
    if (!isMajor) continue;
    ctx.fillStyle = COLOURS.text;
    ctx.fillText(timeText(time, ruler), x + 4, 15);
    fillRect(ctx, 'rgb(255 255 255 / 0.04)', x, RULER_HEIGHT, 1, height);
  }

  // Put each label at the first round running time that does not overlap the previous label. What counts as round
  // (`stride`) depends on the speed at that place.
  for (let x = view.x(from); x < width; x += room - 1) {
    const here = timeline.runningTime(view.timeAt(x));
    const stride = roundStep(ruler, (timeline.runningTime(view.timeAt(x + room)) - here) / 2);
    const running = Math.max(0, Math.ceil(here / stride - 1e-6) * stride);
    x = view.x(timeline.storyTime(running));
    fillRect(ctx, COLOURS.tick, Math.round(x), STORY_RULER_HEIGHT + 4, 1, RULER_HEIGHT - STORY_RULER_HEIGHT - 4);
    ctx.fillStyle = COLOURS.faint;
    ctx.fillText(timeText(running, ruler), x + 4, STORY_RULER_HEIGHT + 10);
  }
  for (const y of [STORY_RULER_HEIGHT, RULER_HEIGHT - 1, PINNED_HEIGHT - 1])
    fillRect(ctx, COLOURS.line, 0, y, width, 1);
}

/** The shortest round step, in seconds, that is at least `least`. */
function roundStep({ unit, times }: Ruler, least: number): number {
  const decimal = (wanted: number): number => {
    const power = 10 ** Math.floor(Math.log10(wanted));
    return power * [1, 2, 5, 10].find((factor) => factor * power >= wanted * (1 - 1e-9))!;
  };
  if (unit === 'seconds') return decimal(Math.max(0.001, least));
  if (unit === 'frames') return decimal(Math.max(1, least / times.frame)) * times.frame;
  const fps = Math.round(1 / times.frame);
  const withinSecond = [1, 2, 3, 5, 6, 10, 12, 15, 30].filter((frames) => fps % frames === 0);
  const counts = [...withinSecond, ...CLOCK_STEPS.map((seconds) => seconds * fps)];
  return (counts.find((frames) => frames * times.frame >= least) ?? counts.at(-1)!) * times.frame;
}
