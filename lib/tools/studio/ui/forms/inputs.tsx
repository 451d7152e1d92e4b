import { useSignal, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { isHexColor } from '../../../../core/index.js';
import { ANY_SHAPE } from '../../document/schemas.js';
import type { Condition } from '../../notices.js';
import { roundValue } from '../../scene/properties.js';
import { keyOfField } from '../../typing/typed-texts.js';
import { OwnerContext, useSession } from '../contexts.js';
import { textOfValue, valueOfText } from './value-text.js';

/** Enters a value. If it returns a string, that is why the value was refused, and typed text stays in its field. */
export type Commit<Value> = (value: Value) => unknown;

interface TextProps {
  readonly label: string;
  readonly text: string;
  readonly onCommit: Commit<string>;
  readonly id?: string;
  readonly hint?: string;
  readonly suggestions?: readonly string[];
  readonly isLong?: boolean;
}

const NUMBER = { ...ANY_SHAPE, types: /* @__PURE__ */ new Set(['number']) };

/** It commits on Enter and when it is left, and Escape drops what was typed. In a long one, Shift+Enter breaks the line. */
export function TextInput({ label, text, onCommit, id, hint, suggestions = [], isLong }: TextProps): JSX.Element {
  const session = useSession();
  const { typing, editor } = session;
  const owner = useContext(OwnerContext);
  const place = { owner, field: id ?? label, label };
  const key = keyOfField(owner, place.field);
  const typed = typing.texts.value.get(key);

  // The field hides its value while text is typed, so a change to it from elsewhere is shown before it is replaced.
  const shown = { text, receivedCount: editor.receivedCount };
  const seen = useRef(shown);
  if (!typed) seen.current = shown;
  const commit = (entered: string): unknown => {
    const before = seen.current;
    seen.current = shown;
    if (before.text === text || before.receivedCount === editor.receivedCount) return onCommit(entered);
    const reason = `${label} was changed to "${text}" elsewhere while you were typing. Enter yours again to replace that.`;
    session.refuse(reason);
    return reason;
  };
  const enter = (): void => {
    const entered = typing.texts.peek().get(key)?.text;
    const reason = entered === undefined || entered === text ? undefined : commit(entered);
    if (typeof reason === 'string') typing.set(key, { ...place, text: entered!, reason });
    else typing.discard(key);
  };
  const field = useRef({ key, enter }).current;
  const isFocused = (): boolean => typing.focused.peek() === field;
  field.enter = enter;
  useLayoutEffect(() => {
    // An outside change has moved the field that is being typed in, as when it removes an earlier entry of a list.
    const moved = field.key !== key && isFocused() ? typing.texts.peek().get(field.key) : undefined;
    const old = field.key;
    field.key = key;
    if (!moved) return;
    typing.discard(old);
    typing.set(key, { ...moved, ...place });
  });
  // A field that is removed must not enter its text: what it was showing is no longer there.
  useLayoutEffect(
    () => () => {
      if (isFocused()) typing.focused.value = undefined;
    },
    [],
  );

  // Tab selects all of a field, so that typing replaces it. That has to hold if the text changes before the first key.
  const element = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const wasSelected = isFocused() && !typed && isAllSelected(element.current);
  useLayoutEffect(() => {
    if (wasSelected) element.current?.select();
  }, [text]);

  // To swap an input for a textarea would take the keyboard from it.
  const wasLong = useRef(isLong);
  if (!isFocused()) wasLong.current = isLong;

  const props = {
    id,
    ref: element,
    'aria-label': label,
    'aria-invalid': typed?.reason !== undefined || undefined,
    value: typed?.text ?? text,
    placeholder: hint,
    spellcheck: false,
    autocomplete: 'off',
    'data-typing': typed !== undefined || undefined,
    'data-key': key,
    onFocus: () => (typing.focused.value = field),
    onInput({ target }: Event) {
      typing.focused.value = field;
      typing.set(key, { ...place, text: (target as HTMLInputElement).value });
    },
    onBlur() {
      if (!isFocused()) return;
      field.enter();
      typing.focused.value = undefined;
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.isComposing) return;
      if (event.key === 'Escape') typing.discard(key);
      if (event.key !== 'Enter' || event.shiftKey) return;
      event.preventDefault();
      enter();
    },
  };
  if (wasLong.current)
    return <textarea rows={Math.min(6, 1 + text.split('\n').length + (text.length >> 6))} dir="auto" {...props} />;
  const list = suggestions.length > 0 ? `${id ?? label}-list` : undefined;
  return (
    <>
      <input {...props} list={list} />
      {list && (
        <datalist id={list}>
          {suggestions.slice(0, 200).map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </>
  );
}

function isAllSelected(input: HTMLInputElement | null): boolean {
  return input?.selectionStart === 0 && input.selectionEnd === input.value.length;
}

interface ValueProps {
  readonly label: string;
  readonly value: unknown;
  readonly onCommit: Commit<unknown>;
  readonly id?: string;
  /** With this, numbers are shown times it, and to no more digits than fit. */
  readonly factor?: number;
}

/** For a value that keeps its type: a number, a vector, a colour, a switch or a text. */
export function ValueInput(props: ValueProps): JSX.Element {
  const { label, value, onCommit, id, factor } = props;
  const session = useSession();
  if (typeof value === 'boolean')
    return <input id={id} type="checkbox" aria-label={label} checked={value} onChange={() => onCommit(!value)} />;
  if (Array.isArray(value)) return <VectorInput {...props} value={value} />;
  const commit = (text: string): unknown => {
    if (typeof value !== 'number') return onCommit(text);
    const number = numberOfText(text, factor);
    if (number !== undefined) return onCommit(number);
    const reason = notANumber(text);
    session.refuse(`${label}: ${reason}`);
    return reason;
  };
  const shown = typeof value === 'number' ? shownNumber(value, factor) : value;
  const input = <TextInput id={id} label={label} text={textOfValue(shown)} onCommit={commit} />;
  if (!isHexColor(value)) return input;
  const full = value.length === 4 ? value.replace(/[^#]/g, '$&$&') : value;
  return (
    <span class="parts">
      <input
        type="color"
        aria-label={`${label} swatch`}
        value={full}
        onChange={({ currentTarget }) => onCommit(currentTarget.value)}
      />
      {input}
    </span>
  );
}

/**
 * `value` may lag behind an edit, as one that is read from the scene does, or come back as other angles for the same
 * rotation. So each part is entered beside the parts that were entered before it, until something else changes.
 */
function VectorInput({ label, value, onCommit, id, factor }: ValueProps & { readonly value: unknown[] }): JSX.Element {
  const session = useSession();
  const entered = useSignal<{ readonly parts: unknown[]; readonly holds: Condition } | undefined>(undefined);
  useSignalEffect(() => {
    if (entered.value?.holds() === false) entered.value = undefined;
  });
  const current = (): unknown[] => (entered.value?.holds() ? entered.value.parts : value);
  const put = (index: number, part: unknown): unknown => {
    const { editor, player } = session;
    const parts = current().map((old, place) => (place === index ? part : old));
    const { document } = editor.source.peek();
    const result = onCommit(parts);
    if (editor.source.peek().document === document) return result;
    const [isUnchanged, time] = [session.untilNextChange(), player.time.peek()];
    entered.value = { parts, holds: () => isUnchanged() && player.time.value === time };
    return result;
  };
  return (
    <span class="parts">
      {current().map((part, index) => {
        const axis = 'xyzw'[index] ?? index;
        return (
          <ValueInput
            key={index}
            id={index === 0 ? id : id && `${id}-${axis}`}
            label={`${label} ${axis}`}
            value={part}
            factor={factor}
            onCommit={(next) => put(index, next)}
          />
        );
      })}
    </span>
  );
}

/** The alert that says why a field's last value was refused, until the next change; and a function that sets the reason. */
export function useRefusal(): [alert: JSX.Element | false, show: (reason: string | undefined) => string | undefined] {
  const session = useSession();
  const refusal = useSignal<{ readonly reason: string; readonly holds: Condition } | undefined>(undefined);
  useSignalEffect(() => {
    if (refusal.value?.holds() === false) refusal.value = undefined;
  });
  const show = (reason: string | undefined): string | undefined => {
    refusal.value = reason === undefined ? undefined : { reason, holds: session.untilNextChange() };
    return reason;
  };
  return [refusal.value !== undefined && <p role="alert">{refusal.value.reason}</p>, show];
}

/** The number to store for a text that shows it times `factor`; undefined if the text is no number. */
export function numberOfText(text: string, factor?: number): number | undefined {
  const number = valueOfText(factor ? text.replace(/°|deg(rees?)?/i, '') : text, NUMBER, true);
  if (typeof number !== 'number' || !Number.isFinite(number)) return undefined;
  return factor ? roundValue(number / factor) : number;
}

export function shownNumber(value: number, factor?: number): number {
  return factor ? Number(Number((value * factor).toFixed(3)).toPrecision(5)) : value;
}

export function notANumber(text: string): string {
  return text.trim() === '' ? 'Write a number.' : `"${text}" is not a number. Write one, such as 1.5.`;
}
