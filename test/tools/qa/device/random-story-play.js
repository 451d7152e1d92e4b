// One random play of a random branching story, under the faults of the virtual device.
import { polledClock } from 'twopop';
import { createMixer } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';
import { settle } from '../../../support/virtual-device.js';
import { FAULTS, pickWith, randomOf, randomSettings } from './random-faults.js';
import { placeAfter, randomStory, soundOf, spansFrom, wayOut, waysFrom } from './random-story.js';
import { StoryWitness } from './story-witness.js';

/** The real seconds in which every story can be played to its end, even in bypass and after the longest audio timeout. */
const LONGEST_ENDING = 60;

/** What the game does, from outside or from a handler. Each takes the play. */
const COMMANDS = {
  answer: (play) => answer(play, play.pick),
  hide({ witness, story, pick, random }) {
    const { name, choices } = pick(story.blocks.flatMap(({ wait }) => (wait?.choices ? wait : []))) ?? {};
    if (!choices) return;
    const [choice, wait, hides] = [pick(choices).name, pick([name, undefined]), random() < 0.7];
    const keys = story.blocks.map((_, block) => `${wait ?? `wait${block}`} ${choice}`);
    witness.command(
      ({ state }) => (state.hidden = [...state.hidden.filter((key) => !keys.includes(key)), ...(hides ? keys : [])]),
      (director) => director[hides ? 'hideChoice' : 'showChoice'](choice, wait),
    );
  },
  skip: ({ witness }) =>
    witness.command(
      (model) => model.skip(),
      (director) => director.skip(),
    ),
  skipLine: ({ witness }) =>
    witness.command(
      (model) => model.skipLine(),
      (director) => director.skipLine(),
    ),
  inAdvance(play) {
    const choices = choicesAhead(play);
    play.witness.command(
      (model) => model.answerInAdvance(choices),
      (director) => director.play({ choices }),
    );
  },
  seek({ witness, places, pick, random }) {
    const { model, cue } = witness;
    const { block, u } = pick(places);
    const place = { block, u: u ?? pick([0, random(), random()]) };
    const time = model.timeOf(place);
    // A cue's handler that seeks a little ahead does not get the cues of its frame again. A test of its own shows that.
    const isBehind = model.state.spans.some((span, index) => index <= model.state.index && span.block === block);
    if (cue && isBehind && time + 1e-6 >= cue.at) return;
    witness.command(undefined, (director) => {
      director.seek(time);
      model.seek(place, director.choices);
      witness.forgetWait();
    });
  },
  loop({ witness, places, pick, random }) {
    const lines = places.filter(({ u }) => u === undefined);
    const [first, last] = [pick(lines).block, pick(lines).block].sort();
    const range = {
      from: { block: first, u: 0.05 + 0.4 * random() },
      to: { block: pick([first, last]), u: 0.65 + 0.3 * random() },
    };
    setLoop(witness, pick([false, true, range, range]));
  },
  save(play) {
    const { director, model } = play.witness;
    const state = structuredClone({
      ...model.state,
      owed: [...model.expected, ...model.state.owed],
      leaving: undefined,
    });
    play.saved = { text: JSON.stringify(director.save()), state };
  },
  restore({ witness, saved }) {
    if (!saved || witness.model.expected.length > 0) return;
    witness.command(undefined, (director) => restore(witness, director, saved));
  },
  pause: ({ witness }) => witness.director.pause(),
  resume: ({ witness }) => witness.director.resume(),
  dilate: ({ witness, random }) => witness.director.setDilation(4 ** (2 * random() - 1), { ramp: random() }),
};

/** What the game does only between frames. */
const ACTIONS = {
  bypass: ({ witness: { director } }) => (director.bypass = !director.bypass),
  replay: (play) => (play.witness.command(undefined, (director) => director.stop()), start(play)),
  reload(play) {
    const { witness, pick } = play;
    if (!play.saved || play.random() < 0.5) COMMANDS.save(play);
    witness.judgeSound();
    witness.open(pick(['en', 'de']), play.onDirector);
    witness.seen.add(witness.model.language);
    restore(witness, witness.director, play.saved);
    witness.outcomes.push(witness.director.play());
  },
};

