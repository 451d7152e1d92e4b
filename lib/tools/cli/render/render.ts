import { statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Chunk, createLimiter, isAudible, limiterSettingOf, OfflineRender, peakOf } from '../../../audio/index.js';
import { round } from '../../../compiler/index.js';
import type { Timeline } from '../../../core/index.js';
import { encodeFrames, printable, type WavDepth, wavHeader } from '../../../formats/index.js';
import { type Path, wholePath } from '../../../runtime/index.js';
import { MixMeter } from '../check/clipping.js';
import { peakDbOf } from '../check/measure-sounds.js';
import { checkClipsAlong, checkSilentClips } from '../check/unheard-clips.js';
import { type ChooseFlags, choicesOf, describeChoices } from '../document/chosen-path.js';
import { Cinematic, type DocumentFlags } from '../document/open-and-compile.js';
import { Failure, Misuse } from '../failure.js';
import { foldName, isDeviceName } from '../files/compare-paths.js';
import { OutputFiles } from '../files/output-files.js';
import type { Progress } from '../progress.js';
import type { Report } from '../report.js';
import { omittedFromRender } from './omitted-from-render.js';
import { isTooLongToMix, mixDown, TOO_LONG_TO_MIX } from './mixdown.js';

/** A file's name may have 255 bytes, and this limit leaves room for the name that the user gave. */
const LONGEST_STEM_NAME = 40;

interface RenderFlags extends DocumentFlags, ChooseFlags {
  readonly output: string;
  readonly stems?: boolean;
  readonly sampleRate: number;
  readonly depth: WavDepth;
  readonly limiter?: boolean;
}

/** One file of a render. */
interface OutputPart {
  readonly file: string;
  /** Undefined for the mix. */
  readonly stem?: string;
  readonly samplesOf: (chunk: Chunk) => readonly Float32Array[];
  peak: number;
}

/** Writes the mix, or each stem, as WAV. */
export function render(path: string, flags: RenderFlags, progress: Progress): Promise<Report> {
  return Cinematic.use({ path }, flags, progress, async (cinematic) => {
    const story = await cinematic.compile({ language: flags.language });
    if (!story) return cinematic.failureReport('rendered');
    // With errors the branches may not be as they were meant, but the missing audio of all of them is still listed.
    const choices = cinematic.hasErrors ? undefined : choicesOf(story, flags);
    const chosen = wholePath(story, choices);
    const offline = new OfflineRender(choices ? chosen.timeline : story, flags.sampleRate);
    await cinematic.load(offline.stems.flatMap(({ clips }) => clips.map(({ src }) => src)));
    if (cinematic.hasErrors) return cinematic.failureReport('rendered');

    const parts = await writeWavFiles(cinematic, chosen, offline, flags);
    const { sampleRate, depth } = flags;
    const runningSeconds = round(offline.length / sampleRate);
    const files = parts.map(({ file, stem, peak }) => ({ file, stem, peakDb: peakDbOf(peak) }));
    const leftOut = omittedFromRender(chosen, cinematic.files, flags.trackType ?? []);
    const kind = `${runningSeconds} s, stereo, ${sampleRate} Hz, ${depth === 'float' ? '32-bit float' : `${depth}-bit`}`;
    const level = (peakDb?: number): string => (peakDb === undefined ? 'silent' : `peak ${peakDb.toFixed(1)} dBFS`);
    const lines = [
      ...files.map(({ file, peakDb }) => `Wrote ${file}: ${kind}, ${level(peakDb)}.`),
      ...describeChoices(choices),
      'An offline render leaves out:',
      ...leftOut.map((what) => `  - ${what}`),
    ];
    return {
      ok: true,
      problems: cinematic.problems(),
      text: `${lines.map(printable).join('\n')}\n`,
      data: { files, choices, runningSeconds, sampleFrames: offline.length, sampleRate, depth, leftOut },
    };
  });
}

