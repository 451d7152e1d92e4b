import { type AudioClip, ClipClock, EPSILON, sectionFrom, type StoryRange } from '../../core/index.js';
import type { Path } from '../../runtime/index.js';
import { type FilePart, type Score, toSoundtrack } from '../renderer/soundtrack.js';

/** How many story seconds of each answer are kept loaded. The rest of a stream is fetched while those play. */
const OPENING_SECONDS = 1.5;
/** The opening of an answer is followed through at most this many jumps. */
const MOST_JUMPS = 4;

/** What the renderer needs of a path. `isStreamed` tells which files are not in memory. */
export function scoreOf(path: Path, isStreamed: (src: string) => boolean): Score {
  const { story, timeline } = path;
  const ranges = openingRanges(path);
  const openings = story.audio.flatMap(({ mode, clips }) => {
    const clock = new ClipClock(mode, story.map);
    return clips
      .filter(({ src }) => isStreamed(src))
      .flatMap((clip) => ranges.flatMap((range) => partsIn(clip, range, clock)));
  });
  return { ...toSoundtrack(timeline, timeline.audio), openings };
}

/** The story times that come first after each answer to the question at the end of a path. */
function openingRanges({ story, legs }: Path): StoryRange[] {
  const question = legs.at(-1)!.fork;
  const ranges: StoryRange[] = [];
  for (let exit of question?.wait ? question.exits : []) {
    for (let jumps = 0, left = OPENING_SECONDS; jumps <= MOST_JUMPS && left > EPSILON; jumps++) {
      const { fork } = sectionFrom(story.branches!.forks, exit);
      const to = Math.min(exit.at + left, fork?.at ?? Infinity);
      ranges.push({ from: exit.at, to });
      if (!fork || fork.wait) break;
      left -= to - exit.at;
      exit = fork.exits[0]!;
    }
  }
  return ranges;
}

/** The parts of its file that a clip plays in a range of story time. */
function partsIn(clip: AudioClip, range: StoryRange, clock: ClipClock): FilePart[] {
  const { src, offset, loop } = clip;
  const start = clock.startOf(clip);
  if (start >= range.to || clock.endOf(clip) <= range.from) return [];
  const first = Math.max(start, range.from);
  const seconds = clock.secondsBetween(first, range.to);
  let from = offset + clock.secondsBetween(start, first);
  if (!loop || from + seconds <= loop.to) return [{ src, from, to: from + seconds }];
  if (from >= loop.to) from = loop.from + ((from - loop.from) % (loop.to - loop.from));
  return [from, loop.from].map((time) => ({ src, from: time, to: time + seconds }));
}
