import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { isHexColor } from '../../timeline/color.js';
import { ANY_SHAPE } from '../edition/schemas.js';
import { roundValue } from '../edits/keys.js';
import { textOfValue, valueOfText } from './entry.js';

interface TextProps {
  readonly label: string;
  readonly text: string;
  readonly onCommit: (text: string) => void;
  readonly id?: string;
  readonly hint?: string;
  readonly suggestions?: readonly string[];
  readonly isLong?: boolean;
}

const NUMBER = { ...ANY_SHAPE, types: /* @__PURE__ */ new Set(['number']) };

/** It commits on Enter and when it is left, and Escape drops what was typed. In a long one, Shift+Enter breaks the line. */
export function TextInput({ label, text, onCommit, id, hint, suggestions = [], isLong }: TextProps): JSX.Element {
  const typed = useSignal<string | undefined>(undefined);
  const commit = (): void => {
    const entered = typed.value;
    typed.value = undefined;
    if (entered !== undefined && entered !== text) onCommit(entered);
  };
  const props = {
    id,
    'aria-label': label,
    value: typed.value ?? text,
    placeholder: hint,
    spellcheck: false,
    autocomplete: 'off',
    'data-typing': typed.value !== undefined || undefined,
    onInput: (event: Event) => (typed.value = (event.target as HTMLInputElement).value),
    onBlur: commit,
    onKeyDown(event: KeyboardEvent) {
      if (event.key === 'Escape') typed.value = undefined;
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      commit();
    },
  };
  if (isLong)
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

interface ValueProps {
  readonly label: string;
  readonly value: unknown;
  readonly onCommit: (value: unknown) => void;
  readonly id?: string;
  /** With this, numbers are shown times it, and to no more digits than fit. */
  readonly factor?: number;
}

/** For a value that keeps its type: a number, a vector, a colour, a switch or a text. */
export function ValueInput({ label, value, onCommit, id, factor }: ValueProps): JSX.Element {
  if (typeof value === 'boolean')
    return <input id={id} type="checkbox" aria-label={label} checked={value} onChange={() => onCommit(!value)} />;
  if (Array.isArray(value)) {
    const put = (index: number, part: unknown): void =>
      onCommit(value.map((old: unknown, place) => (place === index ? part : old)));
    return (
      <span class="parts">
        {value.map((part: unknown, index) => (
          <ValueInput
            key={index}
            id={index === 0 ? id : undefined}
            label={`${label} ${'xyzw'[index] ?? index}`}
            value={part}
            factor={factor}
            onCommit={(next) => put(index, next)}
          />
        ))}
      </span>
    );
  }
  const commit = (text: string): void => {
    const entered =
      typeof value === 'number' ? valueOfText(factor ? text.replace(/°|deg/, '') : text, NUMBER, true) : text;
    onCommit(factor && typeof entered === 'number' ? roundValue(entered / factor) : entered);
  };
  const shown =
    factor && typeof value === 'number' ? Number(Number((value * factor).toFixed(3)).toPrecision(5)) : value;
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
