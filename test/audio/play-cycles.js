// The page of leaks.page.test.js.
import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { timelineOf } from '../support/play.js';

const EXITS = ['stop', 'skip', 'dispose'];
const gameContext = new AudioContext();
const gameMixer = createMixer({ context: gameContext, limiter: true });

const track = (src, mode) => ({ type: 'audio', name: mode, mode, clips: [{ src, at: 0 }] });

/** On a busy machine a device can stand still, and a director would rightly warn of that. So frames wait for the device. */
async function nextFrameAfterAudio(context) {
  const { currentTime } = context;
  let timestamp;
  do timestamp = await new Promise(requestAnimationFrame);
  while (context.currentTime === currentTime);
  return timestamp;
}

/**
 * Each cycle plays a stream and a whole file until they are heard. The cycles take turns to use the game's mixer, a new
 * mixer on the game's context, and a new mixer with its own context.
 */
window.runCycles = async (count) => {
  const report = { heard: 0, warnings: [] };
  for (let cycle = 0; cycle < count; cycle++) {
    const kind = cycle % 4;
    const mixer = kind < 2 ? gameMixer : createMixer({ context: kind === 2 ? gameContext : undefined, limiter: true });
    const tracks = [track('/long/3600.wav', 'stretch'), track('/long/2.wav', 'trigger')];
    const timeline = timelineOf({ duration: 600, tracks });
    const director = new Director(timeline, {
      audio: mixer,
      audioTimeout: 60,
      waitForAudio: true,
      pauseWhenHidden: true,
    });
    director.warning$.subscribe(({ code }) => report.warnings.push(code));
    const outcome = director.play();
    let frame;
    do frame = director.update(await nextFrameAfterAudio(mixer.context));
    while (frame.storyTime === 0);
    if (frame.driver === 'audio') report.heard++;
    director[EXITS[cycle % EXITS.length]]();
    await outcome;
    director.dispose();
    if (mixer === gameMixer) mixer.unload(timeline);
    else mixer.dispose();
  }
  return report;
};
