// What all other folders share: time, diagnostics and the types of a compiled timeline.
export { DocumentError, type DocumentPath, formatPath, problem, type Problem } from './diagnostics/document-error.js';
export { suggest } from './diagnostics/suggest.js';
export { FALLS_BACK, logWarning, reasonOf, type Warning, type WarningCode } from './diagnostics/warning.js';
export { copy, createChannels, decibelsToGain, MOST_CHANNELS, type PcmAudio, type Signal } from './pcm-audio.js';
export { lastAtOrBelow, searchFor } from './time/binary-search.js';
export { Curve, type CurvePoint, SHAPE_NAMES } from './time/curve.js';
export { buildTimeMap, type DilationKey, type DilationSpan } from './time/dilation-curve.js';
export {
  type BezierPoints,
  createEase,
  EASE_NAMES,
  easeInPlace,
  type EaseInPlace,
  type EaseName,
} from './time/ease.js';
export { EPSILON } from './time/epsilon.js';
export { EXACT, exactNumber, framesOfSeconds, nearestFrame, snapToFrame } from './time/exact-time.js';
export { LiveMap } from './time/live-time-map.js';
export { countWraps, isInReach, type Loop, rewoundBy, SHORTEST_LOOP, wrap } from './time/loop.js';
export { Register } from './time/number-box.js';
export { speedText } from './time/speed-text.js';
export { type DilationSegment, MAX_DILATION, MIN_DILATION, TimeMap } from './time/time-map.js';
export {
  formatTimecode,
  frameRate,
  type FrameRate,
  isAbsolute,
  parseTime,
  secondsOfFrames,
  TIME_FORMS,
} from './time/timecode.js';
export { type Anchor, type Command, Transport, type TransportState } from './time/transport.js';
export { encodeChannel, formatColor, isHexColor, packColor, parseHexColor } from './timeline/color.js';
export { copyData } from './timeline/copy-data.js';
export { lockFields } from './timeline/lock-fields.js';
export {
  type Control,
  DILATION_RTPC,
  type Moment,
  type RtpcPlan,
  RtpcValue,
  STEM_PROPERTIES,
} from './timeline/rtpc.js';
export type { ClipPlan, StemPlan } from './timeline/stem-plan.js';
