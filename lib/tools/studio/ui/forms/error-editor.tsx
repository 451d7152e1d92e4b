import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { valueAt } from '../../../../compiler/index.js';
import { type DocumentPath, formatPath } from '../../../../core/index.js';
import { removeInvalidPart, replaceInvalidValue } from '../../commands/fix-error.js';
import { Button } from '../buttons.js';
import { useSession } from '../contexts.js';
import { TextInput, useFieldError } from './inputs.js';

/** A longer value does not fit in a field of one line. */
const LONGEST_TEXT = 2000;

/** Fixes an error in the list of problems. The value can be typed again as JSON, or the invalid part can be removed. */
export function ErrorEditor({ path }: { path: DocumentPath }): JSX.Element {
  const session = useSession();
  const [alert, showError] = useFieldError();
  const row = useRef<HTMLDivElement>(null);
  // The row is removed when its error is fixed, and the focus has to stay in the dialog.
  useLayoutEffect(() => {
    const element = row.current!;
    return () => {
      if (element.matches(':focus-within')) element.closest('dialog')?.querySelector('button')?.focus();
    };
  }, []);
  const value = valueAt(session.editor.state.value.document, path);
  const text = value === undefined ? '' : JSON.stringify(value);
  const place = formatPath(path);
  return (
    <div ref={row} class="bar">
      {text.length <= LONGEST_TEXT && (
        <TextInput
          label={`Value of ${place}`}
          text={text}
          hint="Type a value"
          onCommit={(entered) => showError(replaceInvalidValue(session, path, entered))}
        />
      )}
      <Button
        text="Remove"
        label={`Remove ${place}`}
        title="Delete this field, or the item or the track that cannot do without it"
        onClick={() => removeInvalidPart(session, path)}
      />
      {alert}
    </div>
  );
}