function answer({ witness }, choose) {
  const { model, director } = witness;
  // After a seek, the game's `wait` is out of date until the next frame.
  if (witness.isMoved) return;
  const offered = director.wait?.choices?.map(({ name }) => name) ?? [];
  const choice = choose(offered);
  const leave = () => witness.isAtAnnouncedWait && model.leave(choice ?? (model.wait.choices && model.fallback));
  if (witness.isAtAnnouncedWait && model.wait.to > model.wait.u)
    witness.seen.add(model.wait.crossfade === undefined ? 'repeat' : 'crossfade');
  witness.command(leave, () => (choice === undefined ? director.release() : director.choose(choice)));
  if (
    new Set(model.state.spans.filter(({ question }) => question).map(({ block }) => block)).size <
    model.state.answers.length
  )
    witness.seen.add('hub');
}

/** Random answers to the next few open questions. */
function choicesAhead({ witness, story, pick, random }) {
  const choices = [];
  for (let last = witness.model.open; last?.question && choices.length < 3 && random() < 0.8;) {
    choices.push(pick(last.question.choices).name);
    last = spansFrom(story, placeAfter(story, last.block, choices.at(-1))).at(-1);
  }
  return choices;
}

function setLoop(witness, loop) {
  const { model } = witness;
  const written = loop.from ? { from: model.timeOf(loop.from), to: model.timeOf(loop.to) } : loop;
  witness.command(
    () => model.setLoop(loop),
    (director) => (director.loop = written),
  );
}

function restore(witness, director, { text, state }) {
  witness.model.state = structuredClone(state);
  witness.forgetWait();
  witness.seen.add('restore');
  director.restore(JSON.parse(text));
}

function start(play) {
  const { witness } = play;
  witness.judgeSound();
  witness.model.restart();
  const choices = play.random() < 0.3 ? choicesAhead(play) : [];
  witness.command(
    (model) => model.answerInAdvance(choices),
    (director) => witness.outcomes.push(director.play({ choices })),
  );
}

/** Another engine, which plays one recording of the whole story whenever the device is running. */
function otherEngine(device) {
  let [positionMs, sinceMs, dilation, isPlaying] = [0, 0, 1, false];
  const set = (change) => (value) => {
    const nowMs = device.context.currentTime * 1000;
    if (isPlaying) positionMs += (nowMs - sinceMs) / dilation;
    sinceMs = nowMs;
    return change(value);
  };
  return polledClock({
    positionMs: set(() => positionMs),
    play: set((ms) => void ([positionMs, isPlaying] = [ms, true])),
    pause: set(() => void (isPlaying = false)),
    stop: set(() => void (isPlaying = false)),
    seek: set((ms) => void (positionMs = ms)),
    setDilation: set((value) => void (dilation = value)),
  });
}

function setUp(random) {
  const pick = pickWith(random);
  const story = randomStory(random);
  const settings = randomSettings(random);
  const device = new VirtualDevice(settings);
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  const [late, missing] = [0, 1].map(() => `${pick(['en', 'tail'])}-${Math.floor(random() * 20)}`);
  const load = async (src) => {
    if (src === late) await arrival;
    if (src === missing) throw new Error('404');
    return soundOf(story, src);
  };
  const mixer = createMixer({ context: device.context, load, limiter: false, streamAbove: pick([0.5, 60, 60]) });
  const clock = pick(['mixer', 'mixer', 'mixer', 'mixer', 'engine', 'no clock']);
  const audio = { mixer, engine: otherEngine(device) }[clock];
  const options = { audio, displayLead: pick([0, undefined]), waitForAudio: random() < 0.2 };
  const witness = new StoryWitness(story, device, options);
  witness.seen.add(clock);
  if (story.blocks.some(({ document }) => /^shot[23]/.test(document.id))) witness.seen.add('shot in a shot');
  /** The lines and the questions that play can reach. */
  const places = [...waysFrom(story, { block: 0, u: 0 })].flatMap(({ spans }) =>
    spans.flatMap(({ block, from, question }) =>
      [from === 0 ? { block } : [], question ? { block, u: question.u } : []].flat(),
    ),
  );
  return {
    random,
    pick,
    story,
    places,
    device,
    mixer,
    options,
    arrive,
    witness,
    get director() {
      return witness.director;
    },
  };
}

