import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { LANGUAGE_FIX, LANGUAGE_TAG, revise } from '../../../compiler/index.js';
import { defaultLanguageOf, originalLanguageOf } from '../../../formats/index.js';
import { canonicalLanguage, findLanguage, languagesOf } from '../edits/languages.js';
import { Button } from './buttons.js';
import { useSession } from './contexts.js';
import { Dialog } from './dialogs.js';

/** The value of the "Another…" option. No language tag can look like this. */
const ANOTHER = '+';

/** Chooses the language that is played, and that a dropped take is in. It may be a language that no line has yet. */
export function LanguageChooser(): JSX.Element | null {
  const session = useSession();
  const isAsking = useSignal(false);
  // A language that was chosen in this page stays in the list, even if no line has it.
  const chosenBefore = useSignal<readonly string[]>([]);
  const { document, lanes } = session.editor.state.value;
  if (!lanes.some(({ type }) => type === 'dialogue')) return null;

  const chosen = session.language.value;
  const all = [defaultLanguageOf(document) ?? [], ...languagesOf(document), ...chosenBefore.value, chosen ?? []].flat();
  const spellingOf = (tag: string): string => findLanguage(all, tag) ?? tag;
  const tags = [...new Set(all.map(spellingOf))];
  const choose = (tag: string): void => {
    chosenBefore.value = [...new Set([...chosenBefore.value, chosen ?? [], tag].flat())];
    session.chooseLanguage(spellingOf(tag));
  };
  const shown = chosen === undefined ? (tags[0] ?? '') : spellingOf(chosen);
  const onChange = ({ currentTarget }: { currentTarget: HTMLSelectElement }): void => {
    isAsking.value = currentTarget.value === ANOTHER;
    if (isAsking.value) currentTarget.value = shown;
    else choose(currentTarget.value);
  };
  return (
    <>
      <select aria-label="Language" title="The language that is played" value={shown} onChange={onChange}>
        {tags.length === 0 && <option value="">One language</option>}
        {tags.map((tag) => (
          <option key={tag}>{tag}</option>
        ))}
        <option value={ANOTHER}>Another…</option>
      </select>
      {isAsking.value && <LanguageDialog onChoose={choose} onClose={() => (isAsking.value = false)} />}
    </>
  );
}

/** Asks for a new language. If the document does not say which language its lines are in, asks for that too. */
function LanguageDialog({ onChoose, onClose }: { onChoose: (tag: string) => void; onClose: () => void }): JSX.Element {
  const session = useSession();
  const isInvalid = useSignal(false);
  const close = (): void => {
    onClose();
    session.focus('timeline');
  };
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const [wanted = '', original] = ['wanted', 'original'].map((name) => (form.get(name) as string | null)?.trim());
    isInvalid.value = ![wanted, original ?? wanted].every((tag) => LANGUAGE_TAG.test(tag));
    if (isInvalid.value) return;
    if (original !== undefined)
      session.do('Set language', ({ document }) => revise(document, { language: canonicalLanguage(original) }));
    onChoose(canonicalLanguage(wanted));
    close();
  };
  return (
    <Dialog title="Another language" onClose={close}>
      <form onSubmit={onSubmit}>
        {originalLanguageOf(session.editor.state.value.document) === undefined && (
          <label>
            The lines so far are in
            <input name="original" defaultValue="en" size={8} spellcheck={false} autocomplete="off" />
          </label>
        )}
        <label>
          Work in
          <input name="wanted" placeholder="de, pt-BR" size={8} spellcheck={false} autocomplete="off" />
        </label>
        {isInvalid.value ? (
          <p role="alert">{LANGUAGE_FIX}</p>
        ) : (
          <p>Recordings that you drop on lines will be in this language.</p>
        )}
        <Button type="submit" class="primary" text="Choose" />
      </form>
    </Dialog>
  );
}
