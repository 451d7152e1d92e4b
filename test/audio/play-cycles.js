// The page of leaks.page.test.js.
import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { timelineOf } from '../support/play.js';

const EXITS = ['stop', 'skip', 'dispose'];
const gameContext = new AudioContext();
const gameMixer = createMixer({ context: gameContext, limiter: true });

const track = (src, mode) => ({ type: 'audio', name: mode, mode, clips: [{ src, at: 0 }] });

/** Each plays a stream and a whole file until they are heard. By turns the mixer is the game's, new on its context, or new on its own. */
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
    do frame = director.update(await new Promise(requestAnimationFrame));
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
