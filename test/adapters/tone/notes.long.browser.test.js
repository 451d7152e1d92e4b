import { stall } from './stepped-audio.js';
import * as Tone from 'tone';
import { Director } from 'twopop';
import { playNotes } from 'twopop/tone';
import { describe, expect, test } from 'vitest';
import { timelineOf } from '../../support/play.js';
import {
  clicksAt,
  edgesOf,
  expectNotesOnClicks,
  INSTRUMENTS,
  openBand,
  openRampBand,
  perform,
  run,
  worstMs,
} from './band.js';
import { after, openMixer, openToneContext, RATE, recordAll, script, until } from './rig.js';

const startsOf = (notes) => notes.map(({ start }) => start);
const lengthsOf = (notes) => notes.map(({ start, end }) => end - start);
const near = (seconds) => expect.closeTo(seconds, 2);
/** Sound from `at` on, which shows where the mixer played and where it did not. */
const bed = (at = 0) => ({ type: 'audio', mode: 'varispeed', clips: [{ src: 'steady', at, loop: true }] });

describe('notes', () => {
  test.each(['Tone', 'the mixer'])(
    'on a context made by %s, start and end within 2 ms of their clicks, across a ramp, live dilation and a stall',
    async (first) => {
      const band = await openRampBand(await openMixer(first, { limiter: true }));
      const steps = script(
        [0.2, () => stall(0.3)],
        [0.55, () => band.director.setDilation(2, { ramp: 0.2 })],
        [0.8, () => band.director.setDilation(0.8)],
      );
      await perform(band.director, steps);
      await expectNotesOnClicks(band);
    },
  );

  test('follow jumps and an answer within 2 ms, also in a stall, and those that are jumped over do not sound', async () => {
    const mixer = await openMixer('Tone');
    const notes = [[0.1, 0.2], [0.3, 2], [2.5, 4.6], [4, 4.1], [4.3, 4.35], [5.5, 5.6], [7, 7.1]]; // prettier-ignore
    const tracks = [
      { type: 'jump', jumps: [{ at: 0.4, goTo: 3.9 }] },
      { type: 'wait', waits: [{ name: 'ask', at: 5, choices: [{ name: 'on', goTo: 7 }] }] },
      clicksAt([0.1, 0.2, 0.3, 3.9, 4, 4.1, 4.3, 4.35, 7, 7.1]),
    ];
    const band = await openBand(mixer, notes, { duration: 7.2, hasClicks: false, tracks });
    const steps = script(
      [0.2, () => stall(0.3)],
      [({ state }) => state === 'waiting', () => band.director.choose('on')],
    );
    await perform(band.director, steps);
    const { clicks, played } = await band.heard();

    expect(clicks).toHaveLength(10);
    for (const [name, sounded] of played) expect(worstMs(edgesOf(sounded), clicks), name).toBeLessThan(2);
  });

  test('delay the output, and music still goes on unbroken through an answer and a skip', async () => {
    const mixer = await openMixer('Tone');
    const tracks = [
      { ...bed(), mode: 'realtime' },
      { type: 'wait', waits: [1, 6].map((at) => ({ name: `at${at}`, at, choices: [{ name: 'on', goTo: at + 2 }] })) },
    ];
    const { director } = await openBand(mixer, [[0, 0.1]], { duration: 8.3, hasClicks: false, tracks });
    const recording = await recordAll(mixer.output);
    const answer = [({ state }) => state === 'waiting', () => director.choose('on')];
    await perform(director, script(answer, [3.2, () => director.skip()], answer));
    const [signal] = await recording();

    const music = signal.subarray(signal.indexOf(0.5), signal.lastIndexOf(0.5));
    expect(music.length).toBeGreaterThan(1.5 * RATE);
    expect(music.filter((sample) => Math.abs(sample - 0.5) > 1e-4)).toHaveLength(0);
  });

  test('a seek and a skip end the notes with the sound, cancel those to come, and start the one landed in', async () => {
    const mixer = await openMixer('Tone');
    const notes = [[0, 0.7], [0.72, 0.74], [0.76, 0.78], [4, 5.3], [5.4, 6], [6.02, 6.04]]; // prettier-ignore
    const { director, heard } = await openBand(mixer, notes, { duration: 9, hasClicks: false, tracks: [bed()] });
    const steps = script([0.3, () => (director.seek(5), stall(0.01))], [5.6, () => director.skip()]);
    expect(await perform(director, steps)).toBe('skipped');
    await until(mixer.context, mixer.context.currentTime + 0.6);
    const { played, mixed } = await heard();

    for (const [name, sounded] of played) {
      // The first note runs into the one that the seek lands in.
      const last = sounded.at(-1);
      const [start, landed] = [sounded[0].start, sounded.at(-2).end - 0.3];
      expect(sounded.length, name).toBe(2);
      expect([start, last.start - landed], name).toEqual([near(mixed[0].start), near(0.4)]);
      expect(last.end - mixed.at(-1).end, name).toSatisfy((late) => late < 0.002 && late > -0.05);
      expect(last.peak, name).toBeLessThan(1.1);
    }
  });

  test('a pause ends a note even if a stall follows, and after it the rest of each note is played once', async () => {
    const mixer = await openMixer('the mixer');
    const notes = [[0, 0.9], ...run(0.95, 2, 0.05)];
    const { director, heard } = await openBand(mixer, notes, { duration: 1.1, hasClicks: false, tracks: [bed()] });
    const steps = script(
      [0.1, () => (director.pause(), stall(0.3))],
      [after(mixer.context, 0.1), () => director.resume()],
    );
    await perform(director, steps);
    const { played, mixed } = await heard();

    for (const [name, [before, ...rest]] of played) {
      expect(before.end - mixed[0].end, name).toSatisfy((late) => late < 0.002 && late > -0.05);
      const left = 0.9 - (mixed[0].end - mixed[0].start - 0.005);
      expect([rest[0].start, ...lengthsOf(rest)], name).toEqual([mixed[1].start, left, 0.025, 0.025].map(near));
    }
  });

  test('a note on a wait, or on the end of a range that repeats, is played after the release', async () => {
    const mixer = await openMixer('the mixer');
    const waits = [
      { name: 'door', at: 0.1 },
      { name: 'idle', at: 0.2, to: 0.4 },
    ];
    const { director, heard } = await openBand(mixer, run(0, 5, 0.1), {
      duration: 0.5,
      tracks: [{ type: 'wait', waits }],
    });
    const steps = script(
      [0.1, () => undefined],
      [after(mixer.context, 0.15), () => director.release('door')],
      [after(mixer.context, 0.55), () => director.release('idle')],
    );
    await perform(director, steps);
    const { clicks, played } = await heard();

    expect(clicks.length).toBeGreaterThanOrEqual(18);
    expect(clicks[2] - clicks[0]).toBeGreaterThan(0.25);
    for (const [name, notes] of played) expect(worstMs(edgesOf(notes), clicks), name).toBeLessThan(2);
  });

  test('with no frames and no audio files, a loop plays its notes at each pass, until dispose', async () => {
    const mixer = await openMixer('Tone');
    const { director, heard, warnings } = await openBand(mixer, [[0, 0.05], [0.15, 0.5]], { hasClicks: false }); // prettier-ignore
    director.loop = { from: 0, to: 0.2 };
    void director.play();
    // One update ends the reminder to call it, which runs on a real timer.
    director.update(performance.now());
    await until(mixer.context, mixer.context.currentTime + 1.1);
    director.dispose();
    const disposedAt = mixer.context.currentTime;
    await until(mixer.context, disposedAt + 0.4);

    for (const [name, [first, ...notes]] of (await heard()).played) {
      // The end of the loop cuts the long note, which runs into the first of the next pass.
      const expected = [0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85].map((time) => first.start + time);
      expect(worstMs(edgesOf(notes.slice(0, 4)), expected), name).toBeLessThan(2);
      expect(notes.at(-1).end, name).toBeLessThan(disposedAt + 0.1);
    }
    expect(warnings).toEqual([]);
  });

  test('after a fallback, the notes that were missed are not played, and the rest join with the sound', async () => {
    const mixer = await openMixer('the mixer');
    const { context } = mixer;
    const { director, heard } = await openBand(mixer, run(0, 30, 0.1), { duration: 3 });
    let suspendedAt;
    const steps = script(
      [0.1, () => context.suspend()],
      [
        (frame) => frame.driver === 'fallback' && frame.storyTime > 0.9,
        () => ((suspendedAt = context.currentTime), context.resume()),
      ],
      [(frame) => frame.driver === 'audio', () => undefined],
      [after(context, 0.35), () => director.stop()],
    );
    await perform(director, steps);
    const { clicks, played } = await heard();

    for (const [name, notes] of played) {
      const starts = startsOf(notes).filter((time) => time > suspendedAt + 0.01);
      expect(starts.length, name).toBeGreaterThanOrEqual(3);
      for (const start of starts) expect(clicks, name).toContainEqual(near(start));
    }
  });

  test("each of Tone's other instruments plays its notes, and none of those that a stop cancels", async () => {
    const mixer = await openMixer('the mixer');
    const envelope = { attack: 0, decay: 0.02, release: 0.01 };
    const voice = { envelope, filterEnvelope: envelope };
    const makers = {
      AMSynth: () => new Tone.AMSynth({ envelope }),
      DuoSynth: () => new Tone.DuoSynth({ voice0: voice, voice1: voice }),
      MembraneSynth: () => new Tone.MembraneSynth({ envelope }),
      MetalSynth: () => new Tone.MetalSynth({ envelope }),
      MonoSynth: () => new Tone.MonoSynth(voice),
      NoiseSynth: () => new Tone.NoiseSynth({ envelope }),
      PluckSynth: () => new Tone.PluckSynth({ resonance: 0.1, attackNoise: 10 }),
      PolySynth: () => new Tone.PolySynth(Tone.FMSynth, { envelope }),
    };
    const notes = [[0.15, 0.17], [0.25, 0.27], [0.7, 0.72], [0.8, 0.82]]; // prettier-ignore
    const { director, heard, warnings } = await openBand(mixer, notes, { makers });
    await Tone.getContext().workletsAreReady();
    await perform(director, script([0.3, () => director.stop()]));
    await until(mixer.context, mixer.context.currentTime + 0.5);
    const { clicks, played } = await heard();

    expect(warnings).toEqual([]);
    for (const [name, sounded] of played) expect(startsOf(sounded), name).toEqual([near(clicks[0]), near(clicks[2])]);
  });

  test('a note that slow motion lengthens goes on with its envelope, as if its release had never been handed over', async () => {
    const mixer = await openMixer('the mixer');
    const pad = { oscillator: { type: 'sine' }, envelope: { attack: 1, release: 0.001 } };
    const makers = { mono: () => new Tone.Synth(pad), poly: () => new Tone.PolySynth(Tone.Synth, pad) };
    const { director, heard } = await openBand(mixer, [[0, 0.45]], { makers, duration: 0.46 });
    await perform(director, script([0.05, () => director.setDilation(2)]));
    const { clicks, played } = await heard();

    expect(clicks[1] - clicks[0]).toBeGreaterThan(0.5);
    for (const [name, sounded] of played)
      expect(sounded, name).toEqual([
        { start: expect.closeTo(clicks[0], 1), end: near(clicks[1]), peak: near(clicks[1] - clicks[0]) },
      ]);
  });

  test('live dilation set at every frame neither doubles a note nor uses up the voices', async () => {
    const mixer = await openMixer('Tone');
    const { director, heard, warnings, instruments } = await openBand(mixer, run(0, 8, 0.08), { duration: 0.7 });
    instruments.poly.maxPolyphony = 4;
    await perform(director, ({ storyTime }) => director.setDilation(1 + storyTime));
    const { clicks, played } = await heard();

    expect(warnings).toEqual([]);
    for (const [name, notes] of played) {
      expect(worstMs(edgesOf(notes), clicks), name).toBeLessThan(2);
      expect(Math.max(...notes.map(({ peak }) => peak)), name).toBeLessThan(1.1);
    }
  });
});

