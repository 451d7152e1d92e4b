/**
 * Tools for testing cinematics: the overlay, traces, captures, the A/B comparison, export and the virtual device.
 *
 * @module twopop/qa
 */
export { type AbOptions, type AbResult, compareSync } from './ab/compare.js';
export type { AbReport, ArmReport, Fallback, Lateness, Verdict } from './ab/report.js';
export { type Capture, type CaptureOptions, startCapture } from './capture/capture.js';
export { type ExportOptions, exportVideo } from './capture/export-video.js';
export type { PictureOptions } from './capture/slate.js';
export type { Dropout, VirtualDeviceOptions } from './device/device-options.js';
export { VirtualDevice } from './device/virtual-device.js';
export type { Stall } from './faults/stalls.js';
export type { JobOptions } from './loan.js';
export { type Overlay, type OverlayOptions, showOverlay } from './overlay/overlay.js';
export { recordTrace, type TraceOptions, type TraceRecorder } from './trace/recorder.js';
export { type Replay, type ReplayedFrame, type ReplayOptions, replayTrace } from './trace/replay.js';
export type { DeviceFacts, Trace, TraceCue, TraceFrame, TraceWarning } from './trace/trace.js';
