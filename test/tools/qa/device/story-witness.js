// Gives each command to a director and to the model, and lists every difference between the two as a fault.
import { Director } from 'twopop';
import { compileStory } from './random-story.js';
import { StoryModel } from './story-model.js';

const TOLERANCE = 1e-6;
/** A fade out lasts 5 ms. More sound than this, in seconds, is heard as such. */
const LONGEST_FADE = 0.012;
/** The seconds for which a play's sound may go on after its picture has finished: the display lead, and a little. */
const LONGEST_RUN_OUT = 0.12;
/** The most passes of a range that the sound can be ahead of the picture. */
const MOST_EXTRA_WRAPS = 60;

export class StoryWitness {
  faults = [];
  log = [];
  /** What came up, to show that the scripts reach it. */
  seen = new Set();
  /** Called at the end of each handler, with the name of its stream. */
  onHandler;
  outcomes = [];
  hasHeard = false;
  /** Whether a seek or a restore has yet to be shown by a frame. */
  isMoved = false;
  #timelines = {};
  /** During an update, until the model has followed it: the state before that update. */
  #unchecked;
  #frame;
  #pathTime;
  /** The cue whose handler is running. */
  cue;
  #isAnnounced = false;
  #announcedMs = 0;
  /** Whether a seek or a restore has led to a wait, some of whose time may have passed already. */
  #wasMovedToWait = false;
  #checkedWait;
  #judgedSamples = 0;
  /** How many samples in a row have come from a block that is not on the path. */
  #straySamples = 0;
  /** The blocks on the path of the last play that finished, and the sample by which its sound must have ended. */
  #finished = { blocks: [], until: 0 };
  #lastMs;
  /** The length of the log just before the last frame. */
  #logged;
  /** How many commands and updates are running. */
  #depth = 0;
  #moves = 0;

  constructor(story, device, options) {
    Object.assign(this, { story, device, options });
    this.model = new StoryModel(story, 'en');
  }

  get isPlaying() {
    return ['loading', 'playing', 'waiting', 'paused'].includes(this.director.state);
  }

  /** Whether `choose` and `release` must act. They do only on a wait that the game has been told of. */
  get isAtAnnouncedWait() {
    return this.#isAnnounced && this.model.wait !== undefined;
  }