/** Plays the seed's script to the end. Gives what went wrong, and what the play went through. */
export async function randomStoryPlay(seed, onDirector) {
  const play = Object.assign(setUp(randomOf(seed)), { onDirector });
  const { witness } = play;
  try {
    await playScript(play);
  } catch (error) {
    witness.fault(error.stack);
  }
  witness.director?.dispose();
  play.mixer.dispose();
  return witness;
}

async function playScript(play) {
  const { random, pick, device, witness, story } = play;
  const act = (table, name, where = '') => {
    witness.log.push(`${device.nowMs.toFixed()} ms: ${name}${where}`);
    table[name](play, random());
  };
  const run = async (seconds, afterFrame) => {
    await settle();
    for (const now of device.frames(seconds)) {
      witness.draw(now);
      if (witness.faults.length > 0 || !witness.isPlaying) return;
      afterFrame?.();
    }
  };

  const [eagerness, handlerShare] = [pick([0.01, 0.05, 0.5]), pick([0, 0.1, 0.4])];
  let handlerCommands = 30;
  witness.onHandler = (stream) => {
    while (witness.isPlaying && random() < handlerShare && handlerCommands-- > 0) {
      witness.seen.add(`${stream} handler`);
      act(COMMANDS, random() < 0.3 ? 'answer' : pick(Object.keys(COMMANDS)), ` in ${stream}$`);
    }
  };
  witness.open('en', play.onDirector);
  start(play);
  for (let steps = Math.floor(random() * 20); steps > 0 && witness.faults.length === 0; steps--) {
    await run(random() ** 2 * 0.7, () => witness.director.wait && random() < eagerness && act(COMMANDS, 'answer'));
    const table = pick([COMMANDS, COMMANDS, COMMANDS, FAULTS, FAULTS, ACTIONS]);
    if (witness.isPlaying) act(table, pick(Object.keys(table)));
    else act(ACTIONS, 'replay');
  }

  witness.onHandler = undefined;
  const { director, model } = witness;
  witness.log.push(`${device.nowMs.toFixed()} ms: the ending`);
  setLoop(witness, false);
  for (const name of new Set(story.blocks.flatMap(({ wait }) => wait?.choices?.map((choice) => choice.name) ?? [])))
    witness.command(
      ({ state }) => (state.hidden = state.hidden.filter((key) => !key.endsWith(name))),
      () => director.showChoice(name),
    );
  director.resume();
  director.setDilation(1);
  if (play.options.waitForAudio) {
    play.arrive();
    Object.assign(device, { frozen: false, starved: false, state: 'running' }).gesture();
  }
  const skips = random() < 0.4;
  const goOn = () => {
    if (director.wait)
      answer(play, (offered) =>
        offered.length > 0 ? wayOut(story, { block: model.block, u: model.wait.u })[0] : undefined,
      );
    if (skips && witness.isPlaying) COMMANDS.skip(play);
  };
  for (let seconds = 0; witness.isPlaying && witness.faults.length === 0 && seconds < LONGEST_ENDING; seconds++)
    await run(1, goOn);
  if (witness.hasHeard) witness.seen.add('sound');
  if (witness.isPlaying) return witness.fault(`it hangs, ${director.state} at ${director.storyTime}`);
  const settled = await Promise.race([Promise.all(witness.outcomes), new Promise((resolve) => setImmediate(resolve))]);
  if (!settled) witness.fault('a promise of play() never settles');
}
