import { concatBytes } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import { Remarks } from '../../remarks.js';
import { type ByteFile, fileOf, readView } from '../byte-file.js';
import { damaged, DAMAGED, EXPORT_FIX } from '../sound.js';
import { decodePcm } from '../wav/pcm.js';
import { findWavParts, type WavFormat } from '../wav/wav-format.js';

/** More than the WAV header that ffmpeg writes. */
const HEADER_BYTES = 1024;
const MOST_LOG_LENGTH = 2 ** 16;
const COPY_BYTES = 2 ** 22;
/** The decoders of the codecs that browsers also play. */
const DECODERS = ['aac', 'opus', 'libopus', 'vorbis', 'flac'];

/** The parts of Node that are used. They are declared here because this code is also compiled for browsers. */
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
  on(event: 'error' | 'close', listener: (outcome: Error | number | null) => void): void;
  kill(signal: string): void;
}

export interface FfmpegInput {
  readonly file: ByteFile;
  /** What the file is, for messages, such as "AAC in an MP4 or M4A file". */
  readonly name: string;
  readonly demuxer: string;
}

type Decoded = [format: WavFormat, channels: Float32Array[]];

/** Gets a module of Node without `import`, which a game's bundler would try to follow. */
function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: Name): NodeModules[Name] } };
  return process?.getBuiltinModule?.(name);
}

/** Decodes the first sound track. Leaving the loop early ends the process. */
export async function* runFfmpeg(input: FfmpegInput, remarks: Remarks): AsyncGenerator<Decoded, void> {
  const { file, name } = input;
  const [files, os] = [nodeModule('fs/promises'), nodeModule('os')];
  if (!files || !os)
    throw new FormatError(
      `It is ${name}, and there is neither Web Audio nor ffmpeg here to decode that. ${EXPORT_FIX}`,
    );
  if (file.path !== undefined) return yield* decodePath(file.path, input, remarks);
  // A pipe would not work, because the index of an MP4 file may be at its end.
  const folder = await files.mkdtemp(`${os.tmpdir()}/twopop-`);
  try {
    for (let at = 0; at < file.size; at += COPY_BYTES)
      await files.appendFile(`${folder}/sound`, (await readView(file, at, COPY_BYTES)).bytes);
    yield* decodePath(`${folder}/sound`, input, remarks);
  } finally {
    await files.rm(folder, { recursive: true, force: true });
  }
}

/** Starts ffmpeg. `ended` gives its exit code or the reason why it could not start, and the start of its log. */
function spawn(
  path: string,
  demuxer: string,
  options: string,
): { child: Child; ended: Promise<{ outcome: Error | number | null; log: string }> } {
  // The file can choose no other demuxer, decoder or protocol, so it cannot make ffmpeg open anything else.
  const input = `-nostdin -hide_banner -protocol_whitelist file -f ${demuxer} -codec_whitelist ${DECODERS.join()} -i`;
  const args = [...input.split(' '), `file:${path}`, ...options.split(' ')];
  const settings = { stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true };
  const child = nodeModule('child_process')!.spawn('ffmpeg', args, settings);
  let log = '';
  child.stderr.on('data', (text) => (log = (log + new TextDecoder().decode(text)).slice(0, MOST_LOG_LENGTH)));
  const outcome = new Promise<Error | number | null>((resolve) => {
    child.on('error', resolve);
    child.on('close', resolve);
  });
  return { child, ended: outcome.then((outcome) => ({ outcome, log })) };
}

async function* decodePath(path: string, input: FfmpegInput, remarks: Remarks): AsyncGenerator<Decoded, void> {
  const options = '-v error -map 0:a:0 -map_metadata -1 -bitexact -c:a pcm_f32le -f wav pipe:1';
  const { child, ended } = spawn(path, input.demuxer, options);
  try {
    const hasSound = yield* readWavPipe(child.stdout);
    const { outcome, log } = await ended;
    if (outcome instanceof Error) {
      throw new FormatError(
        `It is ${input.name}, which is decoded by ffmpeg outside a browser, and ffmpeg could not be started. Install it and put it on the PATH, or export the file as WAV, FLAC, Ogg Vorbis, Opus or MP3.`,
      );
    }
    if (!hasSound) throw await explainNoSound(path, input);
    // ffmpeg also logs that it may not decode a video's picture, which is no damage. The last line may have been cut.
    const lines = log.split('\n').slice(0, -1);
    if (outcome !== 0 || lines.some((line) => !/not on whitelist|Last message repeated/.test(line)))
      remarks.addOnce(DAMAGED);
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
}

/** The errors of a decode also name the codecs of cover art and video, so ffmpeg is run again to list the streams. */
async function explainNoSound(path: string, { demuxer, name }: FfmpegInput): Promise<FormatError> {
  const { log } = await spawn(path, demuxer, '-v info').ended;
  const codec = /^ +Stream #0:\d+\S*: Audio: (\w+)/m.exec(log)?.[1];
  if (codec && codec !== 'none' && !DECODERS.includes(codec))
    return new FormatError(`Its codec is ${codec}, which cannot be read. ${EXPORT_FIX}`);
  if (!codec && /^ +Stream #0:/m.test(log) && !log.includes('ended prematurely'))
    return new FormatError('It has no sound track. Export its sound by itself.');
  return damaged(`None of its ${name} can be decoded`);
}

/** Decodes a WAV file as it arrives, and returns whether it had any sound. */
async function* readWavPipe(pipe: AsyncIterable<Uint8Array>): AsyncGenerator<Decoded, boolean> {
  let format: WavFormat | undefined;
  let pending = new Uint8Array();
  let hasSound = false;
  async function* decodePending(): AsyncGenerator<Decoded, void> {
    if (!format) {
      const found = await findWavParts(fileOf(pending), new Remarks());
      format = found.format;
      pending = pending.subarray(found.parts[0]!.data.start);
    }
    const channels = decodePcm(pending, format);
    pending = pending.subarray(channels[0]!.length * format.blockBytes);
    if (channels[0]!.length === 0) return;
    hasSound = true;
    yield [format, channels];
  }
  for await (const bytes of pipe) {
    pending = concatBytes([pending, bytes]);
    if (format || pending.length >= HEADER_BYTES) yield* decodePending();
  }
  if (pending.length > 0) yield* decodePending();
  return hasSound;
}
