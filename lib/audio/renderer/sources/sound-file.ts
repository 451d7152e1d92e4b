import type { PcmAudio } from '../../../core/index.js';
import { PageDemand } from '../prefetch/page-requests.js';
import type { StreamShape } from '../soundtrack.js';
import { Findings } from './file-analysis.js';
import { PAGE_FRAMES, PagedSource, type StoredFile } from './paged-source.js';

/** One file on the audio thread, shared by the clips that use it. */
export interface SoundFile {
  readonly source: PagedSource;
  readonly findings: Findings;
  /** Only a stream has one. */
  readonly demand: PageDemand | undefined;
}

export function createSoundFile(file: PcmAudio | StreamShape | StoredFile): SoundFile {
  const source = new PagedSource(file);
  const isWhole = 'channels' in file || 'page' in file;
  const findings = new Findings(source, isWhole ? source.length : PAGE_FRAMES);
  return { source, findings, demand: isWhole ? undefined : new PageDemand(source, findings) };
}
