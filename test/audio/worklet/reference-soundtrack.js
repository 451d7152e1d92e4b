// One soundtrack that uses everything the renderer does, for Chromium to play and Node to render.
import { renderAudio } from '../../../lib/audio/offline/render-audio.ts';
import { compileTimeline } from '../../../lib/compiler/compile.ts';
import { impacts, stereo, voice } from '../../support/signals.js';

const files = {
  mark: { sampleRate: 48000, channels: [Float32Array.of(4)] },
  impacts: { sampleRate: 48000, channels: [impacts()] },
  music: { sampleRate: 44100, channels: stereo() },
  voice: { sampleRate: 48000, channels: [voice()] },
};
const track = (src, fields) => ({
  type: 'audio',
  name: src,
  clips: [{ src, at: 0, fadeIn: src === 'mark' ? 0 : 0.05 }],
  ...fields,
});

export const load = (src) => files[src];

export const timeline = compileTimeline({
  version: 1,
  duration: 1.5,
  dilation: [{ from: 0.3, to: 0.9, dilation: 4, ramp: 0.15 }],
  rtpcs: [
    {
      name: 'dilation',
      controls: [
        {
          target: 'music.lowpassHz',
          curve: [
            { x: 1, y: 20000, shape: 'log' },
            { x: 4, y: 900 },
          ],
        },
      ],
    },
  ],
  tracks: [
    track('mark', { mode: 'trigger' }),
    track('voice', { mute: true }),
    ...['impacts', 'music', 'voice'].map((src) => track(src)),
    ...['varispeed', 'realtime'].map((mode) => track('voice', { mode })),
  ],
});

export async function renderReference({ limiter }) {
  return [...(await renderAudio(timeline, { load, limiter })).channels[0]];
}
