import type { JSX } from 'preact';
import { canShowOwner, showOwner } from '../../text-fields/field-owner.js';
import { keyOfField, type TypedText } from '../../text-fields/typed-texts.js';
import { Button } from '../buttons.js';
import { useSession } from '../contexts.js';

/** Lists the typed text that is not in the document, because it was rejected or its field is gone. */
export function NotEnteredList(): JSX.Element | null {
  const { texts, focused } = useSession().typing;
  const left = [...texts.value].filter(([key]) => key !== focused.value?.key);
  if (left.length === 0) return null;
  return (
    <section class="unentered" aria-label="Not entered">
      {left.map(([key, typed]) => (
        <NotEnteredText key={key} textKey={key} typed={typed} />
      ))}
    </section>
  );
}

function NotEnteredText({ textKey, typed }: { textKey: string; typed: TypedText }): JSX.Element {
  const { editor, typing, focus } = useSession();
  const { owner, field, label, text, reason } = typed;
  const canShow = canShowOwner(editor.state.value, owner) && textKey === keyOfField(owner, field);
  const show = (): void => {
    showOwner(editor, owner);
    focus('inspector', field.replace(/^field-/, ''));
  };
  return (
    <div>
      <b class="warning">
        Not entered: <bdi>{owner.title === '' ? label : `${label} of the ${owner.title}`}</bdi>
      </b>
      <textarea
        aria-label="Text that was not entered"
        dir="auto"
        rows={1}
        value={text}
        data-typing
        data-key={textKey}
        onInput={({ currentTarget }) => typing.set(textKey, { ...typed, text: currentTarget.value })}
      />
      <small>{canShow || owner.kind === 'scene' ? reason : 'That has been deleted or changed.'}</small>
      <div class="group ends">
        {canShow && <Button text="Show" onClick={show} />}
        <Button text="Discard" onClick={() => typing.discard(textKey)} />
      </div>
    </div>
  );
}
