// What a director must do with a random story. It steps through the story's description, and uses none of twopop's code.
import { DOOR, END, placeAfter, spansFrom } from './random-story.js';

/** Rounding, in seconds. */
const TINY = 1e-8;
/** How far before the end of a loop `skipLine` stops. */
const BEFORE_LOOP_END = 2e-6;

export class StoryModel {
  /** Everything that a snapshot must hold. It is plain data, and the same in each language. */
  state;
  /** The cues that must fire next, in order. */
  expected = [];
  /** The choices that the game must be told of next. */
  expectedChoices = [];
  /** What is left of a crossfade out of a wait, during which a door lags behind its keys. */
  crossfadeMs = 0;

  constructor(story, language) {
    Object.assign(this, { story, language });
    this.state = { hidden: [], loop: false };
    this.restart();
  }

  /**
   * `spans` are the parts of blocks that the answers lead through, up to the next open question. The story is at `u` in
   * the span `index`, where the cues before `cue` have fired. `answers` have a `name`, and say whether it was `asked` for.
   */
  restart(answers = []) {
    Object.assign(this.state, { answers, owed: [], leaving: undefined });
    this.#layOut();
    this.#moveTo(0, 0);
  }

  get block() {
    return this.state.spans[this.state.index].block;
  }

  get storyTime() {
    return this.timeOf({ block: this.block, u: this.state.u });
  }

  /** The story seconds from the start to here, along the spans. */
  get pathTime() {
    const { spans, index, u } = this.state;
    const lengthOf = ({ block, from, to }, row) =>
      this.timeOf({ block, u: row < index ? to : u }) - this.timeOf({ block, u: from });
    return spans.slice(0, index + 1).reduce((sum, span, row) => sum + lengthOf(span, row), 0);
  }

  /** The wait that the story is at or in. */
  get wait() {
    const wait = this.#waitAhead;
    return wait && this.#secondsTo(wait.u) < TINY ? wait : undefined;
  }

  get isStanding() {
    return this.wait !== undefined && this.wait.to === this.wait.u;
  }

  get isAtEnd() {
    const { spans, index, u } = this.state;
    return index === spans.length - 1 && u === END && !spans[index].question;
  }

  /** The question at which the known way ends, and its block. */
  get open() {
    const last = this.state.spans.at(-1);
    return last.question && last;
  }

  get choices() {
    const { answers, spans, index } = this.state;
    return answers.filter(({ asked }, row) => asked || row < spans[index].answered).map(({ name }) => name);
  }

  get offered() {
    const { name, choices } = this.wait;
    return choices?.map((choice) => choice.name).filter((choice) => !this.state.hidden.includes(`${name} ${choice}`));
  }

  /** The choice that a timeout takes. */
  get fallback() {
    const { offered, wait } = this;
    return offered.length === 0 || offered.includes(wait.default) ? wait.default : offered[0];
  }

  timeOf({ block, u }) {
    const { blocks } = this.story;
    let start = 0;
    for (let before = 0; before < block; before++) start += blocks[before].seconds[this.language] + END - 1;
    return start + Math.min(1, u) * blocks[block].seconds[this.language] + Math.max(0, u - 1);
  }

  /** The values that a block's door may have. */
  doorValues(block) {
    const { spans, index, u } = this.state;
    if (block === this.block && spans[index].from === 0 && u > DOOR[0])
      return [Math.min(1, (u - DOOR[0]) / (DOOR[1] - DOOR[0]))];
    const last = spans.findLastIndex((span, row) => row < index && span.block === block && span.from === 0);
    if (last < 0) return [0];
    // A shot that is entered again starts from its first keys.
    const { document } = this.story.blocks[block];
    const hasGoneBack = spans.some((span, row) => row > last && row <= index && span.block <= spans[row - 1].block);
    return hasGoneBack && document !== this.story.main ? [0, 1] : [1];
  }

