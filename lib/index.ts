/**
 * Timelines, and the director that plays them to an audio clock. Nothing here needs a browser.
 *
 * @module twopop
 */
export type { ControlSettings, DirectorControl } from './runtime/director/control.js';
export type {
  ClockAnswer,
  DirectorCommand,
  DirectorObserver,
  DirectorStatus,
  PlaybackInfo,
  PlayStatus,
} from './runtime/director/observer.js';
export type { CueEvent } from './runtime/director/cue-cursor.js';
export { Director } from './runtime/director/director.js';
export type { Driver, Frame, Outcome, PlayState } from './runtime/director/frame.js';
export type { DirectorOptions, PlayOptions } from './runtime/director/options.js';
export type { Turn } from './runtime/director/play/play-queue.js';
export type { ChoiceEvent } from './runtime/director/questions.js';
export { followChoices } from './runtime/paths/path.js';
export type { StoryRange } from './core/timeline/excerpt.js';
export type { Rtpc } from './runtime/director/rtpcs.js';
export { type Lease, TimeScale } from './runtime/director/time-scale.js';
export type { BezierPoints, EaseName } from './core/time/ease.js';
export type { Loop } from './core/time/loop.js';
export type {
  ClockSource,
  FollowerView,
  FrameLength,
  Playback,
  PlaybackStatus,
  PlayPositionOptions,
  Poll,
} from './runtime/clocks/clock-source.js';
export type { SyncState } from './runtime/follower/follower.js';
export type { DeviceClock } from './runtime/clocks/device-clock.js';
export { HeardTime, type HeardTimeOptions } from './runtime/clocks/heard-time/heard-time.js';
export { polledClock } from './runtime/clocks/polled/polled-clock.js';
export type { PolledEngine } from './runtime/clocks/polled/polled-engine.js';
export type { Diagnostic, DocumentPath, Severity } from './core/diagnostics/diagnostic.js';
export { DocumentError } from './core/diagnostics/document-error.js';
export type { Warning, WarningCode } from './core/diagnostics/warning.js';
export type { ObjectOrPoint } from './core/timeline/audio-track.js';
export type { AnimatedModel, AnimationSource, ModelNode, NamedClip } from './core/timeline/clip-choice.js';
export type { AnimationPlacement, AnimationTrack, Cut, PropertyTrack } from './core/timeline/scene-tracks.js';
export type { Choice, Cue, Line, Marker, Shot, Wait } from './core/timeline/timed-items.js';
export {
  type BindContext,
  type Binding,
  type Timeline,
  timelineFrom,
  type TrackBinder,
} from './core/timeline/timeline.js';
export type { TimelineData } from './core/timeline/timeline-data.js';
export { compileTimeline } from './compiler/compile.js';
export type { LanguagePick, Localized } from './compiler/languages.js';
export type { CompileOptions } from './compiler/options.js';
export type { CinematicDocument } from './compiler/schema.js';
export {
  defineTrack,
  type DocumentTime,
  type Extent,
  type NamedTime,
  type StoredBy,
  type TrackContext,
  type TrackSchema,
  type TrackType,
} from './compiler/track-type.js';
export type { SpatialPose, SpatialScene } from './runtime/posing/spatial-scene.js';
export type {
  BindingTools,
  LookupTools,
  PropertyPath,
  SceneLookup,
  Stage,
  StageContents,
  TrackTargets,
} from './runtime/posing/stage.js';
export { SnapshotError } from './runtime/saving/snapshot.js';
export type { SavedPath, Snapshot } from './runtime/saving/snapshot-format.js';
export { clipTimeAt, clipWeightAt, type PlacedClip } from './runtime/tracks/animation.js';
export { shotWeight } from './runtime/tracks/camera.js';
