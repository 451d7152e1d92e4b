// The runtime plays a compiled timeline: the director, its clocks, and the posing of a scene.
export { checkAudioOffset } from './clocks/audio-offset.js';
export { mayAutoplay, onGesture } from './clocks/browser/gestures.js';
export { isPageHidden, watchVisibility } from './clocks/browser/visibility.js';
export { isWebKit, isWebKitOnLinux } from './clocks/browser/webkit.js';
export type {
  ClockSource,
  FrameLength,
  Playback,
  PlaybackStatus,
  PlayPositionOptions,
  Poll,
} from './clocks/clock-source.js';
export { CLOSED, ContextWatch, SUSPENDED } from './clocks/context-watch.js';
export { type DeviceClock, HeardTime } from './clocks/heard-time/heard-time.js';
export { nativeContext } from './clocks/native-context.js';
export { engineClock } from './clocks/polled/polled-clock.js';
export type { TunedEngine } from './clocks/polled/polled-engine.js';
export { safeClock } from './clocks/safe-clock.js';
export { Director } from './director/director.js';
export type { Driver, Frame, Outcome, PlayState } from './director/frame.js';
export type { DirectorOptions } from './director/options.js';
export type { StoryRange } from './director/playhead.js';
export { DISPLAY_LEAD_REFRESHES } from './director/playthrough.js';
export type { SyncState, Tick } from './follower/follower.js';
export { type AnimationSource, listClips } from './posing/clip-choice.js';
export type { Levels } from './posing/mouth.js';
export { Poser } from './posing/poser.js';
export { findProperty, splitPath } from './posing/property-binding.js';
export { createWriter, isObject } from './posing/property-writers.js';
export type { Binding, BindingTools, LookupTools, PropertyPath, SceneLookup, Stage } from './posing/stage.js';
export { latestOf } from './timeline/retiming.js';
export { Sampler } from './timeline/sampler.js';
export { type Snapshot, SnapshotError } from './timeline/snapshot.js';
export { checkTimeline, type Timeline } from './timeline/timeline.js';
