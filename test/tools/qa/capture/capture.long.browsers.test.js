import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { exportVideo, recordTrace, startCapture } from 'twopop/qa';
import { expect, inject, onTestFinished, test } from 'vitest';
import { commands } from 'vitest/browser';
import { toDataUrl } from '../../../../lib/tools/qa/result-files.ts';
import { openContext, playThrough, record } from '../../../support/browsers/browser.js';
import { timelineOf } from '../../../support/play.js';
import { differenceDb, mono } from '../../../support/render.js';
import { pink } from '../../../support/signals.js';
import { BEEP, beepTrack, flashTrack, judgeFlashes, outOfSync } from '../flash-and-beep.js';

const TIMES = [0.4, 0.8, 1.2, 1.6];
const canEncode = inject('browser') !== 'webkit';

async function startGame(tracks = []) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 161, height: 91 });
  const context2d = canvas.getContext('2d');
  const card = { flash: 0 };
  const audio = createMixer({ context: await openContext(), load: () => BEEP, limiter: true });
  const timeline = timelineOf({ duration: 2, tracks: [beepTrack(TIMES), flashTrack(TIMES), ...tracks] });
  const director = new Director(timeline, { audio, bind: { card }, audioTimeout: 20 });
  let request = requestAnimationFrame(function tick(now) {
    request = requestAnimationFrame(tick);
    director.update(now);
    context2d.fillStyle = card.flash ? '#fff' : '#000';
    context2d.fillRect(0, 0, 161, 91);
  });
  onTestFinished(() => (cancelAnimationFrame(request), audio.dispose()));
  return { director, canvas };
}

const decode = async (video) => commands.decodeVideo(await toDataUrl(video));

test.runIf(canEncode && inject('hasFfmpeg'))(
  'in a capture, as ffmpeg decodes it, each flash starts with the first frame that was posed after its beep',
  async () => {
    const { director, canvas } = await startGame();
    const capture = await startCapture(director, { canvas });
    const recorder = recordTrace(director);
    await director.play();
    const { flashes, beeps } = await decode(await capture.stop());
    expect(beeps).toHaveLength(4);
    const judged = judgeFlashes(
      flashes,
      TIMES.map((at, index) => ({ at, heardAt: beeps[index] })),
      recorder.save(),
    );
    console.info(
      `flash after beep: ${judged.map(({ lateMs, errorMs }) => (lateMs + errorMs).toFixed(1)).join(', ')} ms`,
    );
    expect(outOfSync(judged)).toEqual([]);
  },
);

test.runIf(canEncode && inject('hasFfmpeg'))(
  'an export has its flashes and its beeps at their own times, and leaves the director its mixer',
  async () => {
    const { director, canvas } = await startGame();
    const { flashes, beeps, frames } = await decode(await exportVideo(director, { canvas, fps: 10 }));
    expect([frames, flashes.map(({ seconds }) => seconds)]).toEqual([20, TIMES]);
    expect(beeps).toEqual(TIMES.map((time) => expect.closeTo(time, 2.4)));

    director.play();
    await expect
      .poll(() => director.options.audio.getSourcePlayPosition(director.playingId), { timeout: 20_000 })
      .toBeGreaterThan(0);
  },
);

test.runIf(canEncode && inject('hasFfmpeg'))(
  'an export has the flashes and the beeps of the choices that it is given, and then those of the defaults',
  async () => {
    const choices = [
      { name: 'back', goTo: 0.7 },
      { name: 'on', goTo: 1.5 },
    ];
    const { director, canvas } = await startGame([
      { type: 'wait', waits: [{ name: 'ask', at: 1, default: 'on', choices }] },
    ]);
    const { flashes, beeps, frames } = await decode(
      await exportVideo(director, { canvas, fps: 10, choices: ['back'] }),
    );
    const times = [0.4, 0.8, 1.1, 1.4];
    expect([frames, flashes.map(({ seconds }) => seconds)]).toEqual([18, times]);
    expect(beeps).toEqual(times.map((time) => expect.closeTo(time, 2.4)));
  },
);

test.skipIf(canEncode)('WebKitGTK, whose encoder can crash the page, is refused by name', async () => {
  const { director, canvas } = await startGame();
  await expect(startCapture(director, { canvas })).rejects.toThrow(/WebKitGTK.*Use a current Chrome/);
  await expect(exportVideo(director, { canvas })).rejects.toThrow(/WebKitGTK.*Use a current Chrome/);
});

test.runIf(canEncode)('work that cannot be done is refused with the reason', async () => {
  const { director, canvas } = await startGame();
  await expect(startCapture({})).rejects.toThrow('needs a Director');
  await expect(startCapture(director)).rejects.toThrow('no canvas to record');
  await expect(startCapture(director, { canvas, mix: {} })).rejects.toThrow('must be an AudioNode');
  await expect(exportVideo(director, { canvas, fps: 0 })).rejects.toThrow('fps must be from 1 to 240');
  await expect((await startCapture(new Director(director.timeline), { canvas })).stop()).rejects.toThrow('update()');

  const exporting = (onFrame) => exportVideo(director, { canvas, onProgress: (_, share) => share > 0.05 && onFrame() });
  await expect(exporting(() => director.seek(1.9))).rejects.toThrow('moved the cinematic');
  await expect(exporting(() => director.skip())).rejects.toThrow('skipped before its end');
});

test('flipping the bypass 100 times changes no sample that the worklet plays, and repeats no cue', async () => {
  const noise = pink();
  const audio = createMixer({ context: await openContext(), load: () => mono(noise) });
  onTestFinished(() => audio.dispose());
  const recorded = await record(audio.output);
  const cues = Array.from({ length: 30 }, (_, index) => ({ at: (index + 1) / 10, name: String(index) }));
  const timeline = timelineOf({
    duration: 3,
    tracks: [
      { type: 'audio', clips: [{ src: 'noise', at: 0 }] },
      { type: 'cue', cues },
    ],
  });
  const fired = [];
  let flips = 0;
  let listening;
  // A director that went on without a device that stalls would then move the sound, whatever the bypass did.
  const { codes } = await playThrough(
    timeline,
    { audio, waitForAudio: true, audioTimeout: 20 },
    ({ storyTime }, director) => {
      listening ??= director.cue$.subscribe(({ name }) => fired.push(name));
      for (; flips < Math.min(100, Math.floor(storyTime * 40)); flips++) director.bypass = !director.bypass;
    },
  );
  expect([flips, fired]).toEqual([100, cues.map(({ name }) => name)]);

  console.info(`warnings while flipping: ${codes.join(', ') || 'none'}`);
  const output = await recorded();
  const middle = noise.subarray(4800, 2.8 * 48000);
  const start = output.findIndex((_, at) => [0, 1, 2, 3].every((i) => output[at + i] === middle[i]));
  expect([start > 0, differenceDb(output.subarray(start), middle)]).toEqual([true, -Infinity]);
});