  /**
   * Plays some seconds of story. A range that has just stopped repeating is repeated `extraWraps` times more, as it is if
   * the sound had wrapped already. `choicesAtWrap` are those that lead to the start of a loop which spans a question.
   * Returns the seconds that are left over at a wait or at the end.
   */
  play(seconds, extraWraps, choicesAtWrap) {
    const { state } = this;
    this.expected.push(...state.owed.splice(0));
    for (;;) {
      const span = state.spans[state.index];
      const wait = this.#waitAhead;
      const leaving = state.leaving?.index === state.index ? state.leaving : undefined;
      const loopEnd = this.#loopEnd;
      const stop = Math.min(span.to, wait?.to ?? END, loopEnd ?? END, leaving?.to ?? END);
      const distance = this.#secondsTo(stop);
      if (seconds < distance - TINY) {
        this.#pass(this.#placeAfter(seconds), true);
        return 0;
      }
      seconds -= distance;
      this.#pass(stop, true);
      if (stop === leaving?.to) {
        if (extraWraps-- > 0) this.#moveTo(leaving.start, leaving.from, state.isReleased);
        else state.leaving = undefined;
        continue;
      }
      if (stop === wait?.to && wait.to === wait.u) return seconds;
      if (stop === wait?.to) this.#moveTo(state.index, wait.u);
      else if (stop === loopEnd || (this.isAtEnd && state.loop === true)) {
        if (state.loop === true) this.restart();
        else if (this.#loopStart === undefined) this.seek(state.loop.from, choicesAtWrap, 0);
        else this.#moveTo(this.#loopStart, state.loop.from.u);
        if (seconds < TINY) return seconds;
      } else if (this.isAtEnd) return seconds;
      else this.#moveTo(state.index + 1);
    }
  }

  /** Goes to a place. The director decides which `choices` lead there, and this throws if they do not. */
  seek({ block, u }, choices, current = this.state.index) {
    const { state } = this;
    const holds = (span) => span.block === block && span.from <= u && u <= span.to && !span.isAnswered;
    const passes = state.spans.flatMap((span, index) => (holds(span) ? index : []));
    const sameLeg = (index) => state.spans[index].leg <= state.spans[current].leg;
    let index = block + u === 0 ? 0 : (passes.findLast(sameLeg) ?? passes[0]);
    if (index === undefined) {
      const kept = choices.findIndex((name, row) => name !== state.answers[row]?.name);
      state.answers = choices.map((name, row) => (row < kept ? state.answers[row] : { name, asked: true }));
      this.#layOut();
      index = state.spans.findIndex((span) => holds(span) && span.answered === choices.length);
      if (index < 0) throw new Error(`the choices [${choices}] do not lead to the place of a seek`);
    } else {
      const firstAsked = state.answers.findIndex(({ asked }, row) => asked && row >= state.spans[index].answered);
      if (firstAsked >= 0) state.answers = state.answers.slice(0, firstAsked);
      this.#layOut();
    }
    Object.assign(state, { owed: [], leaving: undefined });
    this.#moveTo(index, u);
    this.#leaveEndedSpans();
  }

  setLoop(loop) {
    const { state } = this;
    const { spans, index } = state;
    const end = spans.findIndex((span, row) => row >= index && span.block === state.loop.to?.block && span.from === 0);
    const start = end < 0 ? undefined : this.#loopStartFor(end);
    if (start !== undefined && (end > index || state.u < state.loop.to.u))
      state.leaving = { index: end, to: state.loop.to.u, start, from: state.loop.from.u };
    state.loop = loop;
  }

  /** Leaves the present wait, with a choice if it is a question. */
  leave(name) {
    const { state, wait } = this;
    if (name !== undefined) state.answers.push({ name, asked: true });
    if (name !== undefined) this.expectedChoices.push(`${wait.name} ${name}`);
    state.isReleased = true;
    this.#layOut();
    if (wait.crossfade > 0) this.crossfadeMs = 1000 * wait.crossfade;
    if (wait.crossfade !== undefined) this.#skip(state.index, END);
    else if (wait.to > wait.u) state.leaving = { index: state.index, to: wait.to, start: state.index, from: wait.u };
    this.#leaveEndedSpans();
  }

  answerInAdvance(names) {
    const { state, wait } = this;
    state.answers.push(...names.map((name) => ({ name, asked: false })));
    this.#layOut();
    if (wait?.choices && wait.to > wait.u)
      state.leaving = { index: state.index, to: wait.to, start: state.index, from: wait.u };
    this.#leaveEndedSpans();
  }

  /** Returns whether the skip ends the play. */
  skip() {
    const { open, state } = this;
    if (!open || this.wait?.name !== open.question.name || state.index < state.spans.length - 1)
      this.#skip(state.spans.length - 1, open?.question.u ?? END);
    return !open;
  }

  skipLine() {
    if (this.#secondsTo(1) < TINY) return;
    const loopEnd = this.#loopEnd - BEFORE_LOOP_END / this.story.blocks[this.block].seconds[this.language];
    this.#skip(this.state.index, loopEnd > this.state.u + TINY ? loopEnd : 1);
  }

  /** The wait of the present span, unless it has been released or was answered in advance. */
  get #waitAhead() {
    const { spans, index, answers, isReleased } = this.state;
    const { block, from, question, answered } = spans[index];
    const { wait } = this.story.blocks[block];
    if (!wait || isReleased || from > wait.u) return undefined;
    return !wait.choices || (question && answered === answers.length) ? wait : undefined;
  }

  /** Where the game's loop ends, if that is ahead in the present span. */
  get #loopEnd() {
    const { loop, u } = this.state;
    return loop.to?.block === this.block && u <= loop.to.u ? loop.to.u : undefined;
  }

