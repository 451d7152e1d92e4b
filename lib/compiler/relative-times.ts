import { type DocumentPath, type FrameRate, isAbsolute, parseTime, suggest, TIME_FORMS } from '../core/index.js';
import type { DocumentTime, NamedTime } from './track-type.js';

/** The start or the end of a named time. */
interface Edge {
  readonly label: string;
  readonly owner: NamedTime;
  readonly start: Edge | undefined;
  /** Undefined until the edge is resolved, and NaN if it cannot be resolved. */
  seconds: number | undefined;
}

/** A parsed time. Its value is `seconds` plus the time of each edge multiplied by that edge's weight. */
interface Sum {
  readonly terms: readonly (readonly [edge: Edge, weight: number])[];
  readonly seconds: number;
}

/** A name, and the story times that it stands for. */
export interface ResolvedName {
  readonly name: string;
  readonly at: number;
  readonly end: number;
  readonly language: string | undefined;
}

const INVALID: Sum = { terms: [], seconds: NaN };
const EDGE = /\.(start|end)$/;
const OFFSET = /^(\d+(?:\.\d*)?|\.\d+)\s*(%?)$/;
/** An error lists at most this many steps of a circular reference. */
const STEPS_SHOWN = 8;
/** Only this many errors get a spelling suggestion, because each suggestion compares against all names. */
const MOST_SUGGESTIONS = 40;
const NUMBERED = /^(.*)-\d+$/;

/** Works out times such as `"warn.end+0.5"`, in whatever order the lines and markers refer to one another. */
export class NamedTimes {
  readonly #ends = new Map<string, Edge[]>();
  /**
   * The prefixes of numbered names, such as `take` for `take-2`. `take-3` is then read as a name, and not as `take`
   * minus 3 seconds.
   */
  readonly #numbered = new Set<string>();
  #suggestionsLeft = MOST_SUGGESTIONS;

  constructor(
    private readonly rate: FrameRate | undefined,
    private readonly refuse: (path: DocumentPath, value: unknown, fix: string) => void,
  ) {}

