import type { Timeline } from '../../../core/index.js';
import { gradeOf } from '../drift-limits.js';
import { signedMs, timecodeOf } from '../display-text.js';
import { markup, Markup } from './html-template.js';
import { BANDS, createPlotter } from './report-plot.js';
import { REPORT_STYLE } from './report-style.js';
import type { AbLateness, AbReport, ArmReport } from './report-types.js';

/** The side-by-side picture, as `data:` URLs. A video that is too large to embed is left out. */
export interface Media {
  readonly still: string;
  readonly video: string | undefined;
}

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src data:";
const ARMS = [
  ['sync', 'Sync', 'the picture follows the sound'],
  ['bypass', 'Bypass', 'the picture runs on game time'],
] as const;

/**
 * Makes the report as one HTML file, with no script and nothing to fetch. A disturbed (void) A/B has no `media`, and
 * its page shows no measurements.
 */
export function reportPage(report: AbReport, timeline: Timeline, media: Media | undefined): string {
  const { name, verdict } = report;
  const title = `A/B of ${name ?? 'a cinematic'}`;

  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title}</title>
<style>${new Markup(REPORT_STYLE)}</style>
<small><bdi>${title}</bdi> · ${report.date.slice(0, 16).replace('T', ' ')} UTC</small>
<h1 class="${verdict.kind}">${verdict.headline}</h1>
<p>${verdict.text}</p>
${media !== undefined && results(report, timeline, media)}
${warningTable(report)}
${conditions(report)}
</html>
`.source;
}

function results(report: AbReport, timeline: Timeline, { still, video }: Media): Markup {
  const { sync, bypass } = report;
  const plot = createPlotter([sync, bypass]);
  const time = (storyTime: number): string => timecodeOf(storyTime, timeline);
  return markup`${
    video === undefined
      ? markup`<img src="${still}" alt="Both plays at one moment of the sound">`
      : markup`<video controls poster="${still}" src="${video}"></video>`
  }
<small>Sync on the left and bypass on the right, to one soundtrack.${video === undefined && ' The video is too large for this page: play ab.webm.'}</small>
<h2>Drift</h2>
<div class="arms">${ARMS.map(
    ([arm, label, meaning]) => markup`
<section><h3>${label} <small>· ${meaning}</small></h3>
${armSummary(report[arm])}
${plot(report[arm], `Drift in ${arm}`)}</section>`,
  )}</div>
<p class="legend">${[...BANDS]
    .reverse()
    .map(
      ([band, kind]) =>
        markup`<span><i class="${kind}"></i>${band.name}: ${signedMs(band.fromMs)} to ${signedMs(band.toMs)}</span>`,
    )}<span><i class="stall"></i>stall, injected or the game's own</span></p>
