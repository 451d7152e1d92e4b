/** A fade out of what was playing lasts 5 ms. More stale sound than this, in seconds, is heard as such. */
const LONGEST_FADE = 0.012;
/** How far the sound being rendered may be behind the picture, in real seconds: the display lead, and a little. */
const STALE = 0.12;
const TOLERANCE = 1e-6;

/** Draws a director's frames, works out on its own what they should show, and lists every departure as a fault. */
export class Witness {
  faults = [];
  log = [];
  /** The drivers, states and warnings that came up, to show that the scripts reach them. */
  seen = new Set();
  storyTime = 0;
  bypassedSeconds = 0;
  hasLostSound = false;

  #fired = [];
  #outcomes = [];
  #loop = false;
  /** The last range that was looped, even if the loop has been ended since. */
  #lastRange;
  /** Sound is judged against this story time, or not at all while it is undefined. */
  #floor = 0;
  /** The earliest that a loop may have taken the sound back to. */
  #loopedTo = Infinity;
  #loopEndedMs = Infinity;
  #leastOffset = 0;
  #leastDilation = 1;
  #judgedFrames = 0;
  #frame;
  #lastMs;

  constructor(director, device, mixer) {
    Object.assign(this, { director, device, mixer, timeline: director.timeline });
    director.cue$.subscribe(({ name }) => this.#fired.push(name));
    director.warning$.subscribe(({ code }) => {
      this.seen.add(code);
      this.hasLostSound ||= code === 'audio-unavailable';
    });
  }

  get isPlaying() {
    return ['loading', 'playing', 'paused'].includes(this.director.state);
  }

  play() {
    this.storyTime = this.#floor = 0;
    this.#outcomes.push(this.director.play());
  }

  seek(storyTime) {
    if (!this.isPlaying) return;
    this.director.seek(storyTime);
    this.storyTime = this.#floor = storyTime;
  }

  loop(range) {
    this.director.loop = this.#loop = range;
    if (range) this.#lastRange = range;
    this.#loopedTo = Math.min(this.#loopedTo, range ? range.from : Infinity);
    this.#loopEndedMs = range ? Infinity : Math.min(this.#loopEndedMs, this.device.nowMs);
  }

  dilate(dilation, ramp) {
    this.director.setDilation(dilation, { ramp });
    this.#leastDilation = Math.min(this.#leastDilation, dilation);
  }

  end(command) {
    const isSkipped = this.isPlaying && command === 'skip';
    this.director[command]();
    this.#expectCues(isSkipped ? ['end'] : []);
    if (this.director.timeScale.value !== 1) this.#fault(`${command} left the time scale changed`);
  }

  replay(command) {
    this.end(command);
    this.play();
  }

  draw(now) {
    const wasPlaying = this.isPlaying;
    this.#judgeSound(wasPlaying);
    const frame = (this.#frame = { ...this.director.update(now) });
    for (const word of [frame.driver, frame.state, frame.sync]) this.seen.add(word);
    if (this.director.bypass) this.bypassedSeconds += (now - (this.#lastMs ?? now)) / 1000;
    this.#lastMs = now;
    if (!(frame.delta >= 0 && frame.timeScale > 0)) this.#fault(`a frame is ${JSON.stringify(frame)}`);
    if (!this.isPlaying && frame.timeScale !== 1) this.#fault('the time scale is left changed');
    if (!wasPlaying) return this.#expectCues([]);

    this.#expectCues(this.#walk(frame));
    if (Math.abs(frame.storyTime - this.storyTime) > TOLERANCE) {
      this.#fault(`the picture is at ${frame.storyTime}, and its deltas lead to ${this.storyTime}`);
    }
    this.storyTime = frame.storyTime;
    // The bypass lets the picture run ahead of the sound on purpose, and the sound then has to catch up.
    const isLevel = frame.driver === 'audio' && frame.sync !== 'holding' && frame.delta > 0;
    if (frame.driver === 'bypass') this.#floor = undefined;
    else if (this.#floor !== undefined || isLevel) this.#floor = frame.storyTime;
  }

  /** With every fault mended for some seconds, the sound must be driving again. */
  expectSync(isExact) {
    const { driver, sync, state, storyTime } = this.#frame;
    if (!this.isPlaying || (sync === 'holding' && this.#floor === undefined)) return;
    if (driver !== 'audio' || state !== 'playing') return this.#fault(`the sound did not return: ${driver}, ${state}`);
    const { sampleRate, channels } = this.device.recording;
    const [left, right] = channels.map((samples) => samples[Math.floor(this.device.heardContextTime * sampleRate)]);
    if (!(right > 0.5)) return this.#fault('the picture follows a silence');
    const error = this.timeline.runningTime(storyTime) - this.timeline.runningTime(left / right - 1);
    if (isExact && Math.abs(error) > 0.002) this.#fault(`the picture is ${error} s from the sound`);
    this.seen.add(isExact ? 'exact sync' : 'sync');
  }

  async expectOver() {
    if (this.isPlaying) return this.#fault(`it hangs, ${this.director.state} at ${this.storyTime}`);
    const outcomes = await Promise.race([Promise.all(this.#outcomes), new Promise((resolve) => setImmediate(resolve))]);
    if (!outcomes) this.#fault('a promise of play() never settles');
  }

  /** Moves the story on by a frame's delta, through the loop, and gives the cues on the way. */
  #walk({ delta, storyTime }) {
    const cues = [];
    const pass = (to) => {
      for (const { at, name } of this.timeline.cues) if (at > this.storyTime && at <= to) cues.push(name);
    };
    const loop = this.#lastRange;
    // A pass that the sound had already started when the loop was ended is played too.
    const mayBeLate = loop && this.device.nowMs < this.#loopEndedMs + 5000;
    const latePasses = mayBeLate ? Math.round((this.storyTime + delta - storyTime) / (loop.to - loop.from)) : 0;
    let passes = this.#loop ? Infinity : latePasses;
    while (passes-- > 0 && this.storyTime <= loop.to && this.storyTime + delta >= loop.to) {
      pass(loop.to);
      delta -= loop.to - this.storyTime;
      this.storyTime = loop.from;
    }
    pass(storyTime);
    this.storyTime += delta;
    return cues;
  }

  #expectCues(names) {
    const fired = this.#fired.splice(0);
    if (fired.join() !== names.join()) this.#fault(`the cues were [${fired}], and should be [${names}]`);
  }

  /** What was rendered since the last frame must not be older than what that frame showed. */
  #judgeSound(isPlaying) {
    const { sampleRate, channels } = this.device.recording;
    const [left, right] = channels;
    const from = this.#judgedFrames;
    this.#judgedFrames = left.length;
    this.#leastOffset = Math.min(this.#leastOffset, this.mixer.audioOffset);
    if (this.device.nowMs > this.#loopEndedMs + 5000 && this.#frame?.delta > 0) this.#loopedTo = Infinity;
    if (isPlaying && this.#floor === undefined) return;

    const slack = (STALE - this.#leastOffset) / this.#leastDilation;
    // The picture finishes early by the display lead, and the sound plays on to the same end.
    const hasFinished = this.director.state === 'finished';
    const { duration } = this.timeline;
    const floor = hasFinished ? duration : Math.min(this.#floor, this.#loopedTo);
    const shown = (isPlaying || hasFinished) && this.timeline.runningTime(floor);
    const oldest = shown === false ? Infinity : this.timeline.storyTime(Math.max(0, shown - slack)) - 0.01;
    const newest = hasFinished ? duration : Infinity;
    let stale = 0;
    for (let i = from; i < left.length; i++) {
      const position = left[i] / right[i] - 1;
      if (right[i] > 0.1 && (position < oldest || position > newest)) stale++;
    }
    if (stale > LONGEST_FADE * sampleRate) this.#fault(`${stale} stale samples, with the picture at ${this.storyTime}`);
  }

  #fault(text) {
    this.faults.push(`${this.device.nowMs.toFixed()} ms: ${text}`);
  }
}
