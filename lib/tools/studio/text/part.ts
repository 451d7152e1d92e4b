import { isRecord } from '../../../core/index.js';
import { type Layout, printValue, quote } from '../../../formats/index.js';
import { fieldOf, type Fields, idOf } from './fields.js';
import { joinMembers, type Member, type Members, splitMembers } from './members.js';

type Field = Member<Part>;

export interface Setting extends Layout {
  /** How an object was written that has come from another list. */
  readonly find: (id: number) => Field | undefined;
}

const LAST_LINE = /(?:\r\n|\r|\n)([ \t]*)[^\r\n]*$/;
const hasComment = (space: string): boolean => space.includes('/');

/**
 * A value together with the way that it is written. It never changes. Given a new value, it makes a part whose text
 * differs only where the value does, at a cost that depends on the change and not on the size of the document.
 */
export class Part {
  #inner: Members<Part> | undefined;

  private constructor(
    readonly value: unknown,
    /** Undefined for a part that an edit has made. Those are joined on demand, or each step of undo would hold a copy. */
    private readonly written: string | undefined,
    private readonly lineEnd = '\n',
  ) {}

  /** `text` must be how `value` is written. Down to `depth`, it is taken apart now rather than at the first edit. */
  static of(value: unknown, text: string, depth = 0): Part {
    const part = new Part(value, text);
    part.#prepare(depth);
    return part;
  }

