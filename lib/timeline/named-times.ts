import { type FrameRate, isAbsolute, parseTime, TIME_FORMS } from '../time/timecode.js';
import type { DocumentPath } from './document-error.js';
import { suggest } from './suggest.js';
import type { DocumentTime } from './track-type.js';

/** A line or a marker, as other times refer to it. */
export interface NamedTime {
  readonly name: string;
  readonly path: DocumentPath;
  readonly at: DocumentTime;
  /** It ends at `to`, or else `length` seconds after its start. */
  readonly to: DocumentTime | undefined;
  readonly length: number;
}

/** The start or the end of something named. */
interface Edge {
  readonly label: string;
  readonly owner: NamedTime;
  readonly start: Edge | undefined;
  /** Undefined until it is worked out, and NaN if it cannot be. */
  seconds: number | undefined;
}

/** A time, as a sum of edges and a constant. */
interface Sum {
  readonly terms: readonly (readonly [edge: Edge, weight: number])[];
  readonly seconds: number;
}

const FAULTY: Sum = { terms: [], seconds: NaN };
const EDGE = /\.(start|end)$/;
const OFFSET = /^(\d+(?:\.\d*)?|\.\d+)\s*(%?)$/;
/** The longest circle that an error spells out. */
const STEPS_SHOWN = 8;

/** Works out times such as `"warn.end+0.5"`, in whatever order the lines and markers refer to one another. */
export class NamedTimes {
  readonly #ends = new Map<string, Edge[]>();

  constructor(
    private readonly rate: FrameRate | undefined,
    private readonly refuse: (path: DocumentPath, value: unknown, fix: string) => void,
  ) {}

  declare(owner: NamedTime): void {
    const { name } = owner;
    const start = { label: `${name}.start`, owner, start: undefined, seconds: undefined };
    if (!this.#ends.has(name)) this.#ends.set(name, []);
    this.#ends.get(name)!.push({ label: `${name}.end`, owner, start, seconds: undefined });
  }

  /** Reports a faulty time, and gives NaN for it and for all that depend on it. The result may be negative. */
  resolve(time: DocumentTime, path: DocumentPath): number {
    const sum = this.#parse(time, path);
    for (const [edge] of sum.terms) this.#settle(edge);
    return total(sum);
  }

  /** Not recursive, because each of a thousand lines may follow the one before. */
  #settle(goal: Edge): void {
    const open = [goal];
    const isOpen = new Set(open);
    for (let edge = open.at(-1); edge && goal.seconds === undefined; edge = open.at(-1)) {
      const sum = this.#definition(edge);
      const unknown = sum.terms.find(([term]) => term.seconds === undefined)?.[0];
      if (unknown && !isOpen.has(unknown)) {
        open.push(unknown);
        isOpen.add(unknown);
        continue;
      }
      if (unknown) this.#refuseCircle(open.slice(open.indexOf(unknown)));
      edge.seconds = Math.max(edge.start?.seconds ?? 0, total(sum));
      open.pop();
    }
  }

  #definition({ owner: { at, to, length, path }, start }: Edge): Sum {
    if (!start) return this.#parse(at, [...path, 'at']);
    if (to === undefined) return { terms: [[start, 1]], seconds: length };
    const { terms, seconds } = this.#parse(to, [...path, 'to']);
    return { terms: [[start, 0], ...terms], seconds };
  }

  #parse(time: DocumentTime, path: DocumentPath): Sum {
    if (typeof time === 'number') return { terms: [], seconds: time };
    const text = time.trim();
    if (isAbsolute(text)) return { terms: [], seconds: this.#absolute(text, time, path) };

    // A name may have signs of its own, as "line-2" has, so the whole text is tried first.
    const sign = Math.max(text.lastIndexOf('+'), text.lastIndexOf('-'));
    const offset = text.slice(sign + 1).trim();
    const hasOffset = sign > 0 && !this.#ends.has(this.#nameIn(text)) && (OFFSET.test(offset) || isAbsolute(offset));
    const reference = hasOffset ? text.slice(0, sign).trim() : text;
    const name = this.#nameIn(reference);
    const end = this.#find(name, time, path);
    if (!end) return FAULTY;

    const edge = name !== reference && reference.endsWith('.end') ? end : end.start!;
    if (!hasOffset) return { terms: [[edge, 1]], seconds: 0 };
    const [, digits, percent] = OFFSET.exec(offset) ?? [];
    const amount = (text[sign] === '-' ? -1 : 1) * (digits ? Number(digits) : this.#absolute(offset, time, path));
    if (!Number.isFinite(amount))
      return Number.isNaN(amount) ? FAULTY : this.#fail(path, time, 'Write a shorter time.');
    if (!percent) return { terms: [[edge, 1]], seconds: amount };
    const share = amount / 100;
    return {
      terms: [
        [edge, 1],
        [end, share],
        [end.start!, -share],
      ],
      seconds: 0,
    };
  }

  #nameIn(reference: string): string {
    return this.#ends.has(reference) ? reference : reference.replace(EDGE, '');
  }

  #find(name: string, time: string, path: DocumentPath): Edge | undefined {
    const ends = this.#ends.get(name) ?? [];
    if (ends.length === 1) return ends[0];
    if (ends.length > 1)
      this.refuse(path, time, `${ends.length} lines or markers are named "${name}". Rename all but one.`);
    else this.refuse(path, time, this.#explainUnknown(name));
    return undefined;
  }

  #explainUnknown(name: string): string {
    const forms = `Write a time as ${TIME_FORMS}, or from a line or a marker ("warn.end+0.5").`;
    const isNumeric = /^[\s\d.,:;+-]*(m?s|f)?$/i.test(name);
    if (isNumeric || this.#ends.has(name.split(/[.+]/)[0]!.trim())) return forms;
    return `There is no line or marker named "${name}".${suggest(name, this.#ends.keys(), true) || ` ${forms}`}`;
  }

  #absolute(text: string, time: string, path: DocumentPath): number {
    const parsed = parseTime(text, this.rate);
    if ('fix' in parsed) return this.#fail(path, time, parsed.fix).seconds;
    return Number.isFinite(parsed.seconds) ? parsed.seconds : this.#fail(path, time, 'Write a shorter time.').seconds;
  }

  #refuseCircle(circle: readonly Edge[]): void {
    const labels = [...circle, circle[0]!].map(({ label }) => `"${label}"`);
    if (labels.length > STEPS_SHOWN) labels.splice(STEPS_SHOWN - 2, labels.length - STEPS_SHOWN, '…');
    const { owner, start } = circle.find((edge) => !edge.start || edge.owner.to !== undefined)!;
    const field = start ? 'to' : 'at';
    const fix = `These times depend on one another in a circle: ${labels.join(' needs ')}. Give one of them a time of its own.`;
    this.refuse([...owner.path, field], owner[field], fix);
  }

  #fail(path: DocumentPath, time: string, fix: string): Sum {
    this.refuse(path, time, fix);
    return FAULTY;
  }
}

function total({ terms, seconds }: Sum): number {
  return terms.reduce((sum, [edge, weight]) => sum + weight * (edge.seconds ?? NaN), 0) + seconds;
}