async function writeWavFiles(
  cinematic: Cinematic,
  chosen: Path,
  offline: OfflineRender,
  flags: RenderFlags,
): Promise<OutputPart[]> {
  const { depth, sampleRate } = flags;
  const { timeline } = chosen;
  if (isTooLongToMix(timeline))
    throw new Failure(`${cinematic.path} ${TOO_LONG_TO_MIX}. Lower its "duration", which is in seconds.`);
  const mix: OutputPart = { file: flags.output, samplesOf: (chunk) => chunk.mix, peak: 0 };
  const parts = flags.stems ? stemParts(timeline, flags.output) : [mix];
  const names = parts.map(({ file }) => file);
  const outputs = new OutputFiles(names, cinematic.inputs);
  const misnamed = names.find((name) => !/^(\.wave?|\.bwf|\.rf64|)$/i.test(extname(name)));
  if (misnamed !== undefined)
    throw new Misuse(`${misnamed} would be a WAV file, which is all that a render writes. End its name in .wav.`);
  // A stereo frame has an even number of bytes, so the data needs no padding.
  const header = wavHeader({ sampleRate, channelCount: 2, length: offline.length }, depth);
  outputs.checkRoom(header.length + (offline.length * 2 * (depth === 'float' ? 32 : depth)) / 8);

  // The default limiter is applied below, after the meter has seen how far the mix goes past full scale.
  const setting = limiterSettingOf(flags.limiter);
  const limiter = setting.kind === 'instant' ? createLimiter(setting, sampleRate) : undefined;
  const label = `Rendering ${flags.output}`;
  const chunks = await mixDown(offline, cinematic.recordings, label, limiter ? undefined : setting);
  const meter = new MixMeter(chosen, sampleRate);
  await outputs.write(async (files) => {
    for (const append of files) append(header);
    for (const chunk of chunks) {
      meter.add(chunk);
      // The stems get the same gain as the mix, so that they add up to it.
      limiter?.process(flags.stems ? [...chunk.mix, ...chunk.stems.flat()] : chunk.mix);
      parts.forEach((part, index) => {
        const channels = part.samplesOf(chunk);
        for (const samples of channels) part.peak = Math.max(part.peak, peakOf(samples));
        files[index]!(encodeFrames(channels, depth));
      });
      await nextTurn();
    }
  });

  checkSilentClips(cinematic, chosen.story);
  checkClipsAlong(cinematic, chosen);
  meter.warnOfClipping(cinematic);
  for (const { file } of parts.filter(({ peak }) => peak > 1 && depth !== 'float')) {
    const message = `${file} is clipped at full scale. Render it with --depth float, or without --no-limiter.`;
    cinematic.diagnostics.add('warning', 'clipping', { path: [], message });
  }
  return parts;
}

/** The output `take.wav` gives files such as `take-voice.wav`. An output that is a folder gets `voice.wav`. */
function stemParts({ audio }: Timeline, output: string): OutputPart[] {
  const isFolder = /[\\/]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory();
  const extension = extname(output);
  const taken = new Set<string>();
  const parts = audio.flatMap((track, index): OutputPart[] => {
    if (!isAudible(track, audio)) return [];
    const plain = fileNameOf(track.name);
    let name = plain;
    // Two names that differ only in case are one file on Windows and macOS.
    for (let copy = 2; taken.has(foldName(name)); copy++) name = `${plain}-${copy}`;
    taken.add(foldName(name));
    const file = isFolder
      ? join(output, `${name}.wav`)
      : `${output.slice(0, output.length - extension.length)}-${name}${extension || '.wav'}`;
    return [{ file, stem: track.name, samplesOf: ({ stems }) => stems[index]!, peak: 0 }];
  });
  if (parts.length === 0) throw new Failure('The document has no track that is heard, so there is no stem to write.');
  return parts;
}

/** Keeps only letters and digits, so that no name leads to another folder, and avoids the device names of Windows. */
function fileNameOf(stem: string): string {
  const words = stem.normalize().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ['stem'];
  const name = Array.from(words.join('-')).slice(0, LONGEST_STEM_NAME).join('');
  return isDeviceName(name) ? `${name}_` : name;
}
