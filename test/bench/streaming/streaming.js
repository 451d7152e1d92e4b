// Long files in Chromium: the time to start and to seek beside an audio element, the memory held, and gaps in a stall.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand } from '../../../.ci/find-program.js';
import { inspect } from '../../support/inspector.js';
import { servePage } from '../../support/page-server.js';
import { serveRange } from '../../support/range-server.js';
import { longFiles } from '../../support/test-files-plugin.js';
import { heading, median, row } from '../table.js';

const CACHE = join(import.meta.dirname, '../../../node_modules/.cache');
const STARTS = 5;
/** Shares of the file, far enough apart that nothing of one is cached for the next. */
const SEEKS = [0.9, 0.2, 0.55, 0.75, 0.05, 0.4, 0.65, 0.3, 0.97, 0.12];
/** The longer is more than the mixer keeps ahead, so only a worker that needs no main thread gets through it. */
const STALLS = [3, 10];

const spread = (values) => `${median(values).toFixed()} (${Math.max(...values).toFixed()})`;

/** Stereo pink noise at 96 kbit/s. It takes a minute to make, so it is kept. */
function opusFile(seconds) {
  const path = join(CACHE, `noise-${seconds}.ogg`);
  if (!existsSync(path)) {
    mkdirSync(CACHE, { recursive: true });
    const noise = [1, 2].flatMap((seed) => ['-f', 'lavfi', '-i', `anoisesrc=d=${seconds}:c=pink:a=0.3:seed=${seed}`]);
    const coding = ['-filter_complex', 'amerge', '-c:a', 'libopus', '-b:a', '96k', '-vbr', 'constrained', '-f', 'ogg'];
    execFileSync('ffmpeg', ['-v', 'error', '-y', ...noise, ...coding, `${path}.part`]);
    renameSync(`${path}.part`, path);
  }
  return readFileSync(path);
}

/** Each start is in a new browser, so the time includes making the context and loading the worklet and the worker. */
async function measure(url, player, src, seconds) {
  const result = { starts: [], seeks: [], gaps: [], held: 0, withGarbage: 0 };
  for (let run = 1; run <= STARTS; run++) {
    const { page, errors, close, heaps, collectGarbage } = await inspect(url);
    const call = (name, ...args) => page.evaluate(`${name}(...${JSON.stringify(args)})`);
    const weigh = async (key) => {
      if (key === 'held') await collectGarbage();
      const bytes = (await heaps()).reduce((sum, heap) => sum + heap.backingStorageSize, 0);
      result[key] = Math.max(result[key], bytes / 1e6);
    };
    try {
      // A browser that has just been launched is still busy with that.
      await new Promise((resolve) => setTimeout(resolve, 1000));
      result.starts.push(await call('start', player, src, seconds));
      if (run < STARTS) continue;
      for (const share of SEEKS) {
        await call('playFor', 1);
        await weigh('withGarbage');
        result.seeks.push(await call('seek', share * seconds));
      }
      for (const stall of player === 'twopop' ? STALLS : []) {
        result.gaps.push(await call('gapInStall', stall));
        await weigh('held');
      }
      for (const share of player === 'twopop' ? SEEKS.slice(0, 3) : []) {
        await call('seek', share * seconds);
        await call('playFor', 1);
        await weigh('held');
      }
    } finally {
      await close();
      for (const error of errors) console.log(`${player}, ${src}: ${error}`);
    }
  }
  return result;
}

export async function streaming() {
  const hasOpus = findCommand('ffmpeg') !== undefined;
  if (!hasOpus) console.log('Opus is left out of the streaming benchmark: install ffmpeg.');
  const files = [360, 3600].flatMap((seconds) => [
    ...(hasOpus ? [{ format: 'Opus', seconds, src: `/opus/${seconds}`, bytes: opusFile(seconds) }] : []),
    { format: 'WAV', seconds, src: `/long/${seconds}.wav` },
  ]);
  const serveOpus = (request, response) => {
    const { bytes } = files.find(({ src }) => src === `/opus${request.url}`);
    serveRange(request, response, { size: bytes.length, read: (start, end) => bytes.subarray(start, end) });
  };
  const routes = { '/long': longFiles(), '/opus': serveOpus };
  const site = await servePage(join(import.meta.dirname, 'page.js'), { routes, isBuilt: true });

  heading(
    'A long stereo file over loopback, in Chromium; times are to the ear, as median (worst) ms',
    ...[
      'format',
      'minutes',
      'start',
      'element',
      'ratio',
      'seek',
      'element',
      'ratio',
      'buffers held, MB',
      'with garbage',
    ],
    ...STALLS.map((stall) => `gap in a ${stall} s stall, ms`),
  );
  try {
    for (const { format, seconds, src } of files) {
      const [ours, peer] = [
        await measure(site.url, 'twopop', src, seconds),
        await measure(site.url, 'element', src, seconds),
      ];
      const compare = (key) => [spread(ours[key]), spread(peer[key]), median(ours[key]) / median(peer[key])];
      row(format, seconds / 60, ...compare('starts'), ...compare('seeks'), ours.held, ours.withGarbage, ...ours.gaps);
    }
  } finally {
    await site.close();
  }
}
