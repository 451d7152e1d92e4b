/**
 * Edits JSON text and keeps its comments and layout. The `modify` of jsonc-parser is not used, because it parses the
 * whole text for each edit, spreads a one-line object over several lines, and leaves comments beside the wrong item.
 */
import { fieldOf, type Fields, idOf, isRewritten } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { quote } from '../quote-for-messages.js';
import { joinMembers, type Member, type Members, splitMembers, STARTS_LINE } from './split-and-join-members.js';
import { type Layout, printRows, printValue } from './print-document.js';

export type WrittenMember = Member<WrittenValue>;

interface EditLayout extends Layout {
  /** Finds the text of an object that was moved here from another list. */
  readonly findMoved: (id: number) => WrittenMember | undefined;
}

/** Captures the indentation of the last line. It is limited to 64 characters, because every new row repeats it. */
const LAST_LINE = /(?:\r\n|\r|\n)([ \t]{0,64})[^\r\n]*$/;
const hasComment = (space: string): boolean => space.includes('/');

/**
 * An immutable JSON value together with its text. An edit rewrites only the text of what has changed, at a cost that
 * depends on the change and not on the size of the document.
 */
export class WrittenValue {
  #split: Members<WrittenValue> | undefined;

  constructor(
    readonly value: unknown,
    /** An edited value has no stored text, or each undo step would hold a copy. Its members are joined on demand. */
    private readonly storedText: string | undefined,
    private readonly lineEnd = '\n',
  ) {}

