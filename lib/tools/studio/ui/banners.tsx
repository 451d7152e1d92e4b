import type { JSX } from 'preact';
import type { Diagnostic } from '../../../core/index.js';
import { download } from '../storage/download-store.js';
import type { Conflict } from '../storage/file-watch.js';
import { Action, Banner } from './banner.js';
import { Icon } from './icon.js';
import type { Props } from './props.js';
import { QuestionBanner } from './question.js';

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
      {saving.questions.asked.value.map((asked) => (
        <QuestionBanner key={asked.question.id} session={session} asked={asked} />
      ))}
      {saving.isSaveHeld.value && (
        <Banner kind="fault" text={describeFaults(editor.edition.value.faults, name)}>
          <Action run={() => (session.dialog.value = 'problems')}>Show the problems</Action>
          <Action run={() => void saving.saveAnyway()}>Save anyway</Action>
          <Action run={() => (saving.isSaveHeld.value = false)}>Cancel</Action>
        </Banner>
      )}
      {fault !== undefined && (
        <Banner kind="fault" text={fault}>
          {copy}
        </Banner>
      )}
      {saving.draftState.value === 'failed' && (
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

function describeFaults([first, ...more]: readonly Diagnostic[], name: string): string {
  const rest =
    more.length === 0 ? '' : more.length === 1 ? ' There is one more fault.' : ` There are ${more.length} more faults.`;
  return `${name} was not saved, because a game could not play it. ${first?.message ?? ''}${rest}`;
}
