import { stall } from './stepped-audio.js';
import * as Tone from 'tone';
import { Director } from 'twopop';
import { driveTransport } from 'twopop/tone';
import { describe, expect, test } from 'vitest';
import { timelineOf } from '../../support/play.js';
import { clicksAt, INSTRUMENTS, perform, worstMs } from './band.js';
import { after, openMixer, recordAll, script, sounds, until } from './rig.js';

/** The mixer clicks at each tenth of a story second, and so does a loop of sixteenths on the Transport. */
async function openMetronomes({ tracks = [], ...fields }) {
  const mixer = await openMixer('Tone', { limiter: true });
  const tenths = Array.from({ length: fields.duration * 10 }, (_, index) => index / 10);
  const timeline = timelineOf({ ...fields, tracks: [...tracks, clicksAt(tenths)] }, { audioLengths: { click: 0.001 } });
  await mixer.preload(timeline);
  const transport = Tone.getTransport().set({ bpm: 150, loop: true, loopEnd: 0.25 });
  const synth = INSTRUMENTS.mono();
  const calledFor = [];
  const played = [];
  new Tone.Loop((time) => {
    calledFor.push(time);
    played.push(Math.round(transport.getTicksAtTime(time) / 48));
    synth.triggerAttackRelease('C7', 0.001, time);
  }, '16n').start(0);
  const recording = await recordAll(mixer.output, synth);
  const director = new Director(timeline, { audio: mixer });
  const letGo = driveTransport(director, transport);
  const heard = async () =>
    (await recording()).map((signal) => sounds(signal, { gap: 0.0003 }).map(({ start }) => start));
  return { context: mixer.context, transport, director, heard, letGo, calledFor, played };
}

const settingsOf = (transport) => [transport.state, transport.bpm.value, transport.loop];

describe("Tone's Transport", () => {
  test('takes jumps and an answer with the mixer, and plays no beat that is jumped over', async () => {
    const { director, heard, played } = await openMetronomes({
      duration: 5,
      tracks: [
        {
          type: 'jump',
          jumps: [
            { at: 0.3, goTo: 2 },
            { at: 1.25, goTo: 4.8 },
          ],
        },
        { type: 'wait', waits: [{ name: 'ask', at: 2.2, choices: [{ name: 'back', goTo: 1 }] }] },
      ],
    });
    await perform(director, script([({ state }) => state === 'waiting', () => director.choose('back')]));
    const [clicks, beats] = await heard();

    expect(played).toEqual([0, 1, 2, 20, 21, 10, 11, 12, 48, 49]);
    expect(worstMs(beats, clicks)).toBeLessThan(2);
  });

  test('beats with the mixer through ramps, steps, live dilation, a pause, seeks, a loop and a wait', async () => {
    const { context, transport, director, heard, played } = await openMetronomes({
      duration: 61,
      dilation: [
        { from: 0.05, to: 0.35, speed: 0.3, ramp: 0.12 },
        { from: 60.097, to: 60.103, speed: 0.1 },
      ],
      tracks: [{ type: 'wait', waits: [{ name: 'door', at: 60.7 }] }],
    });
    let positionAtRest;
    const steps = script(
      [0.3, () => director.setDilation(0.7, { ramp: 0.1 })],
      [0.5, () => director.pause()],
      [after(context, 0.2), () => director.resume()],
      [0.9, () => (director.pause(), director.seek(30))],
      [after(context, 0.3), () => ((positionAtRest = transport.position), director.resume())],
      [30.05, () => ((director.loop = { from: 60, to: 60.6 }), director.seek(60))],
      [60.3, () => undefined],
      [({ storyTime }) => storyTime < 60.3, () => (director.loop = false)],
      [({ state }) => state === 'waiting', () => director.release()],
    );
    expect(await perform(director, steps)).toBe('finished');
    const [clicks, beats] = await heard();

    // The mixer's fade at a break may let one more click through, so each beat is held to the nearest.
    const worst = 1000 * Math.max(...beats.map((beat) => Math.min(...clicks.map((click) => Math.abs(click - beat)))));
    console.info(`${beats.length} beats, within ${worst.toFixed(3)} ms of the clicks`);
    expect(worst).toBeLessThan(2);
    expect(beats.length).toBeGreaterThan(25);
    const jumps = played.filter((tenth, index) => tenth !== played[index - 1] + 1);
    expect([jumps.join(), played.at(-1)]).toEqual(['0,300,600,600', 609]);
    expect([positionAtRest, ...settingsOf(transport)]).toEqual(['18:3:0', 'stopped', 150, true]);
  });

  test('keeps its place through a stall in a ramp', async () => {
    const { director, heard, calledFor } = await openMetronomes({
      duration: 0.5,
      dilation: [{ from: 0.05, to: 0.35, speed: 0.4, ramp: 0.15 }],
    });
    await perform(director, script([0.01, () => stall(0.2)]));
    const [clicks] = await heard();
    expect(worstMs(calledFor, clicks)).toBeLessThan(2);
  });

  test('has its own tempo again after each exit from slow motion, and then runs by itself', async () => {
    const { context, transport, director, letGo, calledFor } = await openMetronomes({
      duration: 9,
      dilation: [{ at: 0, speed: 0.5 }],
    });
    for (const exit of [() => director.skip(), () => director.stop(), letGo]) {
      void director.play();
      while (transport.state !== 'started') await new Promise(requestAnimationFrame);
      expect(transport.bpm.value).toBeCloseTo(75, 3);
      exit();
      expect(settingsOf(transport)).toEqual(['stopped', 150, true]);
    }
    director.dispose();
    calledFor.length = 0;
    transport.start();
    await until(context, context.currentTime + 0.3);
    expect(calledFor[1] - calledFor[0]).toBeCloseTo(0.1, 4);
  });

  test('keeps the tempo changes that the game has scheduled, for after the play', async () => {
    const { transport, director, heard, calledFor } = await openMetronomes({ duration: 0.5 });
    const now = transport.now();
    transport.bpm
      .setValueAtTime(150, now + 100)
      .linearRampToValueAtTime(50, now + 200)
      .setValueAtTime(70, now + 300);
    await perform(director, script([0.1, () => transport.bpm.setValueAtTime(90, now + 400)]));
    expect(worstMs(calledFor, (await heard())[0])).toBeLessThan(2);
    const tempos = [50, 150, 250, 350, 450].map((seconds) => transport.bpm.getValueAtTime(now + seconds));
    expect(tempos).toEqual([150, 100, 50, 70, 90].map((bpm) => expect.closeTo(bpm, 6)));
  });

  test('beats with the mixer although the game sets another tempo during the play, and has that one after it', async () => {
    const { transport, director, heard, calledFor } = await openMetronomes({ duration: 0.6 });
    await perform(director, script([0.1, () => (transport.bpm.value = 60)]));
    expect(worstMs(calledFor, (await heard())[0])).toBeLessThan(2);
    expect(transport.bpm.value).toBeCloseTo(60, 6);
  });
});
