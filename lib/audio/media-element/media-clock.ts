import { NoSoundWarning, reasonOf, type Warning } from '../../core/index.js';
import { BLOCKED, type BuiltInEngine, type ClockSource, engineClock } from '../../runtime/index.js';

/** Values of `readyState`, `networkState` and `MediaError.code`, whose classes Node lacks. */
const HAVE_METADATA = 1;
const HAVE_CURRENT_DATA = 2;
const NETWORK_EMPTY = 0;
const NETWORK_NO_SOURCE = 3;
const MEDIA_ERR_DECODE = 3;
const MEDIA_ERR_SRC_NOT_SUPPORTED = 4;

/** Chromium throws for a rate outside 1/16 to 16, and Firefox clamps such a rate. */
const RATE_LIMIT = 16;
/** At a rate outside 1/8 to 8, Firefox keeps playing but mutes the sound. */
const FIREFOX_MUTES_BEYOND = 8;
/** A position within this many seconds of a seekable range counts as inside the range. */
const SEEK_SLACK = 0.05;

const LOADING = /* @__PURE__ */ new NoSoundWarning(
  'audio-timeout',
  (consequence) => `The media element did not load or seek in time, ${consequence}. It joins when it has.`,
);
const STARVED = /* @__PURE__ */ new NoSoundWarning(
  'audio-stalled',
  (consequence) => `The media element has run out of data, ${consequence}. It joins when it has buffered more.`,
);
const UNSEEKABLE = /* @__PURE__ */ new NoSoundWarning(
  'audio-unavailable',
  (consequence) =>
    `The media element cannot seek to where the picture is, ${consequence}. Serve the file with range requests, or as a blob.`,
);
const NO_SOURCE = /* @__PURE__ */ new NoSoundWarning(
  'fetch-failed',
  (consequence) =>
    `The media element has no source that it can play, ${consequence}. Check its src or its source elements.`,
);
const BAD_RATE = /* @__PURE__ */ new NoSoundWarning(
  'bad-dilation',
  (consequence) =>
    `The browser refuses the playback rate that this dilation needs, ${consequence} while it lasts. Keep the authored dilation times the live one within 16, or use createMixer().`,
);
const MUTED: Warning = {
  code: 'bad-dilation',
  message:
    'Firefox mutes a media element that is more than 8 times slower or faster than normal. Keep the dilation within that, or use createMixer().',
};

/**
 * Makes a clock source of an audio or video element, whose file is the whole soundtrack from story time 0. The
 * director plays, pauses and seeks it, and slows it through `playbackRate` at unchanged pitch. When a play ends, the
 * element is paused and its settings are put back.
 *
 * @example
 * ```ts
 * const director = new Director(timeline, { audio: mediaClock(new Audio('/intro.ogg')) });
 * ```
 */
export function mediaClock(element: HTMLMediaElement): ClockSource {
  // Not `instanceof`: an element from another frame has another class.
  const { play, readyState } = (element as Partial<HTMLMediaElement> | null | undefined) ?? {};
  if (typeof play !== 'function' || typeof readyState !== 'number') {
    throw new TypeError('mediaClock needs an audio or video element. For a URL, pass new Audio(url).');
  }
  return engineClock((warn) => new MediaEngine(element, warn));
}

/** Controls a media element for the length of one play. */
class MediaEngine implements BuiltInEngine {
  /**
   * The rate changes only in steps, because each change fires an event and sends a message to the browser's media
   * thread.
   */
  readonly dilationStep = 0.05;
  readonly dilationLead = 0.05;
  activeWarning: Warning | undefined;

  readonly #original: Pick<HTMLMediaElement, 'playbackRate' | 'preservesPitch' | 'loop'>;
  /** The reason why the last `play()` was rejected. */
  #rejection: Warning | undefined;
  #error: Warning | undefined;
  #plays = 0;
  /** The target of a seek that was made before the element knew its seekable ranges. */
  #uncheckedSeconds: number | undefined;
  #isUnreachable = false;
  #isSourceless = false;
  #isRateRefused = false;
  #rate = 1;
  #isStopped = false;

  constructor(
    private readonly element: HTMLMediaElement,
    private readonly warn: (warning: Warning) => void,
  ) {
    const { playbackRate, preservesPitch, loop } = element;
    this.#original = { playbackRate, preservesPitch, loop };
    element.preservesPitch = true;
    element.loop = false;
  }

  positionMs(): number {
    const { readyState, currentTime } = this.element;
    return readyState < HAVE_METADATA ? -1 : currentTime * 1000;
  }

  /**
   * The duration, or infinity while it is unknown. With 0 the caller would delay `play()`, but that call starts the
   * load, and may need the user gesture that is under way.
   */
  durationMs(): number {
    return this.element.duration * 1000 || Infinity;
  }