  get text(): string {
    if (this.storedText !== undefined) return this.storedText;
    const inside = joinMembers(this.#split!, this.lineEnd);
    return Array.isArray(this.value) ? `[${inside}]` : `{${inside}}`;
  }

  /**
   * Returns an edited copy that holds `value`. Objects in lists are matched by {@link idOf}, so an object that moves
   * keeps its comments.
   */
  with(value: unknown, layout: EditLayout): WrittenValue {
    if (value === this.value) return this;
    const name = isRecord(value) ? Object.keys(value)[0] : undefined;
    // A value keeps its text when it is wrapped in an object, as a line's text is by a translation.
    if (name !== undefined && fieldOf(value, name) === this.value)
      return new WrittenValue({ [name]: this.value }, `{ ${quote(name)}: ${this.text} }`).with(value, layout);
    const isList = Array.isArray(value) && Array.isArray(this.value);
    if (!isList && !(isRecord(value) && isRecord(this.value) && !isRewritten(value)))
      return new WrittenValue(value, printValue(value, layout));
    const old = this.#members;
    const wanted = isList ? matchItems(old.members, value) : matchFields(old.members, value as Fields);
    const edited = new WrittenValue(value, undefined, layout.lineEnd);
    edited.#split = arrange(old, wanted, isList, layout);
    return edited;
  }

  /** Splits the text down to `depth`, and returns the objects in the lists on the way by {@link idOf}. */
  index(depth: number, into = new Map<number, WrittenMember>()): Map<number, WrittenMember> {
    if (depth === 0 || !/^[[{]/.test(this.storedText ?? '{')) return into;
    for (const member of this.#members.members) {
      const { name, value: written } = member;
      if (name === undefined && isRecord(written.value)) into.set(idOf(written.value), member);
      written.index(depth - 1, into);
    }
    return into;
  }

  get #members(): Members<WrittenValue> {
    return (this.#split ??= splitMembers(
      this.storedText!,
      (text, key) => new WrittenValue(fieldOf(this.value, key), text),
    ));
  }
}

/** A member of the edited value. `was` is the same member before the edit, and is missing for a new member. */
interface Match {
  readonly name?: string;
  readonly value: unknown;
  readonly was?: WrittenMember;
}

function matchItems(members: readonly WrittenMember[], items: readonly unknown[]): Match[] {
  const keyOf = (value: unknown, index: number): number => (isRecord(value) ? idOf(value) : -1 - index);
  const byKey = new Map(members.map((member, index) => [keyOf(member.value.value, index), member]));
  return items.map((value, index) => ({ value, was: byKey.get(keyOf(value, index)) }));
}

/** Matches the new fields to the old members by name. If a field is written twice, only the last one is edited. */
function matchFields(members: readonly WrittenMember[], fields: Fields): Match[] {
  const last = new Map(members.map((member) => [member.name, member]));
  const kept = members.filter(({ name }) => Object.hasOwn(fields, name!));
  const old = kept.map((was) => ({ was, value: last.get(was.name) === was ? fields[was.name!] : was.value.value }));
  const added = Object.entries(fields).flatMap(([name, value]) => (last.has(name) ? [] : { name, value }));
  // New fields go before a final list of objects, such as the tracks, because that list may be long.
  const { was, value } = old.at(-1) ?? {};
  const place =
    old.length > 1 && Array.isArray(value) && (was!.name === 'tracks' || isRecord(value[0])) ? -1 : Infinity;
  return [...old.slice(0, place), ...added, ...old.slice(place)];
}

/** Lays out the `wanted` members in the style of the `old` ones. */
function arrange(
  old: Members<WrittenValue>,
  wanted: readonly Match[],
  isList: boolean,
  layout: EditLayout,
): Members<WrittenValue> {
  const { lineEnd, margin, indent } = layout;
  const [first] = old.members;
  // When a one-line list of objects grows, each object gets its own line, so that later changes make one-line diffs.
  const expands =
    isList &&
    old.members.length <= 1 &&
    wanted.length > old.members.length &&
    wanted.some(({ value }) => isRecord(value)) &&
    !/[/\r\n]/.test(old.head + old.tail + (first ? first.lead + first.note : ''));
  const spaceOf = (member: WrittenMember | undefined): string | undefined => {
    const ownMargin = LAST_LINE.exec(member?.lead ?? '')?.[1];
    return ownMargin === undefined ? undefined : lineEnd + ownMargin;
  };
  const row = expands || (!first && LAST_LINE.test(old.tail)) ? lineEnd + margin + indent : undefined;
  const firstSpace = row ?? spaceOf(first) ?? (first && !hasComment(first.lead) ? first.lead : isList ? '' : ' ');
  let keptCount = wanted.length;
  while (keptCount > 0 && !wanted[keptCount - 1]!.was) keptCount--;
  const laterSpace = (index: number): string =>
    row ?? spaceOf((!isList && index < keptCount && wanted[index - 1]!.was) || old.members.at(-1)) ?? ' ';
  const after = (comments: string | undefined, space: string): string =>
    comments ? comments + (STARTS_LINE.test(space) ? space : lineEnd + margin + space) : space;

  const { orphans, last } = orphanedComments(old.members, wanted);
  // Members that are appended go below any lines of comments at the end.
  const closing = keptCount < wanted.length && STARTS_LINE.test(old.tail) ? old.tail.trimEnd() : '';
  let lineMargin = margin;
  const members = wanted.map(({ name, value, was }, index): WrittenMember => {
    const keepsLead = was && !expands && (hasComment(was.lead) || (was === first) === (index === 0));
    const space = keepsLead ? was.lead : index === 0 ? firstSpace : laterSpace(index);
    const lead = after(index === keptCount ? closing : was && orphans.get(was), space);
    lineMargin = LAST_LINE.exec(lead)?.[1] ?? lineMargin;
    if (was && lead === was.lead && value === was.value.value) return was;
    const inner = { ...layout, margin: lineMargin };
    const earlier = was ?? (isList && isRecord(value) ? layout.findMoved(idOf(value)) : undefined);
    if (earlier) return { ...earlier, lead, value: earlier.value.with(value, inner) };
    const label = name === undefined ? '' : `${quote(name)}: `;
    const text = (name === 'tracks' ? printRows : printValue)(value, inner);
    return { lead, name, label, value: new WrittenValue(value, text), gap: '', note: '' };
  });

  const isEmptied = members.length === 0 && !hasComment(old.head + old.tail);
  const tail = expands
    ? lineEnd + margin
    : isEmptied
      ? ''
      : old.tail.slice(closing.length) || (isList || first ? '' : ' ');
  const head = expands || isEmptied ? '' : old.head;
  return { head, members, endsInComma: old.endsInComma && members.length > 0, tail: after(last, tail) };
}

/**
 * Moves the comments above each removed member to the next member that is kept, because they may describe that one too.
 * `last` has the comments that no kept member follows.
 */
function orphanedComments(
  members: readonly WrittenMember[],
  wanted: readonly Match[],
): { readonly orphans: Map<WrittenMember, string>; readonly last: string } {
  const kept = new Set(wanted.map(({ was }) => was));
  const orphans = new Map<WrittenMember, string>();
  let last = '';
  for (const member of members) {
    if (!kept.has(member))
      last += (last.includes('//') && !STARTS_LINE.test(member.lead) ? '\n' : '') + member.lead.trimEnd();
    else if (last.trim() !== '') orphans.set(member, last);
    if (kept.has(member) || last.trim() === '') last = '';
  }
  return { orphans, last };
}
