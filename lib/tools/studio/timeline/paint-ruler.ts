import type { StoryRange } from '../../../runtime/index.js';
import { INK, type Painting } from './drawing.js';
import { PINNED, RULER, STORY_RULER } from '../sheet/rows.js';
import type { Unit } from './view.js';
import { timeText } from './labels.js';

/** The pixels that a label needs. */
const ROOM: Record<Unit, number> = { frames: 62, timecode: 92, seconds: 62 };
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600];

/** Story time is even. Below it, the marks of running time crowd together where play is slow. */
export function paintRuler(painting: Painting, height: number): void {
  const { pen, edition, view, width } = painting;
  const { times, timeline } = edition;
  const unit = view.unit.value;
  const [from, to] = [Math.max(0, view.timeAt(0)), view.timeAt(width)];
  pen.fillStyle = INK.ruler;
  pen.fillRect(0, 0, width, RULER);

  const step = stepFor(painting, ROOM[unit] / view.scale.value);
  const frames = Math.round(step / times.frame);
  const parts = unit === 'seconds' ? 5 : ([5, 4, 3, 2].find((count) => frames % count === 0) ?? 1);
  for (let index = Math.floor(from / step) * parts; (index * step) / parts < to; index++) {
    const time = (index * step) / parts;
    const x = Math.round(view.x(time));
    const isMajor = index % parts === 0;
    pen.fillStyle = INK.tick;
    pen.fillRect(x, STORY_RULER - (isMajor ? 16 : 4), 1, isMajor ? 16 : 4);
    if (!isMajor) continue;
    pen.fillStyle = INK.text;
    pen.fillText(timeText(time, unit, times), x + 4, 15);
    pen.fillStyle = 'rgb(255 255 255 / 0.04)';
    pen.fillRect(x, RULER, 1, height - RULER);
  }

  // Each label is the next round time that leaves the last one room, in steps that suit the speed there.
  for (let x = view.x(from); x < width;) {
    const [here, ahead] = [x, x + ROOM[unit]].map((at) => timeline.runningTime(view.timeAt(at))) as [number, number];
    const stride = stepFor(painting, (ahead - here) / 2);
    const running = Math.max(0, Math.ceil(here / stride - 1e-6) * stride);
    x = view.x(timeline.storyTime(running));
    pen.fillStyle = INK.tick;
    pen.fillRect(Math.round(x), STORY_RULER + 4, 1, RULER - STORY_RULER - 4);
    pen.fillStyle = INK.faint;
    pen.fillText(timeText(running, unit, times), x + 4, STORY_RULER + 10);
    x += ROOM[unit] - 1;
  }
  pen.fillStyle = INK.line;
  for (const y of [STORY_RULER, RULER - 1, PINNED - 1]) pen.fillRect(0, y, width, 1);
}

export function paintRange({ pen, view }: Painting, { from, to }: StoryRange, loops: boolean, height: number): void {
  const [left, right] = [Math.round(view.x(from)), Math.round(view.x(to))];
  pen.fillStyle = loops ? INK.range : INK.faint;
  pen.fillRect(left, 0, right - left, 5);
  for (const x of [left, right - 3]) pen.fillRect(x, 0, 3, 11);
  pen.globalAlpha = 0.09;
  pen.fillRect(left, 0, right - left, height);
  pen.globalAlpha = 1;
}

/** The shortest round step, in seconds, that is at least `least`. */
function stepFor({ view, edition: { times } }: Painting, least: number): number {
  const decimal = (wanted: number): number => {
    const power = 10 ** Math.floor(Math.log10(wanted));
    return power * [1, 2, 5, 10].find((factor) => factor * power >= wanted * (1 - 1e-9))!;
  };
  const unit = view.unit.value;
  if (unit === 'seconds') return decimal(Math.max(0.001, least));
  if (unit === 'frames') return decimal(Math.max(1, least / times.frame)) * times.frame;
  const fps = Math.round(1 / times.frame);
  const withinSecond = [1, 2, 3, 5, 6, 10, 12, 15, 30].filter((frames) => fps % frames === 0);
  const counts = [...withinSecond, ...CLOCK_STEPS.map((seconds) => seconds * fps)];
  return (counts.find((frames) => frames * times.frame >= least) ?? counts.at(-1)!) * times.frame;
}
