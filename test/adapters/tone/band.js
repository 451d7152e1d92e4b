import * as Tone from 'tone';
import { Director } from 'twopop';
import { playNotes } from 'twopop/tone';
import { expect, onTestFinished } from 'vitest';
import { timelineOf } from '../../support/play.js';
import { RATE, recordAll, sounds } from './rig.js';

/** On and off at once, at full level, so that a recording shows a note's ends and whether it is doubled. */
const envelope = { attack: 0, decay: 0.001, sustain: 1, release: 0.001 };
const gate = { oscillator: { type: 'sine' }, envelope };

export const INSTRUMENTS = {
  mono: () => new Tone.Synth(gate),
  poly: () => new Tone.PolySynth(Tone.Synth, gate),
  sampler: () =>
    new Tone.Sampler({ urls: { C7: Tone.ToneAudioBuffer.fromArray(new Float32Array(4 * RATE).fill(1)) }, release: 0 }),
  noise: () => new Tone.NoiseSynth({ envelope }),
};

/** A track that clicks where each of these story times is rendered. */
export const clicksAt = (times) => ({
  type: 'audio',
  mode: 'trigger',
  clips: times.map((at) => ({ src: 'click', at })),
});

/** `count` notes as [at, end], one every `step`. */
export const run = (from, count, step) =>
  Array.from({ length: count }, (_, index) => [from + index * step, from + (index + 0.5) * step]);

/**
 * A director whose instruments all have the same notes, while the mixer clicks at both ends of each.
 * `heard()` gives the mixer's sounds, the times at which they start, and each instrument's sounds.
 */
export async function openBand(
  mixer,
  notes,
  { tracks = [], hasClicks = true, makers = INSTRUMENTS, options, lookAhead, ...fields } = {},
) {
  const instruments = Object.fromEntries(Object.entries(makers).map(([name, make]) => [name, make()]));
  const timeline = timelineOf(
    {
      ...fields,
      tracks: [
        ...tracks,
        ...(hasClicks ? [clicksAt(notes.flat())] : []),
        ...Object.keys(instruments).map((instrument) => ({
          type: 'note',
          instrument,
          notes: notes.map(([at, to]) => ({ at, to, note: 'C7' })),
        })),
      ],
    },
    { audioLengths: { click: 0.001 } },
  );
  await mixer.preload(timeline);
  const recording = await recordAll(mixer.output, ...Object.values(instruments));
  const director = new Director(timeline, { audio: mixer, displayLead: 0, ...options });
  onTestFinished(() => director.dispose());
  const warnings = [];
  director.warning$.subscribe((warning) => warnings.push(warning));
  const letGo = playNotes(director, instruments, { lookAhead });
  const heard = async () => {
    const [mixed, ...signals] = await recording();
    const played = Object.keys(instruments).map((name, index) => [name, sounds(signals[index], { floor: 0.01 })]);
    return { mixed: sounds(mixed), clicks: sounds(mixed).map(({ start }) => start), played };
  };
  return { director, instruments, warnings, letGo, heard };
}

/** Plays to the end on real animation frames. */
export async function perform(director, onFrame) {
  const outcome = director.play();
  while (['loading', 'playing', 'paused', 'waiting'].includes(director.state)) {
    const frame = director.update(await new Promise(requestAnimationFrame));
    onFrame?.(frame, director);
  }
  return outcome;
}

export const edgesOf = (notes) => notes.flatMap(({ start, end }) => [start, end]);

/** The largest difference between two lists of times, in milliseconds. Infinite if their lengths differ. */
export const worstMs = (times, expected) =>
  times.length === expected.length
    ? 1000 * Math.max(...times.map((time, i) => Math.abs(time - expected[i])))
    : Infinity;

/** Twelve notes, of which the first five lie in a ramp of slow motion. */
export const openRampBand = (mixer, settings) =>
  openBand(mixer, run(0, 12, 0.1), {
    duration: 1.2,
    dilation: [{ from: 0.13, to: 0.53, speed: 0.3, ramp: 0.15 }],
    ...settings,
  });

/** Checks that each note of `openRampBand` sounded once, and started and ended within 2 ms of its clicks. */
export async function expectNotesOnClicks({ heard, warnings }) {
  const { clicks, played } = await heard();
  expect([clicks.length, warnings]).toEqual([24, []]);
  for (const [name, notes] of played) {
    console.info(`${name}: all edges within ${worstMs(edgesOf(notes), clicks).toFixed(3)} ms`);
    expect(worstMs(edgesOf(notes), clicks), name).toBeLessThan(2);
    expect(Math.max(...notes.map(({ peak }) => peak)), name).toBeLessThan(1.1);
  }
}
