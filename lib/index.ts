/**
 * Timelines, and the director that plays them to an audio clock. Nothing here needs a browser.
 *
 * @module twopop
 */
export type { CueEvent } from './runtime/director/cue-cursor.js';
export { Director } from './runtime/director/director.js';
export type { Driver, Frame, Outcome, PlayState } from './runtime/director/frame.js';
export type { DirectorOptions } from './runtime/director/options.js';
export type { StoryRange } from './runtime/director/playhead.js';
export type { Rtpc } from './runtime/director/rtpcs.js';
export { type Lease, TimeScale } from './runtime/director/time-scale.js';
export type { ClockSource, PlayPositionOptions } from './runtime/clocks/clock-source.js';
export type { SyncState } from './runtime/follower/follower.js';
export { type DeviceClock, HeardTime, type HeardTimeOptions } from './runtime/clocks/heard-time/heard-time.js';
export { polledClock } from './runtime/clocks/polled/polled-clock.js';
export type { PolledEngine } from './runtime/clocks/polled/polled-engine.js';
export type { Warning, WarningCode } from './core/diagnostics/warning.js';
export type { AnimatedModel, AnimationSource, ModelNode, NamedClip } from './runtime/posing/clip-choice.js';
export { type CompileOptions, compileTimeline } from './compiler/compile.js';
export type { Cue } from './compiler/tracks/cue.js';
export type { Line } from './compiler/tracks/dialogue.js';
export { DocumentError, type DocumentPath, type Problem } from './core/diagnostics/document-error.js';
export type { Marker } from './compiler/tracks/marker.js';
export type { CinematicDocument } from './compiler/schema.js';
export { type Snapshot, SnapshotError } from './runtime/timeline/snapshot.js';
export type { Binding } from './runtime/posing/stage.js';
export type { Timeline } from './runtime/timeline/timeline.js';
export {
  type BindContext,
  defineTrack,
  type DocumentTime,
  type StoredBy,
  type TrackContext,
  type TrackSchema,
  type TrackType,
} from './compiler/track-type.js';
export type { Wait } from './compiler/tracks/wait.js';

// For twopop/three. These are left out of the package's types.
/** @internal */
export type { Cut } from './compiler/tracks/camera.js';
/** @internal */
export type { PropertyTrack } from './compiler/tracks/property.js';
/** @internal */
export type { BindingTools, LookupTools, PropertyPath, SceneLookup, Stage } from './runtime/posing/stage.js';
