import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { canonicalLanguage, languagesOf, renameLanguage } from '../../edits/languages.js';
import { renameSpeaker, speakersOf } from '../../edits/names.js';
import type { Fields } from '../../text/fields.js';
import type { Props } from '../props.js';
import { TextInput, useRefusal } from './inputs.js';

/** Speakers and languages are named in many places and declared in none, so this is where they are renamed. */
export function Renames({ session }: Props): JSX.Element | null {
  const { editor, language } = session;
  const { document } = editor.edition.value;
  const isOpen = useSignal(false);
  const [speakers, languages] = [speakersOf(document), languagesOf(document)];
  const followChoice = (from: string, to: string): void => {
    if (canonicalLanguage(language.peek() ?? '') !== canonicalLanguage(from)) return;
    language.value = canonicalLanguage(to);
    editor.refresh();
  };
  if (speakers.length + languages.length === 0) return null;
  return (
    <details class="renames" onToggle={({ currentTarget }) => (isOpen.value = currentTarget.open)}>
      <summary>Rename everywhere</summary>
      {isOpen.value && (
        <div class="form">
          {speakers.map((name) => (
            <Rename key={`speaker ${name}`} session={session} noun="speaker" name={name} rename={renameSpeaker} />
          ))}
          {languages.map((name) => (
            <Rename
              key={name}
              session={session}
              noun="language"
              name={name}
              rename={renameLanguage}
              after={followChoice}
            />
          ))}
        </div>
      )}
    </details>
  );
}

interface RenameProps extends Props {
  readonly noun: string;
  readonly name: string;
  readonly rename: (document: Fields, from: string, to: string) => Fields;
  readonly after?: (from: string, to: string) => void;
}

function Rename({ session, noun, name, rename, after }: RenameProps): JSX.Element {
  const [alert, showRefusal] = useRefusal();
  const label = `Rename the ${noun} ${name}`;
  const id = `field-rename-${noun}-${name}`;
  const commit = (to: string): string | undefined => {
    const { hasChanged, refusal } = session.attempt(label, ({ document }) => rename(document, name, to));
    if (hasChanged) after?.(name, to);
    return showRefusal(refusal);
  };
  return (
    <div class="field">
      <label for={id}>{noun}</label>
      <TextInput id={id} label={label} text={name} onCommit={commit} />
      {alert}
    </div>
  );
}