  /** Replaces the director, as loading a saved game in another page does. */
  open(language, onDirector) {
    this.director?.dispose();
    this.model.language = language;
    this.bind = Object.fromEntries(this.story.blocks.map((_, block) => [`door${block}`, 0]));
    const timeline = (this.#timelines[language] ??= compileStory(this.story, language));
    const director = (this.director = new Director(timeline, { ...this.options, bind: this.bind, revert: true }));
    onDirector?.(director);
    director.observe({ onMove: () => (this.#pathTime = director.status.pathTime) });
    this.#frame = director.update(this.device.nowMs);
    director.cue$.subscribe((cue) => this.#handle('cue', () => this.#checkCue(cue), cue));
    director.choice$.subscribe((choice) => this.#handle('choice', () => this.#checkChoice(choice)));
    director.wait$.subscribe((wait) => this.#handle('wait', () => this.#checkWait(wait)));
    director.warning$.subscribe(({ code, message }) =>
      code === 'handler-failed' ? this.fault(message) : this.seen.add(code),
    );
  }

  /** Runs a command. `change` does to the model what `give` must do to the director. */
  command(change, give) {
    this.judgeSound();
    const { model } = this;
    const [wait, index] = [model.wait, model.state.index];
    change?.(model);
    if (model.wait !== wait || model.state.index !== index) this.#isAnnounced = false;
    this.#depth++;
    const announced = this.director.wait;
    give?.(this.director);
    // Inside a handler of `wait$`, the next wait is announced at once, though it is emitted only after that handler.
    if (this.director.wait !== announced) this.#checkWait(this.director.wait);
    if (--this.#depth === 0) this.#checkRest();
  }

  /** Notes a seek or a restore. Until the next frame, `director.wait` may be out of date. */
  forgetWait() {
    this.#isAnnounced = false;
    this.#announcedMs = -Infinity;
    this.#wasMovedToWait = this.model.wait !== undefined;
    this.isMoved = true;
    this.#moves++;
  }

  draw(nowMs) {
    const { director, model } = this;
    const [wasPlaying, state, timeLeft, wait] = [this.isPlaying, director.state, director.timeLeft, director.wait];
    const [moves, logged] = [this.#moves, this.log.length];
    const wasSteady =
      !this.isMoved && state === 'waiting' && this.#frame.state === 'waiting' && this.#logged === this.log.length;
    this.judgeSound();
    this.#unchecked = wasPlaying && { state };
    this.#depth++;
    const frame = director.update(nowMs);
    this.#depth--;
    const isUntouched = Boolean(this.#unchecked);
    this.#followFrame(false);
    this.isMoved = this.#moves > moves;
    for (const word of [frame.driver, frame.state]) this.seen.add(word);
    this.#checkRest();
    if (frame.state === 'finished' && wasPlaying && !model.isAtEnd) this.fault('it finished before the end');
    if (frame.state === 'finished' && wasPlaying) {
      const until = this.#judgedSamples + LONGEST_RUN_OUT * this.device.recording.sampleRate;
      this.#finished = { blocks: model.state.spans.map(({ block }) => block), until };
    }
    if (!this.isPlaying && frame.timeScale !== 1) this.fault('the time scale is left changed');
    if (this.isPlaying && frame.state !== 'loading' && !this.isMoved) {
      if (director.wait?.name !== model.wait?.name)
        this.fault(`the wait is ${director.wait?.name}, not ${model.wait?.name}`);
      this.#isAnnounced = director.wait !== undefined;
      const counted = wasSteady && isUntouched && director.wait === wait ? timeLeft - director.timeLeft : NaN;
      if (Math.abs(counted - (nowMs - this.#lastMs) / 1000) > TOLERANCE) this.fault(`a timeout counted ${counted} s`);
      if (director.timeLeft === 0 && frame.state !== 'paused' && isUntouched) this.fault('a wait has not timed out');
    }
    const isCounted = isUntouched && this.#logged === this.log.length && !['paused', 'loading'].includes(frame.state);
    if (isCounted) model.crossfadeMs -= nowMs - this.#lastMs;
    [this.#lastMs, this.#logged] = [nowMs, logged];
    if (isUntouched && this.isPlaying) this.#checkPicture();
  }

  /** What has been rendered since the last call must come from blocks that the choices lead through. */
  judgeSound() {
    const { sampleRate, channels } = this.device.recording;
    const [left, right] = channels;
    const isOnPath = [];
    if (this.isPlaying) for (const { block } of this.model.state.spans) isOnPath[block] = true;
    for (let i = this.#judgedSamples; i < left.length; i++) {
      const ratio = right[i] > 0.2 ? left[i] / right[i] - 1 : NaN;
      const block = Math.round(ratio);
      const isSteady = Math.abs(ratio - block) < 1e-3;
      this.hasHeard ||= isSteady;
      const ending = i < this.#finished.until ? this.#finished.blocks : [];
      // Two plays at once have twice the level, and the ratio is then the mean of their two blocks.
      const isTwoPlays = ending.length > 0 && Math.abs(right[i] - 2) < 1e-3;
      const isTaken = isTwoPlays
        ? ending.some((last) => isOnPath[2 * block - last])
        : isOnPath[block] || ending.includes(block);
      this.#straySamples = isSteady && !isTaken ? this.#straySamples + 1 : 0;
      if (this.#straySamples === Math.round(LONGEST_FADE * sampleRate)) this.fault(`block ${block} is heard`);
    }
    this.#judgedSamples = left.length;
  }

  fault(text) {
    this.faults.push(`${this.device.nowMs.toFixed()} ms: ${text}`);
  }

  #handle(stream, check, cue = this.cue) {
    this.#followFrame(stream === 'cue');
    check();
    const outer = this.cue;
    this.cue = cue;
    if (this.#depth > 0) this.onHandler?.(stream);
    this.cue = outer;
  }

  /** Moves the model by the present frame's delta. The first handler of the frame calls this, before any command. */
  #followFrame(hasCue) {
    const before = this.#unchecked;
    this.#unchecked = undefined;
    if (!before) return;
    const { model, director } = this;
    const { storyTime } = this.#frame;
    const delta = model.isStanding ? 0 : this.#frame.delta;
    // A frame that is held for the sound, or for a wait on another engine, need not fire the cues that are due.
    const isHeld = before.state === 'paused' || director.state === 'loading' || model.isStanding;
    if (hasCue || delta > 0 || !isHeld) {
      const [wait, index] = [model.wait, model.state.index];
      const saved = model.state.leaving && structuredClone([model.state, model.expected]);
      for (let wraps = 0; wraps <= MOST_EXTRA_WRAPS; wraps++) {
        if (wraps > 0) [model.state, model.expected] = structuredClone(saved);
        const leftOver = model.play(delta, wraps, director.choices);
        // A late wrap and the next asking of the same question differ only in the time along the path.
        if (saved && Math.abs(model.pathTime - this.#pathTime) + leftOver > TOLERANCE) continue;
        if (leftOver > TOLERANCE) this.fault(`the delta is ${leftOver} s too long`);
        if (wraps > 0) this.seen.add('late wrap');
        break;
      }
      if (model.wait !== wait || model.state.index !== index) this.#isAnnounced = false;
    }
    if (!(Math.abs(storyTime - model.storyTime) < TOLERANCE))
      this.fault(`the picture is at ${storyTime}, and its deltas lead to ${model.storyTime}`);
  }

  #checkCue({ name, skipped }) {
    const expected = this.model.expected.shift()?.name;
    if (name !== expected) this.fault(`the cue ${name} fired, and the next should be ${expected}`);
    if (skipped) this.seen.add('skipped cue');
  }

  #checkChoice({ name, wait, timedOut }) {
    const { model } = this;
    if (timedOut) this.#timeOut(name);
    const expected = model.expectedChoices.shift();
    if (`${wait} ${name}` !== expected) this.fault(`${wait} ${name} was chosen, and the next should be ${expected}`);
  }

  #checkWait(wait) {
    const { model } = this;
    const isTimeout = this.isAtAnnouncedWait && this.isPlaying && wait?.name !== model.wait.name && this.#depth === 1;
    if (isTimeout && !model.wait.choices && this.director.wait === wait) this.#timeOut(undefined);
    // A handler's command may have moved the story on before this handler was told of the wait.
    if (!wait || wait !== this.director.wait || (this.isMoved && wait === this.#checkedWait)) return;
    this.#checkedWait = wait;
    if (wait.name !== model.wait?.name) return this.fault(`${wait.name} was announced at ${model.wait?.name}`);
    const offered = wait.choices?.map(({ name }) => name);
    if (String(offered) !== String(model.offered)) this.fault(`[${offered}] are offered, not [${model.offered}]`);
    if (!this.#isAnnounced && !this.#wasMovedToWait) this.#announcedMs = this.device.nowMs;
    this.#wasMovedToWait = false;
    this.#isAnnounced = true;
  }

  #timeOut(choice) {
    const { model } = this;
    const waited = (this.device.nowMs - this.#announcedMs) / 1000;
    if (!(waited + TOLERANCE >= model.wait?.timeout)) return this.fault(`a wait timed out after ${waited} s`);
    if (choice !== undefined && choice !== model.fallback)
      this.fault(`a timeout took ${choice}, not ${model.fallback}`);
    this.seen.add(choice === undefined ? 'timeout' : choice === model.wait.default ? 'default' : 'hidden default');
    model.leave(choice);
    this.#isAnnounced = false;
  }

  /** Checks what must hold whenever no handler is running. */
  #checkRest() {
    const { director, model } = this;
    const lost = [...model.expected.splice(0).map(({ name }) => name), ...model.expectedChoices.splice(0)];
    if (lost.length > 0) this.fault(`the game was not told of [${lost}]`);
    if (!this.isPlaying) return;
    if (!(Math.abs(director.storyTime - model.storyTime) < TOLERANCE))
      this.fault(`the story is at ${director.storyTime}, not ${model.storyTime}`);
    if (String(director.choices) !== String(model.choices))
      this.fault(`the choices are [${director.choices}], not [${model.choices}]`);
  }

  #checkPicture() {
    const { director, model } = this;
    const { spans, index, u } = model.state;
    this.story.blocks.forEach((_, block) => {
      const [door, values] = [this.bind[`door${block}`], model.doorValues(block)];
      if (model.crossfadeMs > 0 && values.at(-1) > 0) return;
      if (!values.some((value) => Math.abs(door - value) < 1e-4)) this.fault(`door ${block} is ${door}, not ${values}`);
    });
    // A short line stays on screen for a moment after it has ended.
    const shown = director.subtitles.map(({ text }) => Number(text));
    const spoken = spans.slice(0, index + 1).findLast(({ from }) => from === 0).block;
    if (u < 1 - TOLERANCE ? String(shown) !== String(spoken) : shown.some((block) => block !== spoken))
      this.fault(`the lines [${shown}] are shown, and the last one spoken is ${spoken}`);
  }
}
