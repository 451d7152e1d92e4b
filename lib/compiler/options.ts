import type { AnimationSource } from '../core/index.js';
import type { TrackType } from './track-type.js';

/** Settings for {@link compileTimeline}. All are optional. */
export interface CompileOptions<Types extends readonly TrackType[] = readonly TrackType[]> {
  /** The language that is spoken, such as `de` or `pt-BR`. By default, the document's. */
  readonly language?: string;
  /** The language of the lines' text. By default, the one that is spoken. */
  readonly subtitleLanguage?: string;
  /** The length of audio files in seconds, by `src`, where a time depends on it. 0 stands for a file that is missing. */
  readonly audioLengths?: Readonly<Record<string, number>>;
  /**
   * Animation clips, such as `gltf.animations`. They are needed if the timeline's length depends on a clip's length.
   * The list may also hold whole models, such as `[knight, archer]`, so that clips with the same name can be told
   * apart.
   */
  readonly animations?: readonly AnimationSource[];
  /**
   * The document of each shot, by its `src` as a sequence track writes it. If two shots write one `src` for different
   * files, use the `src` relative to the main document instead.
   */
  readonly documents?: Readonly<Record<string, unknown>>;
  /** The game's own kinds of track. */
  readonly trackTypes?: Types;
}
