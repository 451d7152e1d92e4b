import { concatBytes, readFmtChunk } from '../../../core/index.js';
import { FormatError } from '../../format-error.js';
import type { Remarks } from '../../remarks.js';
import { type ByteFile, readView } from '../byte-file.js';
import { type Blocks, damaged, DAMAGED, EXPORT_FIX, type Sound } from '../sound.js';
import { decodePcm } from '../wav/pcm.js';
import { formatOf, type WavFormat } from '../wav/wav-format.js';

/** Where the content of the "fmt " chunk starts in a WAV file from ffmpeg. */
const FMT_AT = 20;
const COPY_BYTES = 2 ** 22;
/**
 * Allows only the `file` protocol and the codecs that browsers also play, so a crafted file cannot make ffmpeg open
 * anything else. Streams are not probed, because probing an image stream would log an error.
 */
const INPUT_OPTIONS = '-protocol_whitelist file -codec_whitelist aac,opus,libopus,vorbis,flac -nofind_stream_info';
const OUTPUT_OPTIONS = '-map 0:a:0 -map_metadata -1 -bitexact -c:a pcm_f32le -f wav pipe:1';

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
  readonly stderr: { on(event: 'data', listener: () => void): void };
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

export async function openWithFfmpeg(input: FfmpegInput, remarks: Remarks): Promise<Sound> {
  // Only decoding tells the true rate and channels of AAC.
  const opening = runFfmpeg(input, remarks);
  const [format] = (await opening.next()).value!;
  await opening.return();
  async function* blocks(): Blocks {
    for await (const [, channels] of runFfmpeg(input, remarks)) yield channels;
  }
  return { ...format, length: undefined, blocks };
}

/** Decodes the first sound track. Leaving the loop early ends the process. */
async function* runFfmpeg(input: FfmpegInput, remarks: Remarks): AsyncGenerator<Decoded, void> {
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

async function* decodePath(path: string, input: FfmpegInput, remarks: Remarks): AsyncGenerator<Decoded, void> {
  const before = `-nostdin -v error ${INPUT_OPTIONS} -f ${input.demuxer} -i`;
  const args = [...before.split(' '), `file:${path}`, ...OUTPUT_OPTIONS.split(' ')];
  const settings = { stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true };
  const child = nodeModule('child_process')!.spawn('ffmpeg', args, settings);
  let loggedErrors = 0;
  child.stderr.on('data', () => loggedErrors++);
  /** The exit code, or the reason why ffmpeg could not start. */
  const ended = new Promise<Error | number | null>((resolve) => {
    child.on('error', resolve);
    child.on('close', resolve);
  });
  try {
    const hasSound = yield* readWavPipe(child.stdout);
    const outcome = await ended;
    if (outcome instanceof Error) {
      throw new FormatError(
        `It is ${input.name}, which is decoded by ffmpeg outside a browser, and ffmpeg could not be started. Install it and put it on the PATH, or export the file as WAV, FLAC, Ogg Vorbis, Opus or MP3.`,
      );
    }
    if (!hasSound) throw damaged(`None of its ${input.name} can be decoded`);
    if (outcome !== 0 || loggedErrors > 0) remarks.addOnce(DAMAGED);
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
}

/** Decodes a WAV file as it arrives, and returns whether it had any sound. */
async function* readWavPipe(pipe: AsyncIterable<Uint8Array>): AsyncGenerator<Decoded, boolean> {
  let format: WavFormat | undefined;
  let pending = new Uint8Array();
  let hasSound = false;
  for await (const bytes of pipe) {
    pending = concatBytes([pending, bytes]);
    if (!format) {
      const dataAt = new TextDecoder('latin1').decode(pending).indexOf('data');
      if (dataAt < 0 || pending.length < dataAt + 8) continue;
      format = formatOf(readFmtChunk(pending.subarray(FMT_AT, dataAt), true));
      pending = pending.subarray(dataAt + 8);
    }
    if (pending.length < format.blockBytes) continue;
    hasSound = true;
    yield [format, decodePcm(pending, format)];
    pending = pending.subarray(pending.length - (pending.length % format.blockBytes));
  }
  return hasSound;
}
