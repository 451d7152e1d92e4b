import type { ComponentChildren, JSX } from 'preact';
import { download } from '../storage/download-store.js';
import type { Conflict } from '../storage/saving.js';
import { Icon } from './icon.js';
import type { Props } from './props.js';

/** Whatever needs the user's word, or must not be missed. */
export function Banners({ session }: Props): JSX.Element {
  const { saving, notices, editor } = session;
  const { name } = saving.store;
  const [conflict, fault] = [saving.conflict.value, saving.fault.value];
  const copy = <Action run={() => download(name, editor.source.value.text)}>Download mine</Action>;
  return (
    <div class="banners">
      {conflict && (
        <Banner kind="fault" text={describe(conflict, name)}>
          {conflict.source && <Action run={() => saving.takeTheirs()}>Load theirs</Action>}
          <Action run={() => void saving.overwrite()}>
            {conflict.text === null ? 'Save it again' : 'Save mine over it'}
          </Action>
          {copy}
        </Banner>
      )}
      {fault !== undefined && (
        <Banner kind="fault" text={fault}>
          {copy}
        </Banner>
      )}
      {saving.drafts.state.value === 'failed' && (
        <Banner kind="fault" text="Your unsaved work cannot be kept anywhere, and a crash would lose it. Save now." />
      )}
      {saving.isRecovered.value && !conflict && (
        <Banner kind="notice" text="Your unsaved work has been recovered.">
          <Action run={() => (saving.isRecovered.value = false)}>Keep it</Action>
          <Action run={() => void saving.revert()}>Go back to the file</Action>
        </Banner>
      )}
      {notices.list.value.map((text) => (
        <Banner key={text} kind="notice" text={text}>
          <button type="button" aria-label="Dismiss" onClick={() => notices.dismiss(text)}>
            <Icon name="close" />
          </button>
        </Banner>
      ))}
    </div>
  );
}

function describe({ text, fault }: Conflict, name: string): string {
  if (text === null) return `${name} has been deleted or moved.`;
  return fault === undefined
    ? `${name} has changed on disk, and you have unsaved work. Undo brings that back if you load theirs.`
    : `The file has changed on disk. ${fault}`;
}

function Banner({
  kind,
  text,
  children,
}: {
  readonly kind: string;
  readonly text: string;
  readonly children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`banner ${kind}`} role="alert">
      <span class="grows">{text}</span>
      {children}
    </div>
  );
}

function Action({ run, children }: { readonly run: () => void; readonly children: string }): JSX.Element {
  return (
    <button type="button" class="plain" onClick={run}>
      {children}
    </button>
  );
}
