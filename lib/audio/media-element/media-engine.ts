import { FALLS_BACK, reasonOf, type Warning } from '../../core/index.js';
import type { TunedEngine } from '../../runtime/index.js';

/** Values of `readyState`, `networkState` and `MediaError.code`, whose classes Node lacks. */
const HAVE_METADATA = 1;
const HAVE_CURRENT_DATA = 2;
const NETWORK_EMPTY = 0;
const NETWORK_NO_SOURCE = 3;
const MEDIA_ERR_DECODE = 3;
const MEDIA_ERR_SRC_NOT_SUPPORTED = 4;

/** Chromium throws outside 1/16 to 16, and Firefox plays at the nearer end. */
const RATE_LIMIT = 16;
/** Firefox keeps time outside 1/8 to 8, but in silence. */
const FIREFOX_MUTES_BEYOND = 8;
/** A place this near to the seekable range is as good as in it, in seconds. */
const SEEK_SLACK = 0.05;

const BLOCKED: Warning = {
  code: 'autoplay-blocked',
  message: `The browser blocked autoplay, ${FALLS_BACK}. The sound joins at the first click or key press; call play() from one to have it from the start.`,
};
const LOADING: Warning = {
  code: 'audio-timeout',
  message: `The media element did not load or seek in time, ${FALLS_BACK}. It joins when it has.`,
};
const STARVED: Warning = {
  code: 'audio-stalled',
  message: `The media element has run out of data, ${FALLS_BACK}. It joins when it has buffered more.`,
};
const UNSEEKABLE: Warning = {
  code: 'audio-unavailable',
  message: `The media element cannot seek to where the picture is, ${FALLS_BACK}. Serve the file with range requests, or as a blob.`,
};
const NO_SOURCE: Warning = {
  code: 'fetch-failed',
  message: `The media element has no source that it can play, ${FALLS_BACK}. Check its src or its source elements.`,
};
const BAD_RATE: Warning = {
  code: 'bad-dilation',
  message: `The browser refuses the playback rate that this dilation needs, ${FALLS_BACK} while it lasts. Keep the authored dilation times the live one within 16, or use createMixer().`,
};
const MUTED: Warning = {
  code: 'bad-dilation',
  message:
    'Firefox mutes a media element that is more than 8 times slower or faster than normal. Keep the dilation within that, or use createMixer().',
};

/** A media element for the length of one play. */
export class MediaEngine implements TunedEngine {
  /** Each change of rate is an event, and a message to the browser's media thread. */
  readonly dilationStep = 0.05;
  readonly dilationLead = 0.05;
  caveat: Warning | undefined;

  readonly #found: Pick<HTMLMediaElement, 'playbackRate' | 'preservesPitch' | 'loop'>;
  /** The answer to the last `play()`, if it was no. */
  #refusal: Warning | undefined;
  #error: Warning | undefined;
  #plays = 0;
  /** A place that was sought before the element knew what it could reach. */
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
    this.#found = { playbackRate, preservesPitch, loop };
    element.preservesPitch = true;
    element.loop = false;
  }

  positionMs(): number {
    const { readyState, currentTime } = this.element;
    return readyState < HAVE_METADATA ? -1 : currentTime * 1000;
  }

  /** Never 0: an element is played before it has loaded, as that is what makes it load, and may be the only gesture. */
  durationMs(): number {
    return this.element.duration * 1000 || Infinity;
  }

  fault(): Warning | undefined {
    const { error, networkState, readyState, seeking } = this.element;
    if (error) return this.#error?.cause === error ? this.#error : (this.#error = explainError(this.element, error));
    if (this.#refusal) return this.#refusal;
    // An element that has only just been given its source says the same, until the script that gave it returns.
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
    this.#refusal = undefined;
    this.element.play().catch((cause: unknown) => {
      if (play === this.#plays) this.#refusal = explainRefusal(cause);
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
    Object.assign(this.element, this.#found);
  }

  #applyRate(): void {
    const rate = this.#rate;
    // A product of dilations that is meant to be 16 may be a rounding error more.
    const factor = Math.fround(Math.max(rate, 1 / rate));
    this.#isRateRefused = factor > RATE_LIMIT;
    this.caveat = !this.#isRateRefused && factor > FIREFOX_MUTES_BEYOND && isFirefox() ? MUTED : undefined;
    if (this.#isRateRefused || this.element.playbackRate === rate) return;
    try {
      this.element.playbackRate = Math.min(RATE_LIMIT, Math.max(1 / RATE_LIMIT, rate));
    } catch {
      this.#isRateRefused = true;
    }
    if (this.caveat) this.warn(this.caveat);
  }
}

/** No property tells of the muting, so the browser is asked its name. */
function isFirefox(): boolean {
  return typeof navigator !== 'undefined' && navigator.userAgent.includes('Firefox/');
}

/** An element that is sent outside its seekable ranges goes to the nearest place in them, which is often 0. */
function canReach({ seekable, duration }: HTMLMediaElement, seconds: number): boolean {
  if (seconds < SEEK_SLACK || seconds >= duration) return true;
  for (let range = 0; range < seekable.length; range++) {
    if (seconds > seekable.start(range) - SEEK_SLACK && seconds < seekable.end(range) + SEEK_SLACK) return true;
  }
  return false;
}

/** A `pause()` aborts a `play()`, and a bad source shows in the element's own state; neither is a refusal. */
function explainRefusal(cause: unknown): Warning | undefined {
  const name = (cause as Partial<Error> | undefined)?.name;
  if (name === 'NotAllowedError') return BLOCKED;
  if (name === 'AbortError' || name === 'NotSupportedError') return undefined;
  return {
    code: 'audio-unavailable',
    message: `The media element would not play, ${FALLS_BACK}: ${reasonOf(cause)}`,
    cause,
  };
}

function explainError({ currentSrc }: HTMLMediaElement, cause: MediaError): Warning {
  const file = `The media file "${currentSrc.slice(0, 200)}"`;
  const detail = cause.message ? ` (${cause.message})` : '';
  if (cause.code === MEDIA_ERR_DECODE) {
    const message = `${file} could not be decoded${detail}, ${FALLS_BACK}. Check that it is whole.`;
    return { code: 'decode-failed', message, cause };
  }
  // The standard has one code for a file that is missing and one that is no media. Browsers differ in the text.
  if (cause.code === MEDIA_ERR_SRC_NOT_SUPPORTED) {
    const message = `${file} could not be opened${detail}, ${FALLS_BACK}. Check that it is served, and in a format that this browser plays.`;
    return { code: /demuxer|decoder/i.test(cause.message) ? 'decode-failed' : 'fetch-failed', message, cause };
  }
  const message = `${file} stopped downloading${detail}, ${FALLS_BACK}. It joins after the element's load() succeeds.`;
  return { code: 'fetch-failed', message, cause };
}
