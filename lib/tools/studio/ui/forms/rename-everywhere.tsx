import type { JSX } from 'preact';
import { canonicalLanguage, languagesOf, renameLanguage } from '../../edits/languages.js';
import { renameSpeaker, speakersOf } from '../../edits/rename-references.js';
import { useSession } from '../contexts.js';
import { Foldout } from '../foldout.js';
import { type Commit, TextInput, useFieldError } from './inputs.js';

/** Fields that rename a speaker or a language in the whole document, which has no single place that declares them. */
export function RenameEverywhere(): JSX.Element | null {
  const { document } = useSession().editor.state.value;
  const rows = [
    ...speakersOf(document).map((name) => <Rename key={`speaker ${name}`} noun="speaker" name={name} />),
    ...languagesOf(document).map((name) => <Rename key={name} noun="language" name={name} />),
  ];
  if (rows.length === 0) return null;
  return <Foldout class="renames" summary="Rename everywhere" content={() => <div class="form">{rows}</div>} />;
}

function Rename({ noun, name }: { noun: 'speaker' | 'language'; name: string }): JSX.Element {
  const session = useSession();
  const [alert, showError] = useFieldError();
  const label = `Rename the ${noun} ${name}`;
  const id = `field-rename-${noun}-${name}`;
  const commit: Commit<string> = (to) => {
    const rename = noun === 'speaker' ? renameSpeaker : renameLanguage;
    const { hasChanged, rejection } = session.attempt(label, ({ document }) => rename(document, name, to));
    const isChosen =
      noun === 'language' && canonicalLanguage(session.language.peek() ?? '') === canonicalLanguage(name);
    if (hasChanged && isChosen) session.chooseLanguage(canonicalLanguage(to));
    return showError(rejection);
  };
  return (
    <div class="field">
      <label for={id}>{noun}</label>
      <TextInput id={id} label={label} text={name} onCommit={commit} />
      {alert}
    </div>
  );
}
