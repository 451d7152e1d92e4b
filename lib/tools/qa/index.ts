/**
 * Tools for testing cinematics: the overlay, traces, captures, the A/B comparison, export and the virtual device.
 *
 * @module twopop/qa
 */
export { type AbOptions, type AbResult, compareSync } from './ab/compare.js';
export type { AbFallback, AbInterference, AbLateness, AbReport, AbVerdict, ArmReport } from './ab/report-types.js';
export { type Capture, type CaptureOptions, startCapture } from './capture/record-live-video.js';
export { exportVideo, type ExportVideoOptions } from './capture/export-video.js';
export type { VideoOptions } from './capture/video-canvas.js';
export type { ChoiceOptions } from './chosen-path.js';
export type { Dropout, VirtualDeviceOptions } from './device/device-options.js';
export { VirtualDevice } from './device/virtual-device.js';
export type { InjectedStall } from './faults/stalls.js';
export type { PlaythroughOptions } from './playthrough-job.js';
export { type QaOverlay, type QaOverlayOptions, showOverlay } from './overlay/overlay.js';
export { recordTrace, type TraceOptions, type TraceRecorder } from './trace/recorder.js';
export { type Replay, type ReplayedFrame, type ReplayOptions, replayTrace } from './replay/replay.js';
export type {
  DeviceFacts,
  Trace,
  TraceClock,
  TraceCommand,
  TraceCue,
  TraceFrame,
  TraceStart,
  TraceWarning,
} from './trace/trace-types.js';