<small>Drift is picture minus sound as each frame reaches the screen: below zero, the picture is late. Held frames are
those that a stall caught on their way there, and are counted apart.</small>
${latenessTable('Cues', 'cue', sync.cues, bypass.cues, time)}
${latenessTable('Lines', 'line', sync.lines, bypass.lines, time)}
${fallbackTable(report, time)}`;
}

function factList(pairs: readonly (readonly [string, string | number | Markup | undefined])[]): Markup {
  return markup`<dl>${pairs.map(([term, value]) => value !== undefined && markup`<div><dt>${term}</dt><dd>${value}</dd></div>`)}</dl>`;
}

function armSummary({ maxDriftMs, endDriftMs, shareWithinR37, frames, droppedFrames, heldFrames }: ArmReport): Markup {
  const whole = (ms: number | null): string => (ms === null ? '–' : `${Math.round(ms)} ms`);
  const held = heldFrames.maxDriftMs === null ? '' : `, up to ${whole(heldFrames.maxDriftMs)} late`;
  return factList([
    ['Largest', whole(maxDriftMs)],
    ['At the end', signedMs(endDriftMs ?? undefined)],
    ['Within R37', shareWithinR37 === null ? '–' : `${Math.floor(1000 * shareWithinR37) / 10} %`],
    ['Frames', frames],
    ['Held frames', `${heldFrames.count}${held}`],
    ['Not in the video', droppedFrames || undefined],
  ]);
}

/**
 * Makes a table of how late each cue or line was in both plays. Rows are matched by name and time, because a game that
 * seeks may fire different cues in each play.
 */
function latenessTable(
  heading: string,
  noun: string,
  sync: readonly AbLateness[],
  bypass: readonly AbLateness[],
  time: (storyTime: number) => string,
): Markup | false {
  const rows = new Map<string, { readonly first: AbLateness; readonly arms: AbLateness[][] }>();
  [sync, bypass].forEach((items, arm) => {
    for (const item of items) {
      const key = `${item.at} ${item.name}`;
      if (!rows.has(key)) rows.set(key, { first: item, arms: [[], []] });
      rows.get(key)!.arms[arm]!.push(item);
    }
  });
  const cell = ({ lateMs, driftMs, inStall }: AbLateness): Markup =>
    markup`<div><span class="${driftMs === null || inStall ? '' : gradeOf(driftMs)}">${signedMs(lateMs ?? undefined)}</span>${inStall && markup` <small>in a stall</small>`}</div>`;
  return (
    rows.size > 0 &&
    markup`<h2>${heading}</h2>
<small>How long after its moment in the sound each ${noun} reached the screen. Even in sync, that can be as long as a frame.</small>
<table><tr><th>At</th><th class="words">Which</th><th>Sync</th><th>Bypass</th></tr>${[...rows.values()].map(
      ({ first, arms }) => markup`
<tr><td>${time(first.at)}</td><td class="words"><bdi>${first.name}</bdi></td>${arms.map(
        (items) => markup`<td>${items.length === 0 ? 'never' : items.map(cell)}</td>`,
      )}</tr>`,
    )}</table>`
  );
}

function fallbackTable({ sync }: AbReport, time: (storyTime: number) => string): Markup {
  return markup`<h2>Fallback</h2>
${
  sync.fallbacks.length === 0
    ? markup`<p>None: in sync, the picture followed the sound from start to end.</p>`
    : markup`<table><tr><th>From</th><th>To</th><th class="words">Cause</th></tr>${sync.fallbacks.map(
        ({ from, to, cause }) =>
          markup`<tr><td>${time(from)}</td><td>${time(to)}</td><td class="words">${cause}</td></tr>`,
      )}</table>`
}`;
}

function warningTable({ sync, bypass }: AbReport): Markup | false {
  const warnings = new Map([...sync.warnings, ...bypass.warnings].map(({ code, message }) => [message, code]));
  return (
    warnings.size > 0 &&
    markup`<h2>Warnings</h2><table>${[...warnings].map(
      ([message, code]) => markup`<tr><td>${code}</td><td class="words">${message}</td></tr>`,
    )}</table>`
  );
}

function conditions({ choices, stalls, seed, device, sync }: AbReport): Markup {
  const ms = (seconds: number | undefined): string | undefined =>
    seconds === undefined ? undefined : `${Math.round(seconds * 1000)} ms`;
  const total = stalls.reduce((sum, { lengthMs }) => sum + lengthMs, 0);
  return markup`<h2>Conditions</h2>${factList([
    [
      'Stalls injected in each play',
      stalls.length === 0 ? 'none' : `${stalls.length}, of ${total} ms in all; seed ${seed}`,
    ],
    ['Choices', choices.length === 0 ? undefined : choices.join(', ')],
    ['Usual frame', sync.frames === 0 ? undefined : `${sync.frameMs} ms`],
    ['Sample rate', device.sampleRate === undefined ? undefined : `${device.sampleRate} Hz`],
    ['Output latency', ms(device.outputLatency)],
    ['Audio offset', ms(device.audioOffset)],
    ['Cores', device.cores],
  ])}<small>${device.userAgent}</small>`;
}
