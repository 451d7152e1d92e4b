import type { ComponentChildren, JSX } from 'preact';
import type { Diagnostic } from '../../../core/index.js';
import { describePlace, describeValue } from '../merge/describe-difference.js';
import { download } from '../storage/download-store.js';
import type { FileConflict } from '../storage/disk-watcher.js';
import type { OpenQuestion } from '../storage/merge-questions.js';
import { Button } from './buttons.js';
import { useSession } from './contexts.js';

const MOST_DIFFERENCES = 20;

/** For each source of a merge conflict: why the question is asked, and what the two sides are called. */
const MERGE_WORDING = {
  file: {
    reason: 'has changed on disk in a way that does not go with the unsaved work.',
    own: 'Here',
    other: 'On disk',
  },
  // Every page shows the same question, so either side may be this user's own edit.
  page: {
    reason: 'was changed in two pages at once, in ways that do not go together.',
    own: 'In the document',
    other: 'Left out',
  },
  browser: { reason: 'differs from a draft that a browser has kept.', own: 'Here', other: 'In the draft' },
};

/** The messages over the picture, which need an answer or must not be missed. */
export function Banners(): JSX.Element {
  const { saving, notices, editor, dialog } = useSession();
  const { name } = saving.store;
  const [conflict, error] = [saving.conflict.value, saving.error.value];
  const copy = <Button text="Download mine" onClick={() => download(name, editor.source.value.text)} />;
  return (
    <div class="banners">
      {conflict && (
        <Banner text={describeConflict(conflict, name)}>
          {conflict.source && <Button text="Load theirs" onClick={() => saving.takeTheirs()} />}
          <Button
            text={conflict.text === null ? 'Save it again' : 'Save mine over it'}
            onClick={() => void saving.overwrite()}
          />
          {copy}
        </Banner>
      )}
      {saving.questions.asked.value.map((asked) => (
        <MergeQuestion key={asked.question.id} asked={asked} />
      ))}
      {saving.isSaveHeld.value && (
        <Banner text={describeErrors(editor.state.value.errors, name)}>
          <Button text="Show the problems" onClick={() => (dialog.value = 'problems')} />
          <Button text="Save anyway" onClick={() => void saving.saveAnyway()} />
          <Button text="Cancel" onClick={() => (saving.isSaveHeld.value = false)} />
        </Banner>
      )}
      {error !== undefined && <Banner text={error}>{copy}</Banner>}
      {saving.draftState.value === 'failed' && (
        <Banner text="Your unsaved work cannot be kept anywhere, and a crash would lose it. Save now." />
      )}
      {saving.isRecovered.value && !conflict && (
        <Banner isNotice text="Your unsaved work has been recovered.">
          <Button text="Keep it" onClick={() => (saving.isRecovered.value = false)} />
          <Button text="Go back to the file" onClick={() => void saving.revert()} />
        </Banner>
      )}
      {notices.list.value.map((text) => (
        <Banner key={text} isNotice text={text}>
          <Button icon="close" label="Dismiss" onClick={() => notices.dismiss(text)} />
        </Banner>
      ))}
    </div>
  );
}

function Banner(props: { text: string; isNotice?: boolean; children?: ComponentChildren }): JSX.Element {
  return (
    <div class={`banner ${props.isNotice ? 'warning' : 'error'}`} role="alert">
      <span class="grows">{props.text}</span>
      {props.children}
    </div>
  );
}

/** Lists the changes that could not be merged, each with a choice. */
function MergeQuestion({ asked }: { asked: OpenQuestion }): JSX.Element {
  const session = useSession();
  const { questions, store } = session.saving;
  const { differences } = asked;
  const { reason, own, other } = MERGE_WORDING[asked.question.from];
  const take = (index?: number): void => {
    const error = questions.take(asked, index);
    if (error !== undefined) session.reject(`That change cannot be taken by itself. ${error}`);
  };
  const unlisted = differences.length - MOST_DIFFERENCES;
  return (
    <Banner text={`${store.name} ${reason} Choose what to keep.`}>
      <ul class="differences">
        {differences.slice(0, MOST_DIFFERENCES).map((difference, index) => (
          <li key={index}>
            <span class="grows">
              <b>{describePlace(difference)}</b>
              <br />
              {own}: <bdi>{describeValue(difference.own)}</bdi>
              <br />
              {other}: <bdi>{describeValue(difference.other)}</bdi>
            </span>
            <Button text="Keep this" onClick={() => questions.keep(asked, index)} />
            <Button text="Take the other" onClick={() => take(index)} />
          </li>
        ))}
        {unlisted > 0 && <li>There are {unlisted} more.</li>}
      </ul>
      {differences.length > 1 && (
        <>
          <Button text="Keep all that is here" onClick={() => questions.keep(asked)} />
          <Button text="Take all the others" onClick={() => take()} />
        </>
      )}
    </Banner>
  );
}

function describeConflict({ text, error }: FileConflict, name: string): string {
  if (text === null) return `${name} has been deleted or moved.`;
  return error === undefined
    ? `${name} has changed on disk, and you have unsaved work. Undo brings that back if you load theirs.`
    : `The file has changed on disk. ${error}`;
}

function describeErrors([first, ...more]: readonly Diagnostic[], name: string): string {
  const rest = ['', ' There is one more error.'][more.length] ?? ` There are ${more.length} more errors.`;
  return `${name} was not saved, because a game could not play it. ${first?.message ?? ''}${rest}`;
}
