/** Finds clipping in audio files and in the mix. */
import { type Chunk, PAGE_FRAMES, peakOf, type StoredFile } from '../../../audio/index.js';
import { round } from '../../../compiler/index.js';
import { invalidValue } from '../../../core/index.js';
import type { Path } from '../../../runtime/index.js';
import { listChoices } from '../document/chosen-path.js';
import type { Cinematic } from '../document/open-and-compile.js';
import { count } from '../terminal.js';
import { soundsOf, TOLERANCE_SECONDS } from './measure-sounds.js';

/** The highest 16-bit sample. A wave that only touches this level is intact, and a wave that stays there is clipped. */
const FULL_SCALE = 32767 / 32768;
const FLAT_FRAMES = 3;

/** Warns of each loaded file that was clipped when it was made. */
export function checkFilesForClipping({ sources, recordings, diagnostics }: Cinematic): void {
  for (const { name: src, written, path } of sources) {
    const file = recordings.fileOf(src);
    if (!file) continue;
    const { places, firstFrame } = recordings.scan(findFlatTops(file), `Looking for clipping in ${src}`);
    const fix = `The file is clipped: its wave is flat at full scale in ${count(places, 'place')}, first at ${round(firstFrame / file.sampleRate)} s. Export it at a lower level.`;
    if (places > 0) diagnostics.add('warning', 'clipping', invalidValue(path, written, fix));
  }
}

/** Counts the places where a file's wave is flat at full scale. It yields after each page. */
function* findFlatTops(file: StoredFile): Generator<void, { places: number; firstFrame: number }> {
  const runs = new Int32Array(file.channelCount);
  let places = 0;
  let firstFrame = Infinity;
  for (let start = 0; start < file.length; start += PAGE_FRAMES) {
    file.page(start / PAGE_FRAMES).forEach((samples, channel) => {
      let run = runs[channel]!;
      for (let i = 0; i < samples.length; i++) {
        // In float and lossy files a wave can go past full scale, and such a wave is not clipped.
        const level = Math.abs(samples[i]!);
        run = level >= FULL_SCALE && level <= 1 ? run + 1 : 0;
        if (run !== FLAT_FRAMES) continue;
        places++;
        firstFrame = Math.min(firstFrame, start + i + 1 - FLAT_FRAMES);
      }
      runs[channel] = run;
    });
    yield;
  }
  return { places, firstFrame };
}

/** Measures the peak of the mix of one path, and remembers where the mix goes past full scale. */
export class MixMeter {
  peak = 0;
  /** The worst overload (a peak over full scale) for each stem index. An overload is blamed on its loudest stem. */
  readonly #overloads = new Map<number, { readonly frame: number; readonly peak: number }>();

  constructor(
    private readonly path: Path,
    private readonly sampleRate: number,
  ) {}

  /**
   * Measures the next chunk. The look-ahead limiter shifts the mix in time against the stems, but a limited mix has no
   * overloads, so the wrong stem is never blamed.
   */
  add({ start, mix, stems }: Chunk): void {
    mix.forEach((samples, channel) => {
      const peak = peakOf(samples);
      this.peak = Math.max(this.peak, peak);
      if (peak <= 1) return;
      const at = samples.findIndex((sample) => Math.abs(sample) === peak);
      const levels = stems.map((stem) => Math.abs(stem[channel]![at] ?? 0));
      const stem = levels.indexOf(Math.max(...levels));
      if (peak > (this.#overloads.get(stem)?.peak ?? 0)) this.#overloads.set(stem, { frame: start + at, peak });
    });
  }

  /**
   * Adds a warning for each overload, at the line or the clip that most likely causes it. `reported` holds the
   * places that other paths have warned of, and this path's are added to it.
   */
  warnOfClipping({ diagnostics, recordings }: Cinematic, reported = new Set<string>()): void {
    const { timeline, answers } = this.path;
    const sounds = soundsOf(timeline, recordings);
    for (const [stem, { frame, peak }] of this.#overloads) {
      const at = timeline.storyTime(frame / this.sampleRate);
      const track = timeline.audio[stem]!;
      const onStem = sounds.filter((sound) => sound.stem === track && sound.clips.length > 0);
      const started = onStem.filter((sound) => sound.at <= at + TOLERANCE_SECONDS).reverse();
      const cause = started.find((sound) => sound.end > at) ?? started[0] ?? onStem[0];
      if (reported.has(String([stem, cause?.path]))) continue;
      reported.add(String([stem, cause?.path]));
      const choices = answers.slice(0, this.path.legs[this.path.legAt(at)]!.answered).map(({ name }) => name);
      const when = `${round(this.path.storyTime(at))} s${choices.length > 0 ? ` after choosing ${listChoices(choices)}` : ''}`;
      const overDb = (Math.ceil(20 * Math.log10(peak) * 10) / 10).toFixed(1);
      const message = `The mix is clipping: it peaks ${overDb} dB over full scale at ${when}, where "${track.name}" is loudest. Lower a "gainDb", or else the limiter turns the whole mix down there.`;
      diagnostics.add('warning', 'clipping', { path: cause?.path ?? [], message });
    }
  }
}
