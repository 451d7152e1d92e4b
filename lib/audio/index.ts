/**
 * The mixer, the loading of documents and their audio, and offline rendering.
 *
 * @module twopop/audio
 */
export type { PcmAudio } from '../dsp/signal.js';
export { decodeAudio } from './decode.js';
export type { LimiterOption } from './limiter-option.js';
export type { AudioLoader, LoadedAudio, LoadOptions } from './load-source.js';
export { loadTimeline, type LoadTimelineOptions } from './load-timeline.js';
export { mediaClock } from './media-clock.js';
export { createMixer, type Mixer, type MixerOptions } from './mixer.js';
export type { PreloadOptions } from './preload.js';
export { renderAudio, type RenderAudioOptions } from './render-audio.js';
export type { StreamOptions } from './stream.js';
export type { StemControls } from './strip.js';
