/** The entry point by which `twopop ab` and `twopop video` run a job in a page that they have opened. */
import type { Warning } from '../../core/index.js';
import type { Director, StoryGraph } from '../../runtime/index.js';
import { type AbOptions, compareSync } from './ab/compare.js';
import { exportVideo, type ExportVideoOptions } from './capture/export-video.js';
import { toDataUrl, videoFile } from './result-files.js';
import type { PlaythroughOptions } from './playthrough-job.js';

/** What the command asks for. */
export type CliRequest = { readonly choices?: readonly string[] | undefined } & (
  | ({ readonly job: 'ab' } & Pick<AbOptions, 'seed' | 'stalls' | 'height' | 'subtitles'>)
  | ({ readonly job: 'video' } & Pick<ExportVideoOptions, 'fps' | 'height' | 'subtitles'>)
);

interface CliBridge {
  run(
    request: CliRequest,
    onProgress: PlaythroughOptions['onProgress'],
    onWarning: (warning: Warning) => void,
  ): Promise<readonly File[]>;
  /** The branches of the director's timeline, from which the command works out the `choices` of its request. */
  storyGraph(): StoryGraph;
  /** A part of a file, in base64. */
  read(file: Blob, from: number, to: number): Promise<string>;
}

export interface BridgeGlobals {
  twopopRemote?: CliBridge;
}

/** Lets the command reach a director through the global `twopopRemote`, until the returned function is called. */
export function exposeToCli(director: Director, options: AbOptions & ExportVideoOptions): () => void {
  const holder = globalThis as BridgeGlobals;
  const bridge: CliBridge = {
    async run({ job, ...request }, onProgress, onWarning) {
      const given = Object.entries(request as Record<string, unknown>).filter(([, value]) => value !== undefined);
      const all = { ...options, ...Object.fromEntries(given), onProgress };
      const unobserve = director.observe({ onWarning });
      try {
        if (job === 'ab') return (await compareSync(director, all)).files;
        return [videoFile(await exportVideo(director, all), 'video.webm')];
      } finally {
        unobserve();
      }
    },
    storyGraph: () => ({ branches: director.timeline.branches, duration: director.timeline.duration }),
    read: async (file, from, to) => (await toDataUrl(file.slice(from, to))).replace(/^[^,]*,/, ''),
  };
  holder.twopopRemote = bridge;
  return () => {
    if (holder.twopopRemote === bridge) delete holder.twopopRemote;
  };
}
