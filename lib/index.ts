/**
 * Timelines, and the director that plays them to an audio clock. Nothing here needs a browser.
 *
 * @module twopop
 */
export type { CueEvent } from './director/cue-cursor.js';
export { Director } from './director/director.js';
export type { Driver, Frame, Outcome, PlayState } from './director/frame.js';
export type { DirectorOptions } from './director/options.js';
export type { StoryRange } from './director/playhead.js';
export type { Rtpc } from './director/rtpcs.js';
export { type Lease, TimeScale } from './director/time-scale.js';
export type { ClockSource, PlayPositionOptions } from './sync/clock-source.js';
export type { SyncState } from './sync/follower.js';
export { type DeviceClock, HeardTime, type HeardTimeOptions } from './sync/heard-time.js';
export { polledClock } from './sync/polled-clock.js';
export type { PolledEngine } from './sync/polled-engine.js';
export type { Warning, WarningCode } from './time/warning.js';
export type { AnimatedModel, AnimationSource, ModelNode, NamedClip } from './timeline/clip-choice.js';
export { type CompileOptions, compileTimeline } from './timeline/compile.js';
export type { Cue } from './timeline/cue-track.js';
export type { Line } from './timeline/dialogue-track.js';
export { DocumentError, type DocumentPath, type Problem } from './timeline/document-error.js';
export type { Marker } from './timeline/marker-track.js';
export type { CinematicDocument } from './timeline/schema.js';
export { type Snapshot, SnapshotError } from './timeline/snapshot.js';
export type { Binding } from './timeline/stage.js';
export type { Timeline } from './timeline/timeline.js';
export {
  type BindContext,
  defineTrack,
  type DocumentTime,
  type StoredBy,
  type TrackContext,
  type TrackSchema,
  type TrackType,
} from './timeline/track-type.js';
export type { Wait } from './timeline/wait-track.js';

// For twopop/three. These are left out of the package's types.
/** @internal */
export type { Cut } from './timeline/camera-track.js';
/** @internal */
export type { PropertyTrack } from './timeline/property-track.js';
/** @internal */
export type { BindingTools, LookupTools, PropertyPath, SceneLookup, Stage } from './timeline/stage.js';
