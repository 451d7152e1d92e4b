import { FormatError } from '../format-error.js';
import { Remarks } from '../remarks.js';
import { type ByteFile, fileOf, readFields } from './byte-file.js';
import { damaged, DAMAGED, EXPORT_FIX } from './sound.js';
import { decodePcm } from './wav/pcm.js';
import { FLOAT, type WavFormat } from './wav/wav-format.js';
import { findParts } from './wav/wav-parts.js';

/** More than the header that ffmpeg writes. */
const HEADER_BYTES = 1024;
const MOST_LOG_LENGTH = 2 ** 16;
const COPY_BYTES = 2 ** 22;

/** The little of Node that is used, because this code is also compiled for browsers. */
interface NodeModules {
  child_process: { spawn(program: string, args: string[], options: object): Child };
  os: { tmpdir(): string };
  'fs/promises': {
    mkdtemp(prefix: string): Promise<string>;
    appendFile(path: string, bytes: Uint8Array): Promise<void>;
    rm(path: string, options: object): Promise<void>;
  };
}

interface Child {
  readonly stdout: AsyncIterable<Uint8Array>;
  readonly stderr: { on(event: 'data', listener: (text: Uint8Array) => void): void };
  on(event: 'error', listener: (error: Error) => void): void;
  on(event: 'close', listener: (code: number | null) => void): void;
  kill(signal: string): void;
}

interface Host {
  readonly process?: { getBuiltinModule?<Name extends keyof NodeModules>(name: Name): NodeModules[Name] };
}

export interface FfmpegJob {
  /** What the file is, for messages: "AAC in MP4". */
  readonly name: string;
  readonly demuxer: string;
  readonly decoders: readonly string[];
}

type Decoded = [format: WavFormat, channels: Float32Array[]];

/** Not by `import`, which a game's bundler would try to follow. */
function builtIn<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  return (globalThis as Host).process?.getBuiltinModule?.(name);
}

/** Decodes the first sound track. Leaving early ends the process. */
export async function* runFfmpeg(file: ByteFile, job: FfmpegJob, remarks: Remarks): AsyncGenerator<Decoded, void> {
  const [files, os] = [builtIn('fs/promises'), builtIn('os')];
  if (!files || !os)
    throw new FormatError(
      `It is ${job.name}, and there is neither Web Audio nor ffmpeg here to decode that. ${EXPORT_FIX}`,
    );
  if (file.path !== undefined) return yield* decodePath(file.path, job, remarks);
  // A pipe would not do, because an MP4 file's index may be at its end.
  const folder = await files.mkdtemp(`${os.tmpdir()}/twopop-`);
  try {
    for (let at = 0; at < file.size; at += COPY_BYTES)
      await files.appendFile(`${folder}/sound`, (await readFields(file, at, COPY_BYTES)).bytes);
    yield* decodePath(`${folder}/sound`, job, remarks);
  } finally {
    await files.rm(folder, { recursive: true, force: true });
  }
}

interface Run {
  readonly child: Child;
  /** The start of what it has printed. */
  readonly log: () => string;
  /** Its exit code, or why it could not start. */
  readonly ended: Promise<Error | number | null>;
}

function start(path: string, job: FfmpegJob, logLevel: 'error' | 'info', output: readonly string[]): Run {
  // The file can choose no other demuxer, decoder or protocol, so it cannot make ffmpeg open anything else.
  const input = [
    '-protocol_whitelist',
    'file',
    '-f',
    job.demuxer,
    '-codec_whitelist',
    job.decoders.join(),
    '-i',
    `file:${path}`,
  ];
  const args = ['-nostdin', '-hide_banner', '-v', logLevel, ...input, ...output];
  const child = builtIn('child_process')!.spawn('ffmpeg', args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let log = '';
  child.stderr.on('data', (text) => (log = (log + new TextDecoder().decode(text)).slice(0, MOST_LOG_LENGTH)));
  const ended = new Promise<Error | number | null>((resolve) => {
    child.on('error', resolve);
    child.on('close', resolve);
  });
  return { child, log: () => log, ended };
}

async function* decodePath(path: string, job: FfmpegJob, remarks: Remarks): AsyncGenerator<Decoded, void> {
  const output = ['-map', '0:a:0', '-map_metadata', '-1', '-bitexact', '-c:a', 'pcm_f32le', '-f', 'wav', 'pipe:1'];
  const { child, log, ended } = start(path, job, 'error', output);
  try {
    const hasSound = yield* readWavStream(child.stdout);
    const outcome = await ended;
    if (outcome instanceof Error) {
      throw new FormatError(
        `It is ${job.name}, which is decoded by ffmpeg outside a browser, and ffmpeg could not be started. Install it and put it on the PATH, or export the file as WAV, FLAC, Ogg Vorbis, Opus or MP3.`,
      );
    }
    if (!hasSound) throw await explainSilence(path, job);
    if (outcome !== 0 || tellsOfDamage(log())) remarks.addOnce(DAMAGED);
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
}

/** The errors of a decode also name the codecs of cover art and video, so this has ffmpeg list the file's streams. */
async function explainSilence(path: string, job: FfmpegJob): Promise<FormatError> {
  const { log, ended } = start(path, job, 'info', []);
  await ended;
  const codec = /^ +Stream #0:\d+\S*: Audio: (\w+)/m.exec(log())?.[1];
  if (codec && codec !== 'none' && !job.decoders.includes(codec))
    return new FormatError(`Its codec is ${codec}, which cannot be read. ${EXPORT_FIX}`);
  if (!codec && /^ +Stream #0:/m.test(log()) && !log().includes('ended prematurely'))
    return new FormatError('It has no sound track. Export its sound by itself.');
  return damaged(`None of its ${job.name} can be decoded`);
}

/** The picture of a video is refused too, and that is no damage. The last line may have been cut. */
function tellsOfDamage(log: string): boolean {
  const lines = log.split('\n').slice(0, -1);
  return lines.some((line) => !/not on whitelist|Last message repeated/.test(line));
}

/** Returns whether there was any sound. */
async function* readWavStream(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Decoded, boolean> {
  let format: WavFormat | undefined;
  let pending = new Uint8Array();
  let hasSound = false;
  async function* drain(): AsyncGenerator<Decoded, void> {
    if (!format) {
      const found = await findParts(fileOf(pending), new Remarks());
      format = found.format;
      pending = pending.subarray(found.parts[0]!.data.start);
    }
    const channels = decodePcm(pending, {
      tag: FLOAT,
      channelCount: format.channelCount,
      sampleBytes: 4,
      isLittleEndian: true,
    });
    pending = pending.subarray(channels[0]!.length * format.blockBytes);
    if (channels[0]!.length === 0) return;
    hasSound = true;
    yield [format, channels];
  }
  for await (const bytes of stream) {
    const joined = new Uint8Array(pending.length + bytes.length);
    joined.set(pending);
    joined.set(bytes, pending.length);
    pending = joined;
    if (format || pending.length >= HEADER_BYTES) yield* drain();
  }
  if (pending.length > 0) yield* drain();
  return hasSound;
}