  declare(owner: NamedTime): void {
    // Unicode can store an accent as a separate character, as macOS does. Normalizing makes both forms match.
    const name = owner.name.normalize();
    const start = { label: `${name}.start`, owner, start: undefined, seconds: undefined };
    this.#numbered.add(NUMBERED.exec(name)?.[1] ?? '');
    if (!this.#ends.has(name)) this.#ends.set(name, []);
    this.#ends.get(name)!.push({ label: `${name}.end`, owner, start, seconds: undefined });
  }

  /**
   * Converts a time to seconds, which may be negative. An invalid time is reported and gives NaN, as does every time
   * that depends on it.
   */
  resolve(time: DocumentTime, path: DocumentPath): number {
    const sum = this.#parse(time, path);
    for (const [edge] of sum.terms) this.#resolveEdge(edge);
    return total(sum);
  }

  /** Every name that has been declared, with its times. */
  all(): ResolvedName[] {
    return [...this.#ends].flatMap(([name, ends]) => ends.map((end) => this.#resolvedName(name, end)));
  }

  /** The line or marker that a time is relative to, if it has been declared. */
  ownerOf(time: DocumentTime): NamedTime | undefined {
    return this.#ends.get(this.partsOf(String(time)).name)?.[0]?.owner;
  }

  /** The name that a time is relative to, with its own times. Undefined if there is no such name. */
  anchorOf(time: string): ResolvedName | undefined {
    const { name } = this.partsOf(time);
    const end = this.#ends.get(name)?.[0];
    return end && this.#resolvedName(name, end);
  }

  /** A relative time in its parts: `"warn.end-4f"` is the name `warn`, the reference `warn.end` and the offset `-4f`. */
  partsOf(time: string): { readonly name: string; readonly reference: string; readonly offset: string } {
    const { reference, sign, offset } = this.#split(time.trim().normalize());
    return { name: this.#nameIn(reference), reference, offset: sign === 0 ? '' : (sign < 0 ? '-' : '+') + offset };
  }

  #resolvedName(name: string, end: Edge): ResolvedName {
    this.#resolveEdge(end);
    return { name, at: end.start!.seconds!, end: end.seconds!, language: end.owner.language };
  }

  /**
   * Works out the seconds of an edge and of every edge that it depends on. It uses a stack instead of recursion,
   * because a thousand lines may each be relative to the line before.
   */
  #resolveEdge(goal: Edge): void {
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

  #definition({ owner: { at, delay = 0, to, length, path }, start }: Edge): Sum {
    if (!start) {
      const { terms, seconds } = this.#parse(at, [...path, 'at']);
      return { terms, seconds: seconds + delay };
    }
    // A shot's trim can put the start of a line before 0, where it is taken as 0. That must not move the line's end.
    if (to === undefined && delay < 0) {
      const { terms, seconds } = this.#parse(at, [...path, 'at']);
      return { terms: [[start, 0], ...terms], seconds: seconds + delay + length };
    }
    if (to === undefined) return { terms: [[start, 1]], seconds: length };
    const { terms, seconds } = this.#parse(to, [...path, 'to']);
    return { terms: [[start, 0], ...terms], seconds };
  }

  #parse(time: DocumentTime, path: DocumentPath): Sum {
    if (typeof time === 'number') return { terms: [], seconds: time };
    const text = time.trim().normalize();
    if (isAbsolute(text)) return { terms: [], seconds: this.#absolute(text, time, path) };

    const { reference, sign, offset } = this.#split(text);
    const name = this.#nameIn(reference);
    const end = this.#find(name, time, path);
    if (!end) return INVALID;

    const edge = name !== reference && reference.endsWith('.end') ? end : end.start!;
    if (sign === 0) return { terms: [[edge, 1]], seconds: 0 };
    const [, digits, percent] = OFFSET.exec(offset) ?? [];
    const amount = sign * (digits ? Number(digits) : this.#absolute(offset, time, path));
    if (!Number.isFinite(amount))
      return Number.isNaN(amount) ? INVALID : this.#fail(path, time, 'Write a shorter time.');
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

  /** Splits off the offset. A name may contain a sign, as "line-2" does, so the whole text is tried as a name first. */
  #split(text: string): { readonly reference: string; readonly sign: number; readonly offset: string } {
    const place = Math.max(text.lastIndexOf('+'), text.lastIndexOf('-'));
    const offset = text.slice(place + 1).trim();
    const stem = NUMBERED.exec(text)?.[1];
    const isName = place <= 0 || this.#ends.has(this.#nameIn(text)) || (stem !== undefined && this.#numbered.has(stem));
    if (isName || !(OFFSET.test(offset) || isAbsolute(offset))) return { reference: text, sign: 0, offset: '' };
    return { reference: text.slice(0, place).trim(), sign: text[place] === '-' ? -1 : 1, offset };
  }

  #nameIn(reference: string): string {
    return this.#ends.has(reference) ? reference : reference.replace(EDGE, '');
  }

  #find(name: string, time: string, path: DocumentPath): Edge | undefined {
    const ends = this.#ends.get(name) ?? [];
    if (ends.length === 1) return ends[0];
    if (ends.length > 1)
      this.refuse(path, time, `${ends.length} lines or markers are named "${name}". Rename all but one.`);
    else this.refuse(path, time, this.#explainUnknown(name, time));
    return undefined;
  }

  #explainUnknown(name: string, time: string): string {
    const forms = `Write a time as ${TIME_FORMS}, or from a line or a marker ("warn.end+0.5").`;
    if (/^\d+(\.\d+)?$/.test(name.trim())) return `Seconds are a number, with no quotes: ${Number(name)}.`;
    const isNumeric = /^[\s\d.,:;+-]*(m?s|f)?$/i.test(name);
    if (isNumeric || this.#ends.has(name.split(/[.+]/)[0]!.trim())) return forms;
    const hint = this.#suggestionsLeft-- > 0 ? this.#suggestion(name, time) : '';
    return `There is no line or marker named "${name}".${hint || ` ${forms}`}`;
  }

  #suggestion(name: string, time: string): string {
    const inShot = [...this.#ends.keys()].find((known) => known.endsWith(`/${name}`));
    if (inShot === undefined) return suggest(name, this.#ends.keys(), true);
    return ` A shot has one. Did you mean "${inShot.slice(0, -name.length)}${time.trim()}"?`;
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
    return INVALID;
  }
}

function total({ terms, seconds }: Sum): number {
  return terms.reduce((sum, [edge, weight]) => sum + weight * (edge.seconds ?? NaN), 0) + seconds;
}
