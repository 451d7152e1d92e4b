import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type DocumentPath, formatPath } from '../../../../core/index.js';
import { removeFaultyPart, replaceFaultyValue } from '../../mend.js';
import { valueAt } from '../../text/fields.js';
import type { Props } from '../props.js';
import { TextInput } from './inputs.js';

/** A longer value is not for a field of one line. */
const LONGEST_TEXT = 2000;

/** Mends a fault where it is listed: its value can be typed again, as the file would have it, or its part removed. */
export function FaultEditor({ session, path }: Props & { readonly path: DocumentPath }): JSX.Element {
  const refusal = useSignal<string | undefined>(undefined);
  const row = useRef<HTMLDivElement>(null);
  // The row goes when its fault is mended, and the keyboard has to stay in the dialog.
  useLayoutEffect(() => {
    const element = row.current!;
    return () => {
      if (element.matches(':focus-within')) element.closest('dialog')?.querySelector('button')?.focus();
    };
  }, []);
  const value = valueAt(session.editor.edition.value.document, path);
  const text = value === undefined ? '' : JSON.stringify(value);
  const place = formatPath(path);
  return (
    <div ref={row} class="bar">
      {text.length <= LONGEST_TEXT && (
        <TextInput
          label={`Value of ${place}`}
          text={text}
          hint="Type a value"
          onCommit={(entered) => (refusal.value = replaceFaultyValue(session, path, entered))}
        />
      )}
      <button
        type="button"
        class="plain"
        aria-label={`Remove ${place}`}
        title="Delete this field, or the item or the track that cannot do without it"
        onClick={() => removeFaultyPart(session, path)}
      >
        Remove
      </button>
      {refusal.value !== undefined && <p role="alert">{refusal.value}</p>}
    </div>
  );
}
