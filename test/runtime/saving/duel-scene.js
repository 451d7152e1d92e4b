import { createMixer, loadTimeline } from 'twopop/audio';
import { rig, timelineOf } from '../../support/play.js';
import { mono } from '../../support/render.js';
import { bilingual, cuesAt, dialogue, waitTrack } from '../../support/scripts.js';
import { TestDevice } from '../../support/virtual-device.js';

export const audioLengths = { 'en/ask': 1.5, 'de/ask': 2.5, 'en/answer': 1, 'de/answer': 0.5 };
export const DOCUMENT = {
  version: 1,
  name: 'Duel',
  duration: 'answer.end+0.5',
  dilation: [{ from: 'answer+20%', to: 'answer+80%', speed: 0.25, ramp: 0.1 }],
  rtpcs: [{ name: 'fear' }],
  tracks: [
    dialogue([bilingual('ask', 0.2), bilingual('answer', 'ask.end+0.5')], { speaker: 'Ada' }),
    { type: 'mouth', speaker: 'Ada', target: 'jaw' },
    {
      type: 'property',
      target: 'x',
      keys: [
        { at: 0, value: 0, ease: 'sine-in' },
        { at: 'answer.end', value: 9 },
      ],
    },
    cuesAt({ a: 0, b: 1, c: 1, d: 'ask.end', e: 2, f: 'answer+50%', g: 'answer+51%', h: 'answer.end+0.5' }),
    waitTrack({ name: 'go', at: 'ask.end' }),
  ],
};
export const inLanguage = (language) => timelineOf(DOCUMENT, { language, audioLengths });
export const stored = (snapshot) => JSON.parse(JSON.stringify(snapshot));
const voice = (src) =>
  mono(
    Array.from({ length: audioLengths[src] * 8000 }, (_, i) => Math.sin(i / 3) * Math.sin(i / 500) ** 2),
    8000,
  );

/** A player who takes a second over a wait. Gives the frames, each with its pose and the cues so far. */
export function playOut(play, bind, onFrame) {
  const rows = [];
  let subtitles;
  play.director.subtitles$.subscribe((lines) => (subtitles = lines.map((line) => line.id).join()));
  play.outcome = play.director.play();
  for (let waited = 0; play.director.state !== 'finished';) {
    const { storyTime, timeScale, state } = play.step();
    rows.push({ storyTime, timeScale, state, ...bind, subtitles, names: play.names });
    onFrame?.();
    if (state === 'waiting' && ++waited === 60) play.director.release();
  }
  return rows;
}

/** All that another page would make afresh. */
export async function openPage(hasSound) {
  const timeline = await loadTimeline(DOCUMENT, { load: voice });
  const bind = { x: 0, jaw: 0 };
  if (!hasSound) return [rig(timeline, { bind }), bind];
  const device = new TestDevice();
  const audio = createMixer({ context: device.context, load: voice });
  await audio.preload(timeline);
  return [rig(timeline, { bind, audio }, device), bind];
}
