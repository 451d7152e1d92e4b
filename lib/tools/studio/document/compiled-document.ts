import { ClipLengths, type Fields, LanguageChoice, textAt, type TrackType } from '../../../compiler/index.js';
import type { Diagnostic, Timeline } from '../../../core/index.js';
import { TargetFinder } from '../scene/target-finder.js';
import type { Compiler } from './incremental-compiler.js';
import { shotClipsIn } from './time-names.js';
import { Times } from './read-and-write-times.js';

/** One version of the document, with its timeline and its errors. It is immutable. */
export class CompiledDocument {
  readonly timeline: Timeline;
  /** Empty if, and only if, a game can load the document in each of its languages. */
  readonly errors: readonly Diagnostic[];
  /** The timeline's warnings. Those inside a shot are at the clip that plays the shot, as its errors are. */
  readonly warnings: readonly Diagnostic[];
  readonly times: Times;
  /** Picks the values of the language that the user has chosen. */
  readonly voice: LanguageChoice;
  /** The game's own track types. */
  readonly ownTypes: readonly TrackType[];
  /** Finds the objects and the properties that tracks name in the scene. */
  readonly targets: TargetFinder;
  #clipLengths: ClipLengths | undefined;

  constructor(
    readonly document: Fields,
    readonly compiler: Compiler,
  ) {
    [this.timeline, this.errors, this.warnings] = compiler.compile(document);
    const { language, trackTypes = [] } = compiler.settings.options();
    this.targets = compiler.settings.scene?.().targets ?? new TargetFinder(undefined);
    this.ownTypes = trackTypes;
    this.voice = new LanguageChoice('audio', language, textAt(document, 'language'));
    this.times = new Times(this.timeline, this.voice);
  }

  /** The length in seconds of the audio file, the animation or the shot that a clip of `track` plays, if it is known. */
  lengthOfClip({ src, clip }: Fields, track: Fields | undefined): number | undefined {
    const { options, address, lengthOf } = this.compiler.settings;
    if (track?.type === 'sequence') return shotClipsIn(this.timeline).find((each) => each.src === src)?.shot.duration;
    if (typeof src === 'string') return lengthOf(address(src));
    if (typeof clip !== 'string') return undefined;
    this.#clipLengths ??= new ClipLengths(options().animations ?? []);
    return this.#clipLengths.of(clip, textAt(track, 'target'))[0];
  }
}