test('a chord sounds whole on a PolySynth, and as one note on a synth with one voice', async () => {
  const mixer = await openMixer('the mixer');
  const chord = (instrument) => ({
    type: 'note',
    instrument,
    notes: [{ at: 0.1, to: 0.2, note: ['C6', 1500, 'G7'], velocity: 0.25 }],
  });
  const { director, heard, warnings } = await openBand(mixer, [], {
    hasClicks: false,
    tracks: ['mono', 'poly'].map(chord),
    duration: 0.25,
  });
  await perform(director);
  const { mono, poly } = Object.fromEntries((await heard()).played);
  expect([warnings, mono[0].peak, poly[0].peak]).toEqual([[], expect.closeTo(0.25, 1), expect.closeTo(0.75, 1)]);
});

test('an instrument that cannot play is a warning with its name, and the scene goes on', async () => {
  await openToneContext();
  const stray = INSTRUMENTS.mono();
  const mixer = await openMixer('the mixer');
  const tracks = ['lead', 'stray', 'gain', 'empty'].map((instrument) => ({
    type: 'note',
    instrument,
    notes: [{ at: 0, to: 60 }],
  }));
  const warningsOn = async (audio, count) => {
    const timeline = timelineOf({ tracks });
    await audio?.preload(timeline);
    const director = new Director(timeline, { audio });
    const warnings = [];
    director.warning$.subscribe(({ code, message }) => warnings.push(`${code}: ${message}`));
    playNotes(director, { stray, gain: new Tone.Gain(), empty: new Tone.Sampler() });
    const steps = script([() => warnings.length >= count, () => director.seek(59.9)]);
    expect(await perform(director, steps)).toBe('finished');
    return warnings;
  };
  expect(await warningsOn(mixer, 4)).toEqual(
    [
      /^missing-target: The instrument "lead" is missing.*"stray", "gain", "empty"/,
      /^bad-target: The instrument "stray" is not on the mixer's context/,
      /^bad-target: The instrument "gain" is not one of Tone's/,
      /^bad-target: The instrument "empty" left a note out: No available buffers/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(await warningsOn(undefined, 1)).toEqual([expect.stringMatching(/^no-audio: .*createMixer/)]);
});
