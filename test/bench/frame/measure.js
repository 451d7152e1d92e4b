// One measurement, in a process of its own, since what an engine has run before changes how it compiles the rest.
import { Session } from 'node:inspector/promises';
import { compileTimeline } from 'twopop';
import { median } from '../table.js';
import { barePlayer, threePlayer, twopopPlayer } from './players.js';
import { differenceOf, documentOf } from './scenes.js';
import { SHOT_SECONDS, shotPlayer, startSequence } from './sequences.js';

const ROUNDS = 15;
// Multiples of six, so that both players stop at the same time.
const FRAMES = 120;
const WARM_UP_FRAMES = 12_000;

function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function draw(player, frames) {
  for (let frame = 0; frame < frames; frame++) {
    player.wind?.();
    player.update();
  }
}

function microsecondsPerFrame(player) {
  let total = 0;
  for (let frame = 0; frame < FRAMES; frame++) {
    player.wind?.();
    total += milliseconds(player.update);
  }
  return (1000 * total) / FRAMES;
}

/** By V8's allocation profiler, which also sees what has been collected. */
async function bytesPerFrame(player) {
  const session = new Session();
  session.connect();
  const everything = { includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true };
  await session.post('HeapProfiler.startSampling', { samplingInterval: 256, ...everything });
  draw(player, FRAMES);
  const { profile } = await session.post('HeapProfiler.stopSampling');
  session.disconnect();
  const bytesIn = ({ callFrame: { functionName }, selfSize, children }, isDrawing) => {
    if (functionName === 'wind') return 0;
    const counts = isDrawing || functionName === 'draw';
    return children.reduce((sum, child) => sum + bytesIn(child, counts), counts ? selfSize : 0);
  };
  return bytesIn(profile.head, false) / FRAMES;
}

/** The players take turns, so that they meet the same load. A ratio is to the first, and the median of the rounds'. */
function race(players) {
  // They share their code, unless there are only the two rivals.
  players.forEach((player, index) => draw(player, index === 0 || players.length === 2 ? WARM_UP_FRAMES : FRAMES));
  const rounds = Array.from({ length: ROUNDS }, () => players.map(microsecondsPerFrame));
  for (const player of players) player.check?.();
  return players.map((_, index) => ({
    microseconds: median(rounds.map((round) => round[index])),
    ratio: median(rounds.map((round) => round[index] / round[0])),
  }));
}

const MEASURES = {
  async againstThree(shape) {
    const players = [threePlayer(shape), await twopopPlayer(shape)];
    const results = race(players);
    const difference = differenceOf(...players.map(({ scene }) => scene));
    if (!shape.ease && !shape.clock && !(difference <= 1e-3)) throw new Error(`The poses differ by ${difference}.`);
    for (const [index, player] of players.entries()) {
      const rounds = [await bytesPerFrame(player), await bytesPerFrame(player), await bytesPerFrame(player)];
      results[index].bytes = median(rounds);
    }
    return results;
  },
  async growth({ shapes, player }) {
    return race(await Promise.all(shapes.map({ twopop: twopopPlayer, three: threePlayer, bare: barePlayer }[player])));
  },
  /** One shot by itself, and then the second and the last but one of a sequence. */
  async shots(shape) {
    const players = [shotPlayer({}, 0), shotPlayer(shape, 1), shotPlayer(shape, shape.shots - 2)];
    for (const player of players) draw(player, WARM_UP_FRAMES);
    const results = race(players);
    for (const [index, player] of players.entries()) results[index].bytes = await bytesPerFrame(player);
    return results;
  },

  /** Plays a sequence through. Every tenth shot ends with a question, whose answer leads on to the next shot. */
  cutsAndChoices(shape) {
    const waits = Array.from({ length: shape.shots / 10 - 1 }, (_, index) => {
      const at = (index + 1) * 10 * SHOT_SECONDS;
      return { name: `question${index}`, at, choices: [{ name: 'on', goTo: at }] };
    });
    const { director, update, check } = startSequence({ ...shape, tracks: [{ type: 'wait', waits }] });
    const [cuts, choices] = [[], []];
    const shotNow = () => Math.floor(director.storyTime / SHOT_SECONDS);
    while (shotNow() < shape.shots - 1) {
      const shot = shotNow();
      if (director.storyTime === waits[choices.length]?.at)
        choices.push(milliseconds(() => (director.choose('on'), update())));
      else {
        const cost = milliseconds(update);
        if (shotNow() > shot) cuts.push(cost);
      }
    }
    check(shape.shots - 1);
    return { cut: median(cuts), earlyChoice: median(choices.slice(0, 3)), lateChoice: median(choices.slice(-3)) };
  },

  compiling(shape) {
    const text = JSON.stringify(documentOf(shape));
    const parsing = milliseconds(() => JSON.parse(text));
    const document = JSON.parse(text);
    const [first, ...later] = Array.from({ length: 8 }, () => milliseconds(() => compileTimeline(document)));
    return { first, later: median(later), parsing };
  },
};

console.log(JSON.stringify(await MEASURES[process.argv[2]](JSON.parse(process.argv[3]))));
