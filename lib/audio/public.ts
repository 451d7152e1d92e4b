/**
 * The mixer, the loading of documents and their audio, and offline rendering.
 *
 * @module twopop/audio
 */
export type { PcmAudio } from '../core/index.js';
export { decodeAudio } from './loading/decode-audio.js';
export type { LimiterOption } from './dsp/limiter/limiter.js';
export type { AudioLoader, LoadedAudio, LoadOptions } from './loading/load-source.js';
export { loadTimeline, type LoadTimelineOptions } from './loading/load-timeline.js';
export { mediaClock } from './media-element/media-clock.js';
export { createMixer, type Mixer, type MixerOptions } from './mixer.js';
export type { CarriedSound } from './playback/carried-sounds.js';
export type { PreloadOptions } from './loading/preload.js';
export { renderAudio, type RenderAudioOptions } from './offline/render-audio.js';
export type { StreamOptions } from './streaming/stream.js';
export type { StemControls } from './graph/channel-strip.js';
