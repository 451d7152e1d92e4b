// A random branching story: a plain description for the model, and documents with nested shots for the compiler.
//
// A story is a row of blocks. A block is a line, whose length depends on the language, and then a short tail. A place in
// a block is a number `u`: from 0 to 1 it is the share of the line, and above 1 it is 1 plus the seconds into the tail.
import { compileTimeline } from 'twopop';
import { pickWith, RATE } from './random-faults.js';

export const END = 1.3;
/** The door of a block opens between these two places. */
export const DOOR = [0.3, 0.6];
const LANGUAGES = ['en', 'de'];

/**
 * Each block has `seconds` for each language and `cues` in order. It may have a `wait`, which lasts from `u` to `to`, and
 * a `jump` at its end. A jump or a choice leads to a place `{ block, u }`, and a choice with no `goTo` goes straight on.
 */
export function randomStory(random) {
  for (;;) {
    const story = describe(random);
    const starts = story.blocks.map((_, block) => ({ block, u: 0 }));
    if (starts.every((start) => wayOut(story, start))) return story;
  }
}

function describe(random) {
  const pick = pickWith(random);
  const between = (least, most) => least + Math.floor(random() * (most - least + 1));
  const blocks = Array.from({ length: between(3, 7) }, (_, index) => {
    const u = pick([1.1, 1.1, 1.05]);
    const kind = pick([undefined, undefined, 'plain', 'question', 'question']);
    const wait = kind && {
      name: `wait${index}`,
      u,
      to: u === 1.1 ? u : END,
      choices: kind === 'question' ? [] : undefined,
    };
    if (wait?.to === END) wait.crossfade = pick([undefined, 0, 0.1]);
    // Nothing tells a game in time that a plain wait with a crossfade has timed out, so the model could not follow.
    if (wait && (wait.choices || wait.crossfade === undefined)) wait.timeout = pick([undefined, undefined, 0.05, 0.4]);
    const places = [0, 0.1 + 0.3 * random(), 0.5 + 0.4 * random(), 1, 1.15].filter(() => random() < 0.7);
    return {
      seconds: Object.fromEntries(LANGUAGES.map((language) => [language, between(2000, 6000) / RATE])),
      cues: places.map((u, row) => ({ u, name: `cue${index}_${row}`, kind: pick(['moment', 'state']) })),
      dilation: pick([1, 1, 1, 0.5, 3]),
      wait,
    };
  });

  /** A document holds the blocks from `first` up to `end`. Its `parts` are blocks and other documents. */
  const nest = (first, end, depth) => {
    const document = { id: `shot${depth}_${first}`, first, end, parts: [] };
    for (let block = first; block < end;) {
      const count = depth < 3 && random() < 0.3 ? between(1, end - block) : 0;
      if (count === 0) blocks[block].document = document;
      document.parts.push(count > 0 ? nest(block, block + count, depth + 1) : block);
      block += count || 1;
    }
    return document;
  };
  const main = nest(0, blocks.length, 0);

  blocks.forEach((from, index) => {
    // A document can name only its own places and those of its shots.
    const { first, end } = from.document;
    const places = blocks.flatMap(({ wait }, block) =>
      block < first || block >= end ? [] : [0, ...(wait?.choices ? [wait.u] : [])].map((u) => ({ block, u })),
    );
    // A jump goes back only to a question, so that no loop is endless.
    if (random() < 0.4) from.jump = pick(places.filter(({ block }) => block > index || blocks[block].wait?.choices));
    if (!from.wait?.choices) return;
    for (const name of ['a', 'b', 'c'].slice(0, between(1, 3)))
      from.wait.choices.push({ name, goTo: random() < 0.3 ? undefined : pick(places) });
    from.wait.default = pick(from.wait.choices).name;
  });
  return { blocks, main };
}

/** The parts of blocks that play from a place to the next question or the end, as `{ block, from, to }`. */
export function spansFrom({ blocks }, { block, u, isAnswered }) {
  const spans = [];
  while (block < blocks.length) {
    const { wait, jump } = blocks[block];
    if (wait?.choices && u <= wait.u && !isAnswered) return [...spans, { block, from: u, to: wait.to, question: wait }];
    spans.push({ block, from: u, to: END, isAnswered });
    ({ block, u } = jump ?? { block: block + 1, u: 0 });
    isAnswered = false;
  }
  return spans;
}

/** Where a choice of the question in a block leads. */
export function placeAfter({ blocks }, block, name) {
  const { choices, to } = blocks[block].wait;
  return choices.find((choice) => choice.name === name).goTo ?? { block, u: to, isAnswered: true };
}