  get #loopStart() {
    return this.#loopStartFor(this.state.index);
  }

  /** The span in which the loop that ends in the span `end` starts, if no jump or question lies between them. */
  #loopStartFor(end) {
    const { spans, loop } = this.state;
    const start = spans.findIndex(
      ({ leg, block, from }) => leg === spans[end].leg && block === loop.from.block && from === 0,
    );
    return start < 0 ? undefined : start;
  }

  #layOut() {
    const { story, state } = this;
    let [place, leg] = [{ block: 0, u: 0 }, 0];
    state.spans = [];
    for (let answered = 0; answered <= state.answers.length; answered++) {
      for (const span of spansFrom(story, place)) {
        state.spans.push({ ...span, answered, leg });
        if (span.question || story.blocks[span.block].jump) leg++;
      }
      if (answered < state.answers.length)
        place = placeAfter(story, state.spans.at(-1).block, state.answers[answered].name);
    }
  }

  #moveTo(index, u = this.state.spans[index].from, isReleased = false) {
    const { cues } = this.story.blocks[this.state.spans[index].block];
    Object.assign(this.state, { index, u, isReleased, cue: cues.filter((cue) => cue.u < u).length });
  }

  #leaveEndedSpans() {
    const { state } = this;
    while (state.u >= state.spans[state.index].to && !this.wait && state.index < state.spans.length - 1)
      this.#moveTo(state.index + 1);
  }

  /** Moves on within the span. A play fires the cues up to and at `u`, and a skip only the state cues before it. */
  #pass(u, isPlay) {
    const { state } = this;
    const { cues } = this.story.blocks[this.block];
    state.u = u;
    for (; state.cue < cues.length && this.#secondsTo(cues[state.cue].u) < (isPlay ? TINY : -TINY); state.cue++)
      if (isPlay || cues[state.cue].kind === 'state') this.expected.push(cues[state.cue]);
  }

  #skip(index, u) {
    const { state } = this;
    this.expected.push(...state.owed.splice(0).filter(({ kind }) => kind === 'state'));
    state.leaving = undefined;
    while (state.index < index) {
      this.#pass(state.spans[state.index].to, false);
      this.#moveTo(state.index + 1);
    }
    this.#pass(u, false);
  }

  #secondsTo(u) {
    return this.timeOf({ block: this.block, u }) - this.storyTime;
  }

  #placeAfter(seconds) {
    const length = this.story.blocks[this.block].seconds[this.language];
    const offset = this.storyTime - this.timeOf({ block: this.block, u: 0 }) + seconds;
    return offset < length ? offset / length : 1 + offset - length;
  }
}
