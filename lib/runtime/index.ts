// The runtime plays a compiled timeline: the director, its clocks, and the posing of a scene.
export { mayAutoplay, onGesture } from './clocks/browser/gestures.js';
export { isPageHidden, watchVisibility } from './clocks/browser/visibility.js';
export { isWebKit, isWebKitOnLinux } from './clocks/browser/webkit.js';
export {
  checkAudioOffset,
  type ClockSource,
  type FollowerView,
  type FrameLength,
  type Playback,
  type PlaybackStatus,
  type PlayPositionOptions,
  type Poll,
} from './clocks/clock-source.js';
export { BLOCKED, CLOSED, ContextWatch, SUSPENDED } from './clocks/context-watch.js';
export { HeardTime } from './clocks/heard-time/heard-time.js';
export { engineClock } from './clocks/polled/polled-clock.js';
export type { BuiltInEngine } from './clocks/polled/polled-engine.js';
export { type DeviceClock, nativeContext, safeClock } from './clocks/device-clock.js';
export type { DirectorControl } from './director/control.js';
export { Director } from './director/director.js';
export type { Driver, Frame, Outcome, PlayState } from './director/frame.js';
export type { ClockAnswer, DirectorCommand, DirectorStatus, PlaybackInfo, PlayStatus } from './director/observer.js';
export type { DirectorOptions, PlayOptions } from './director/options.js';
export { DISPLAY_LEAD_REFRESHES } from './director/playthrough.js';
export type { Turn } from './director/play/play-queue.js';
export type { ChoiceEvent } from './director/questions.js';
export type { SyncState } from './follower/follower.js';
export { choicesTo, completeChoices, inAdvance, type StoryGraph, walk } from './paths/legs.js';
export { followChoices, type Path, wholePath } from './paths/path.js';
export { findProperty, splitPath } from './posing/property-binding.js';
export { createWriter, isObject } from './posing/property-writers.js';
export { ScenePoser } from './posing/scene-poser.js';
export { SpatialPose, type SpatialScene } from './posing/spatial-scene.js';
export type { BindingTools, LookupTools, PropertyPath, SceneLookup, Stage } from './posing/stage.js';
export { TrackSampler } from './posing/track-sampler.js';
export { latestOf } from './saving/corrected-timeline.js';
export type { Snapshot } from './saving/snapshot-format.js';
export { SnapshotError } from './saving/snapshot.js';
export { shotWeight } from './tracks/camera.js';
