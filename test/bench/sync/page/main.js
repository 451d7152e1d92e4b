import { showLamps } from './lamps.js';
import { PLAYERS } from './players.js';

/** A device that is still starting would count against the players that do not wait for it. */
const WARM_UP = 1;
const LATE_FRAME = 0.05;
/** Long enough for the flash before it to reach the screen. */
const STALL_DELAY = 0.1;
/** How long to wait for the last beep, where the latency is not known. */
const LONGEST_LATENCY = 1;

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

async function stall(seconds) {
  await sleep(STALL_DELAY);
  requestAnimationFrame(() => {
    for (const until = performance.now() + seconds * 1000; performance.now() < until;);
  });
}

let player;
/** On the wall clock, of each frame that drew a flash. They explain the result, and are no part of it. */
const frameTimes = [];

window.bench = {
  async prepare(name, score, caption) {
    const lamps = showLamps(document.querySelector('canvas'), score.beeps.length, caption);
    player = await PLAYERS[name](score, (index) => {
      lamps.light(index);
      frameTimes[index] = (performance.timeOrigin + document.timeline.currentTime) / 1000;
      if (score.stalls[index]) stall(score.stalls[index]);
    });
    await player.context.resume();
    await sleep(WARM_UP / 2);
    if (score.startsIdle) lamps.rest(WARM_UP / 2);
    else stall(LATE_FRAME);
    await sleep(WARM_UP / 2);
  },

  async play() {
    const { context, play, warnings = [] } = player;
    await play();
    // To ask Firefox can deadlock the tab, which must not be charged to a player that never asks.
    const outputLatency = navigator.userAgent.includes('Firefox') ? undefined : context.outputLatency;
    await sleep(outputLatency ?? LONGEST_LATENCY);
    return { outputLatency, warnings, frameTimes };
  },
};