  get text(): string {
    if (this.written !== undefined) return this.written;
    const inside = joinMembers(this.#inner!, this.lineEnd);
    return Array.isArray(this.value) ? `[${inside}]` : `{${inside}}`;
  }

  /** Objects in lists are known by {@link idOf}, so one that moves takes its comments along. */
  with(value: unknown, layout: Setting): Part {
    if (value === this.value) return this;
    const isList = Array.isArray(value) && Array.isArray(this.value);
    if (!isList && !(isRecord(value) && isRecord(this.value))) return Part.of(value, printValue(value, layout));
    const old = this.#members;
    const wanted = isList ? matchItems(old.members, value) : matchFields(old.members, value as Fields);
    const part = new Part(value, undefined, layout.lineEnd);
    part.#inner = arrange(old, wanted, isList, layout);
    return part;
  }

  /** The objects in its lists, down to a depth, by {@link idOf}. */
  index(depth: number, into = new Map<number, Field>()): Map<number, Field> {
    if (depth === 0 || !/^[[{]/.test(this.written ?? '{')) return into;
    for (const member of this.#members.members) {
      const { name, value: part } = member;
      if (name === undefined && isRecord(part.value)) into.set(idOf(part.value), member);
      part.index(depth - 1, into);
    }
    return into;
  }

  get #members(): Members<Part> {
    if (this.#inner) return this.#inner;
    const inner = splitMembers(this.written!);
    const members = inner.members.map((member, index) => ({
      ...member,
      value: new Part(fieldOf(this.value, member.name ?? index), member.value),
    }));
    return (this.#inner = { ...inner, members });
  }

  #prepare(depth: number): void {
    if (depth > 0 && /^[[{]/.test(this.written!))
      for (const { value } of this.#members.members) value.#prepare(depth - 1);
  }
}

/** A member to be, and the one that it was. */
interface Match {
  readonly name?: string;
  readonly value: unknown;
  readonly was: Field | undefined;
}

function matchItems(members: readonly Field[], items: readonly unknown[]): Match[] {
  const keyOf = (value: unknown, index: number): number => (isRecord(value) ? idOf(value) : -1 - index);
  const byKey = new Map(members.map((member, index) => [keyOf(member.value.value, index), member]));
  return items.map((value, index) => ({ value, was: byKey.get(keyOf(value, index)) }));
}

/** Of two fields with one name, the last counts, and the other is left as it is. */
function matchFields(members: readonly Field[], fields: Fields): Match[] {
  const last = new Map(members.map((member) => [member.name, member]));
  const kept = members.filter(({ name }) => Object.hasOwn(fields, name!));
  const old = kept.map((was) => ({ was, value: last.get(was.name) === was ? fields[was.name!] : was.value.value }));
  const added = Object.entries(fields).flatMap(([name, value]) =>
    last.has(name) ? [] : { name, value, was: undefined },
  );
  // A long list is best left to come last, as the tracks do.
  const place = old.length > 1 && isRowList(old.at(-1)!.was.name!, old.at(-1)!.value) ? -1 : old.length;
  return [...old.slice(0, place), ...added, ...old.slice(place)];
}

function isRowList(name: string, value: unknown): boolean {
  return Array.isArray(value) && (name === 'tracks' || isRecord(value[0]));
}

function arrange(old: Members<Part>, wanted: readonly Match[], isList: boolean, layout: Setting): Members<Part> {
  const { lineEnd, margin, indent } = layout;
  const [first] = old.members;
  const isBare = !hasComment(old.head + old.tail + (first ? first.lead + first.note : ''));
  // A list of objects gets a line for each as soon as it can, so that the next change is one line of a diff.
  const opensUp =
    isList &&
    isBare &&
    old.members.length <= 1 &&
    wanted.length > old.members.length &&
    wanted.some(({ value }) => isRecord(value)) &&
    !LAST_LINE.test(first?.lead ?? '');
  const spaceOf = (member: Field | undefined): string | undefined => {
    const ownMargin = LAST_LINE.exec(member?.lead ?? '')?.[1];
    return ownMargin === undefined ? undefined : lineEnd + ownMargin;
  };
  const row = opensUp || (!first && LAST_LINE.test(old.tail)) ? lineEnd + margin + indent : undefined;
  const firstSpace = row ?? spaceOf(first) ?? (first && !hasComment(first.lead) ? first.lead : isList ? '' : ' ');
  const laterSpace = (index: number): string => {
    const above = wanted[index - 1]!.was;
    const isInside = !isList && above && wanted.slice(index).some(({ was }) => was);
    return row ?? spaceOf(isInside ? above : old.members.at(-1)) ?? ' ';
  };

  const { orphans, last } = orphanedComments(old.members, wanted);
  let lineMargin = margin;
  const members = wanted.map(({ name, value, was }, index): Field => {
    const keepsLead = was && !opensUp && (hasComment(was.lead) || (was === first) === (index === 0));
    const lead = after(was && orphans.get(was), keepsLead ? was.lead : index === 0 ? firstSpace : laterSpace(index));
    lineMargin = LAST_LINE.exec(lead)?.[1] ?? lineMargin;
    if (was && lead === was.lead && value === was.value.value) return was;
    const inner = { ...layout, margin: lineMargin };
    if (was) return { ...was, lead, value: was.value.with(value, inner) };
    const moved = isList && isRecord(value) ? layout.find(idOf(value)) : undefined;
    if (moved) return { ...moved, lead, value: moved.value.with(value, inner) };
    const label = name === undefined ? '' : `${quote(name)}: `;
    return { lead, name, label, value: Part.of(value, printValue(value, inner)), gap: '', note: '' };
  });

  const isEmptied = members.length === 0 && !hasComment(old.head + old.tail);
  const tail = opensUp ? lineEnd + margin : isEmptied ? '' : old.tail || (isList || first ? '' : ' ');
  const head = opensUp || isEmptied ? '' : old.head;
  return { head, members, endsInComma: old.endsInComma && members.length > 0, tail: after(last, tail) };

  function after(comments: string | undefined, space: string): string {
    return comments ? comments + (/^[\r\n]/.test(space) ? space : lineEnd + margin + space) : space;
  }
}

/** The comments above a member that is removed may be about those after it too, so they go to the next. */
function orphanedComments(
  members: readonly Field[],
  wanted: readonly Match[],
): { readonly orphans: Map<Field, string>; readonly last: string } {
  const kept = new Set(wanted.map(({ was }) => was));
  const orphans = new Map<Field, string>();
  let last = '';
  for (const member of members) {
    if (!kept.has(member))
      last += (last.includes('//') && !/^[\r\n]/.test(member.lead) ? '\n' : '') + member.lead.trimEnd();
    else if (last.trim() !== '') orphans.set(member, last);
    if (kept.has(member) || last.trim() === '') last = '';
  }
  return { orphans, last };
}
