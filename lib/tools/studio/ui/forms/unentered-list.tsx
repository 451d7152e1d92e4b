import type { JSX } from 'preact';
import { canShowOwner, showOwner } from '../../typing/field-owner.js';
import { keyOfField, type TypedText } from '../../typing/typed-texts.js';
import type { Props } from '../props.js';

/** The typed text that has been left without being entered: it was refused, or its field has gone. */
export function Unentered({ session }: Props): JSX.Element | null {
  const { texts, focused } = session.typing;
  const left = [...texts.value].filter(([key]) => key !== focused.value?.key);
  if (left.length === 0) return null;
  return (
    <section class="unentered" aria-label="Not entered">
      {left.map(([key, typed]) => (
        <Entry key={key} session={session} textKey={key} typed={typed} />
      ))}
    </section>
  );
}

function Entry(props: Props & { readonly textKey: string; readonly typed: TypedText }): JSX.Element {
  const { session, textKey, typed } = props;
  const { editor, typing } = session;
  const { owner, field, label, text, reason } = typed;
  const canShow = canShowOwner(editor.edition.value, owner) && textKey === keyOfField(owner, field);
  const show = (): void => {
    showOwner(editor, owner);
    session.focus('inspector', field.replace(/^field-/, ''));
  };
  return (
    <div>
      <b class="notice">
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
        {canShow && (
          <button type="button" class="plain" onClick={show}>
            Show
          </button>
        )}
        <button type="button" class="plain" onClick={() => typing.discard(textKey)}>
          Discard
        </button>
      </div>
    </div>
  );
}
