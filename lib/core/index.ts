// What all other folders share: time, diagnostics and the types of a compiled timeline.
export { checkFinite, checkSeconds, isRecord } from './arguments.js';
export { ByteView, concatBytes } from './audio-files/byte-view.js';
export { playableChannels, type Speaker, SPEAKERS, speakersOf, USUAL_MASKS } from './audio-files/downmix.js';
export { type FlacInfo, readFlacInfo } from './audio-files/flac-header.js';
export { type Mp4Box, mp4BoxAt, mp4BoxesIn } from './audio-files/mp4-boxes.js';
export {
  id3Bytes,
  isAdtsAt,
  isMp3At,
  mpegFrameAt,
  mpegRateAt,
  readXingTag,
  skipId3,
} from './audio-files/mpeg-header.js';
export { MOST_OGG_PAGE_BYTES, type OggPage, oggPageAt } from './audio-files/ogg-header.js';
export { checkSampleRate, HIGHEST_SAMPLE_RATE, LOWEST_SAMPLE_RATE } from './audio-files/sample-rate.js';
export { isWavAt, readFmtChunk, RIFF_IDS, WAV_EXTENSIBLE, WAV_TAGS, type WavHeader } from './audio-files/wav-header.js';
export {
  type Diagnostic,
  type DocumentPath,
  pathOfFile,
  placeOf,
  reasonOf,
  type Severity,
} from './diagnostics/diagnostic.js';
export { DocumentError, errorAt, formatPath, invalidValue } from './diagnostics/document-error.js';
export { NoSoundWarning } from './diagnostics/no-sound-warning.js';
export { suggest } from './diagnostics/suggest.js';
export { CONSOLE_PREFIX, logWarning, toDiagnostic, type Warning, type WarningCode } from './diagnostics/warning.js';
export { groupBy } from './group-by.js';
export { copySamples, createChannels, decibelsToGain, MOST_CHANNELS, type PcmAudio, type Signal } from './pcm-audio.js';
export { lastAtOrBelow, searchFor } from './time/binary-search.js';
export { Curve, type CurvePoint, SHAPE_NAMES } from './time/curve.js';
export { cutCurve, overlayCurves } from './time/cut-curve.js';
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
export { LiveTimeMap } from './time/live-time-map.js';
export { countWraps, isLoopAhead, type Loop, rewoundBy, SHORTEST_LOOP, wrap } from './time/loop.js';
export { NumberBox } from './time/number-box.js';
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
export {
  type Command,
  type Leader,
  type Postponement,
  Transport,
  type TransportSegment,
  type TransportState,
} from './time/transport.js';
export {
  type AudioClip,
  type AudioTrack,
  type CompiledClip,
  type CompiledStem,
  type Duck,
  isInRealTime,
  type ObjectOrPoint,
  REVERB_STEM,
  type ReverbZone,
  type StemSpace,
  type VoiceShift,
} from './timeline/audio-track.js';
export {
  type Branches,
  comparePlaces,
  type Exit,
  type Fork,
  type Place,
  type Section,
  sectionFrom,
  sectionsFrom,
  START,
} from './timeline/branches.js';
export {
  type AnimationSource,
  chooseClips,
  type Fit,
  isRelated,
  listClips,
  type ModelNode,
  modelOf,
  type NamedClip,
  nodesUnder,
  type OwnedClip,
} from './timeline/clip-choice.js';
export { ClipClock, DECLICK_SECONDS, oneAtATime, trimEnd, trimStart, untrimEnd } from './timeline/clip-excerpt.js';
export { decodeChannel, encodeChannel, formatColor, isHexColor, packColor, parseHexColor } from './timeline/color.js';
export { copyData } from './timeline/copy-data.js';
export {
  type DialogueTrack,
  type MouthLevels,
  type MouthTrack,
  spokenBy,
  type SpokenClip,
  type SpokenLine,
  VISEME_BLEND_SECONDS,
  type Visemes,
} from './timeline/dialogue-track.js';
export { duckKeys } from './timeline/duck-keys.js';
export {
  ALWAYS,
  type Cast,
  castName,
  type Excerpt,
  INSTANT,
  JUST_BEFORE,
  placeRange,
  placeWindow,
  type PosedTrack,
  startsIn,
  type StoryRange,
  type TrackWindow,
} from './timeline/excerpt.js';
export { nextChangeIn } from './timeline/next-change.js';
export {
  type CompiledRtpc,
  type ControlRange,
  DILATION_RTPC,
  type RtpcControl,
  type RtpcInputs,
  RtpcValue,
  type ShotCurve,
  STEM_PROPERTIES,
} from './timeline/rtpc.js';
export {
  type AnimationPlacement,
  type AnimationTrack,
  type Cut,
  FORBIDDEN_STEP,
  placementEnd,
  type PropertyTrack,
} from './timeline/scene-tracks.js';
export { type SubtitleSpan, subtitleSpansOf } from './timeline/subtitle-spans.js';
export type { Choice, Cue, Landmark, Line, Marker, Note, Shot, Wait } from './timeline/timed-items.js';
export { type CompiledTrack, TIMELINE_LAYOUT } from './timeline/timeline-data.js';
export {
  type BindContext,
  type Binding,
  checkTimeline,
  type Timeline,
  timelineFrom,
  timelineWith,
  type TrackBinder,
} from './timeline/timeline.js';