/** Yields each series of spans that can follow a place, nearest first, with the choices that lead to it. */
export function* waysFrom(story, start) {
  const asked = new Set();
  const queue = [[start, []]];
  for (const [place, choices] of queue) {
    const spans = spansFrom(story, place);
    const { block, question } = spans.at(-1);
    yield { spans, choices, question };
    if (!question || asked.has(question)) continue;
    asked.add(question);
    for (const { name } of question.choices) queue.push([placeAfter(story, block, name), [...choices, name]]);
  }
}

/** The fewest choices that lead from a place to the end. */
export const wayOut = (story, start) => [...waysFrom(story, start)].find(({ question }) => !question)?.choices;

/** The timeline of a story in one language. */
export function compileStory({ blocks, main }, language) {
  const documents = {};
  const write = (document) => {
    const own = document.parts.filter((part) => typeof part === 'number');
    const shots = document.parts.filter((part) => typeof part !== 'number');
    const endOf = (part) => (part === undefined ? 0 : typeof part === 'number' ? `end${part}` : `${part.id}.end`);
    const startOf = (part) => endOf(document.parts[document.parts.indexOf(part) - 1]);
    const time = (block, u) =>
      u === END
        ? `end${block}`
        : u > 1
          ? `line${block}.end+${(u - 1).toFixed(2)}`
          : u === 1
            ? `line${block}.end`
            : `line${block}+${100 * u}%`;
    const nameOf = ({ block, u }, inside = document) => {
      const shot = inside.parts.find(({ first, end }) => first <= block && block < end);
      return shot ? `${shot.id}/${nameOf({ block, u }, shot)}` : u === 0 ? `line${block}` : `wait${block}`;
    };
    const list = (type, key, itemsOf, fields) => {
      const items = own.flatMap((block) => itemsOf(blocks[block], block) ?? []);
      return items.length > 0 ? { type, ...fields, [key]: items } : [];
    };
    const takes = (block) => Object.fromEntries(LANGUAGES.map((each) => [each, `${each}-${block}`]));
    for (const shot of shots) documents[shot.id] = write(shot);
    const tracks = [
      shots.length > 0
        ? { type: 'sequence', clips: shots.map((shot) => ({ id: shot.id, src: shot.id, at: startOf(shot) })) }
        : [],
      list(
        'dialogue',
        'lines',
        (_, block) => ({ id: `line${block}`, at: startOf(block), text: `${block}`, audio: takes(block) }),
        { name: 'talk', mode: 'varispeed' },
      ),
      list('audio', 'clips', (_, block) => ({ src: `tail-${block}`, at: time(block, 1) }), {
        name: 'tails',
        mode: 'varispeed',
        duck: false,
      }),
      list('marker', 'markers', (_, block) => ({ name: `end${block}`, at: `line${block}.end+0.3` })),
      list('cue', 'cues', ({ cues }, block) => cues.map(({ u, ...cue }) => ({ ...cue, at: time(block, u) }))),
      list('jump', 'jumps', ({ jump }, block) => jump && { at: time(block, END), goTo: nameOf(jump) }),
      list('wait', 'waits', ({ wait }, block) => {
        if (!wait) return undefined;
        const { u, to, choices, ...fields } = wait;
        const written = choices?.map(({ name, goTo }) => ({ name, goTo: goTo && nameOf(goTo) }));
        return { ...fields, at: time(block, u), to: to > u ? time(block, to) : undefined, choices: written };
      }),
      own.map((block) => ({
        type: 'property',
        target: `door${block}`,
        keys: DOOR.map((u, value) => ({ at: time(block, u), value })),
      })),
    ].flat();
    const dilation = own.flatMap((block) =>
      blocks[block].dilation === 1
        ? []
        : { from: time(block, 0.2), to: time(block, 0.5), dilation: blocks[block].dilation },
    );
    return JSON.parse(
      JSON.stringify({ version: 1, language: 'en', duration: endOf(document.parts.at(-1)), dilation, tracks }),
    );
  };
  const document = write(main);
  const audioLengths = Object.fromEntries(
    blocks.flatMap(({ seconds }, block) => [
      [`${language}-${block}`, seconds[language]],
      [`tail-${block}`, 0.3],
    ]),
  );
  return compileTimeline(document, { documents, audioLengths, language });
}

/** A file of a story. Its left channel over its right is the number of its block plus 1, through any fade. */
export function soundOf({ blocks }, src) {
  const [kind, block] = src.split('-');
  const length = Math.round((blocks[block].seconds[kind] ?? 0.3) * RATE);
  return { sampleRate: RATE, channels: [Number(block) + 1, 1].map((value) => new Float32Array(length).fill(value)) };
}
