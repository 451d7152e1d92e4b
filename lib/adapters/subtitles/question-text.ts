/** What a screen reader is told of a question. */
import type { Director, Line, Wait } from '../../index.js';

/** The line that asks a question: the last one on screen, or else the last one before the wait in the same branch. */
export function lineThatAsks({ subtitles, timeline }: Director, wait: Wait): Line | undefined {
  if (subtitles.length > 0) return subtitles.at(-1);
  const line = timeline.lines.filter(({ at }) => at < wait.end).at(-1);
  const startsBranch = ({ name, choices = [] }: Wait): boolean =>
    name !== wait.name && choices.some(({ goTo }) => goTo > line!.at && goTo < wait.at);
  return line && !timeline.waits.some(startsBranch) ? line : undefined;
}

/** A number of seconds in words, such as "5 seconds". */
export function secondsInWords(seconds: number, language: string | undefined): string {
  const format = (locale: string | undefined): string =>
    new Intl.NumberFormat(locale, { style: 'unit', unit: 'second', unitDisplay: 'long' }).format(seconds);
  try {
    return format(language);
  } catch {
    return format(undefined); // `Intl` throws for a malformed language tag.
  }
}