  fault(): Warning | undefined {
    const { error, networkState, readyState, seeking } = this.element;
    if (error) return this.#error?.cause === error ? this.#error : (this.#error = explainError(this.element, error));
    if (this.#rejection) return this.#rejection;
    // An element reports no source until the script that set its source returns, so the state must be seen twice.
    const wasSourceless = this.#isSourceless;
    this.#isSourceless = networkState === NETWORK_EMPTY || networkState === NETWORK_NO_SOURCE;
    if (this.#isSourceless && wasSourceless) return NO_SOURCE;
    if (this.#isRateRefused) return BAD_RATE;
    if (readyState < HAVE_METADATA) return LOADING;
    if (this.#uncheckedSeconds !== undefined) this.seek(this.#uncheckedSeconds * 1000);
    if (this.#isUnreachable) return UNSEEKABLE;
    if (seeking) return LOADING;
    return readyState === HAVE_CURRENT_DATA && !this.element.ended ? STARVED : undefined;
  }

  play(): void {
    this.#applyRate();
    if (this.#isUnreachable || this.#isRateRefused) return;
    const play = ++this.#plays;
    this.#rejection = undefined;
    this.element.play().catch((cause: unknown) => {
      if (play === this.#plays) this.#rejection = explainRejection(cause);
    });
  }

  pause(): void {
    this.element.pause();
  }

  seek(ms: number): void {
    const { element } = this;
    const seconds = ms / 1000;
    const isKnown = element.readyState >= HAVE_METADATA;
    this.#uncheckedSeconds = isKnown ? undefined : seconds;
    this.#isUnreachable = isKnown && !canReach(element, seconds);
    if (this.#isUnreachable) element.pause();
    else element.currentTime = seconds;
  }

  setDilation(dilation: number): void {
    if (this.#isStopped) return;
    this.#rate = 1 / dilation;
    this.#applyRate();
  }

  stop(): void {
    this.#isStopped = true;
    this.element.pause();
    Object.assign(this.element, this.#original);
  }

  #applyRate(): void {
    const rate = this.#rate;
    // A product of dilations that is meant to be 16 may be a rounding error more.
    const factor = Math.fround(Math.max(rate, 1 / rate));
    this.#isRateRefused = factor > RATE_LIMIT;
    // No property shows the muting, so the user agent is checked.
    const isMuted =
      factor > FIREFOX_MUTES_BEYOND && typeof navigator !== 'undefined' && navigator.userAgent.includes('Firefox/');
    this.activeWarning = isMuted && !this.#isRateRefused ? MUTED : undefined;
    if (this.#isRateRefused || this.element.playbackRate === rate) return;
    try {
      this.element.playbackRate = Math.min(RATE_LIMIT, Math.max(1 / RATE_LIMIT, rate));
    } catch {
      this.#isRateRefused = true;
    }
    if (this.activeWarning) this.warn(this.activeWarning);
  }
}

/**
 * Whether the element can seek to a time. Outside its seekable ranges it would go to the nearest seekable time, which
 * is often 0.
 */
function canReach({ seekable, duration }: HTMLMediaElement, seconds: number): boolean {
  if (seconds < SEEK_SLACK || seconds >= duration) return true;
  for (let range = 0; range < seekable.length; range++) {
    if (seconds > seekable.start(range) - SEEK_SLACK && seconds < seekable.end(range) + SEEK_SLACK) return true;
  }
  return false;
}

/**
 * The warning for a rejected `play()`. There is none if `pause()` aborted the call, or if the source is bad, which the
 * element's own state shows.
 */
function explainRejection(cause: unknown): Warning | undefined {
  const name = (cause as Partial<Error> | undefined)?.name;
  if (name === 'NotAllowedError') return BLOCKED;
  if (name === 'AbortError' || name === 'NotSupportedError') return undefined;
  return new NoSoundWarning(
    'audio-unavailable',
    (consequence) => `The media element would not play, ${consequence}: ${reasonOf(cause)}`,
    cause,
  );
}

function explainError({ currentSrc }: HTMLMediaElement, cause: MediaError): Warning {
  const file = `The media file "${currentSrc.slice(0, 200)}"`;
  const detail = cause.message ? ` (${cause.message})` : '';
  const warning = (code: Warning['code'], event: string, fix: string): Warning =>
    new NoSoundWarning(code, (consequence) => `${file} ${event}${detail}, ${consequence}. ${fix}`, cause);
  if (cause.code === MEDIA_ERR_DECODE)
    return warning('decode-failed', 'could not be decoded', 'Check that it is whole.');
  if (cause.code !== MEDIA_ERR_SRC_NOT_SUPPORTED)
    return warning('fetch-failed', 'stopped downloading', "It joins after the element's load() succeeds.");
  // The standard has one code for a missing file and for a file that is not media. Only the browser's text tells which.
  const code = /demuxer|decoder/i.test(cause.message) ? 'decode-failed' : 'fetch-failed';
  return warning(code, 'could not be opened', 'Check that it is served, and in a format that this browser plays.');
}
