import { useSignal, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { isHexColor } from '../../../../core/index.js';
import type { Condition } from '../../notices.js';
import type { Session } from '../../session.js';
import { keyOfField } from '../../text-fields/typed-texts.js';
import { OwnerContext, useSession } from '../contexts.js';
import { notANumber, numberOfText, shownNumber, textOfValue } from './value-text.js';

/** Enters a value. Returns the reason if the value is rejected, and the typed text then stays in its field. */
export type Commit<Value> = (value: Value) => string | undefined;

interface TextProps {
  readonly label: string;
  readonly text: string;
  readonly onCommit: Commit<string>;
  readonly id?: string;
  readonly hint?: string;
  readonly suggestions?: readonly string[];
  /** Makes the field a box of several lines, in which Shift+Enter breaks the line. */
  readonly isLong?: boolean;
}

/** A text field. Pressing Enter or leaving the field commits the typed text, and Escape discards it. */
export function TextInput({ label, text, onCommit, id, hint, suggestions = [], isLong }: TextProps): JSX.Element {
  const session = useSession();
  const { typing, editor } = session;
  const owner = useContext(OwnerContext);
  const place = { owner, field: id ?? label, label };
  const key = keyOfField(owner, place.field);
  const typed = typing.texts.value.get(key);

  // Typed text hides the field's value. If another page changes that value during the typing, the first Enter is
  // rejected with a message that shows the new value. A second Enter overwrites it.
  const shown = { text, receivedCount: editor.receivedCount };
  const seen = useRef(shown);
  if (!typed) seen.current = shown;
  const commit: Commit<string> = (entered) => {
    const before = seen.current;
    seen.current = shown;
    if (before.text === text || before.receivedCount === editor.receivedCount) return onCommit(entered);
    return session.reject(
      `${label} was changed to "${text}" elsewhere while you were typing. Enter yours again to replace that.`,
    );
  };
  const enter = (): void => {
    const entered = typing.texts.peek().get(key)?.text;
    const reason = entered === undefined || entered === text ? undefined : commit(entered);
    if (reason !== undefined) typing.set(key, { ...place, text: entered!, reason });
    else typing.discard(key);
  };
  const field = useRef({ key, enter }).current;
  const isFocused = (): boolean => typing.focused.peek() === field;
  field.enter = enter;
  useLayoutEffect(() => {
    // An outside change may give the focused field another `key`, for example by removing an earlier item of its list.
    // Move the typed text to the new `key`.
    const moved = field.key !== key && isFocused() ? typing.texts.peek().get(field.key) : undefined;
    const old = field.key;
    field.key = key;
    if (!moved) return;
    typing.discard(old);
    typing.set(key, { ...moved, ...place });
  });
  // A field that is removed must not commit its typed text, because the value that it edited is gone.
  useLayoutEffect(
    () => () => {
      if (isFocused()) typing.focused.value = undefined;
    },
    [],
  );

  // Tab selects all of a field, so that typing replaces it. The selection must survive a change of the text.
  const element = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const wasSelected = isFocused() && !typed && isAllSelected(element.current);
  useLayoutEffect(() => {
    if (wasSelected) element.current?.select();
  }, [text]);

  // Keep the same element while the field has the focus, because swapping an input for a textarea would lose it.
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
  /** Numbers are multiplied by this for display, and rounded to the digits that fit. */
  readonly factor?: number;
}

/** The input for a value that keeps its type: a number, a vector, a colour, a switch or a text. */
export function ValueInput(props: ValueProps): JSX.Element {
  const { label, value, onCommit, id, factor } = props;
  const session = useSession();
  if (typeof value === 'boolean')
    return <input id={id} type="checkbox" aria-label={label} checked={value} onChange={() => onCommit(!value)} />;
  if (Array.isArray(value)) return <VectorInput {...props} value={value} />;
  const commit: Commit<string> = (text) => {
    if (typeof value !== 'number') return onCommit(text);
    const number = numberOfText(text, factor);
    return number === undefined ? rejectText(session, label, notANumber(text)) : onCommit(number);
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

/** Shows why a field's text was rejected, and returns the reason. */
export function rejectText(session: Session, label: string, reason: string): string {
  session.reject(`${label}: ${reason}`);
  return reason;
}

/**
 * The inputs for a vector. An edit may turn typed angles into different but equivalent ones, so the typed values stay
 * on screen until the document, the selection or the playhead changes.
 */
function VectorInput({ value, onCommit, ...props }: ValueProps & { value: unknown[] }): JSX.Element {
  const session = useSession();
  const { editor, player } = session;
  const [entered, setEntered] = useWhile<unknown[]>();
  const commitPart = (index: number, part: unknown): string | undefined => {
    const parts = (entered() ?? value).map((old, place) => (place === index ? part : old));
    const { document } = editor.source.peek();
    const reason = onCommit(parts);
    const [isUnchanged, time] = [session.untilNextChange(), player.time.peek()];
    if (editor.source.peek().document !== document)
      setEntered(parts, () => isUnchanged() && player.time.value === time);
    return reason;
  };
  return <PartsInput {...props} parts={entered() ?? value} onCommit={commitPart} />;
}

interface PartsProps extends Omit<ValueProps, 'value' | 'onCommit'> {
  readonly parts: readonly unknown[];
  readonly onCommit: (index: number, part: unknown) => string | undefined;
}

/** An input for each component of a vector. */
export function PartsInput({ label, parts, onCommit, id, factor }: PartsProps): JSX.Element {
  const inputs = parts.map((part, index) => {
    const axis = 'xyzw'[index] ?? index;
    const names = { id: index === 0 ? id : id && `${id}-${axis}`, label: `${label} ${axis}` };
    return (
      <ValueInput key={index} {...names} value={part} factor={factor} onCommit={(next) => onCommit(index, next)} />
    );
  });
  return <span class="parts">{inputs}</span>;
}

/** Returns an alert element, and a function that shows an error in it. An edit or a new selection clears it. */
export function useFieldError(): [alert: JSX.Element | false, show: Commit<string | undefined>] {
  const session = useSession();
  const [reason, setReason] = useWhile<string | undefined>();
  const show: Commit<string | undefined> = (next) => {
    setReason(next, session.untilNextChange());
    return next;
  };
  return [reason() !== undefined && <p role="alert">{reason()}</p>, show];
}

/** Component state that is set together with a condition, and is cleared as soon as the condition is false. */
function useWhile<Value>(): [get: () => Value | undefined, set: (value: Value, holds: Condition) => void] {
  const state = useSignal<{ value: Value; holds: Condition } | undefined>(undefined);
  useSignalEffect(() => {
    if (state.value?.holds() === false) state.value = undefined;
  });
  return [
    () => (state.value?.holds() ? state.value.value : undefined),
    (value, holds) => (state.value = { value, holds }),
  ];
}
