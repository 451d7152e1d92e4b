import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { LANGUAGE_TAG } from '../../../compiler/index.js';
import { defaultLanguageOf, originalLanguageOf } from '../../../formats/index.js';
import { canonicalLanguage, findLanguage, LANGUAGE_FIX, languagesOf } from '../edits/languages.js';
import { revise } from '../text/fields.js';
import { Icon } from './icon.js';
import type { Props } from './props.js';

/** The value of the last option. It is no language tag. */
const ANOTHER = '+';

/** Chooses the language that is played, and that a dropped recording is in. It may be one that no line has yet. */
export function LanguageChooser({ session }: Props): JSX.Element | null {
  const { editor, language } = session;
  const isAsking = useSignal(false);
  /** Those that have been chosen in this page stay in the list, although no line may have them. */
  const chosenBefore = useSignal<readonly string[]>([]);
  const { document, lanes } = editor.edition.value;
  if (!lanes.some(({ type }) => type === 'dialogue')) return null;

  const all = [
    defaultLanguageOf(document) ?? [],
    ...languagesOf(document),
    ...chosenBefore.value,
    language.value ?? [],
  ].flat();
  const spellingOf = (tag: string): string => findLanguage(all, tag) ?? tag;
  const tags = [...new Set(all.map(spellingOf))];
  const choose = (tag: string): void => {
    chosenBefore.value = [...new Set([...chosenBefore.value, language.value ?? [], tag].flat())];
    language.value = spellingOf(tag);
    editor.refresh();
  };
  const shown = language.value === undefined ? (tags[0] ?? '') : spellingOf(language.value);
  const onChange = ({ currentTarget }: { readonly currentTarget: HTMLSelectElement }): void => {
    isAsking.value = currentTarget.value === ANOTHER;
    if (isAsking.value) currentTarget.value = shown;
    else choose(currentTarget.value);
  };
  const close = (): void => {
    isAsking.value = false;
    session.focus('sheet');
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
      {isAsking.value && <LanguageDialog session={session} onChoose={choose} onClose={close} />}
    </>
  );
}

interface DialogProps extends Props {
  readonly onChoose: (tag: string) => void;
  readonly onClose: () => void;
}

/** It also asks which language the lines are in, if the document does not say. */
function LanguageDialog({ session, onChoose, onClose }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const fault = useSignal('');
  useLayoutEffect(() => {
    dialog.current!.showModal();
    dialog.current!.querySelector<HTMLElement>('[name=wanted]')!.focus();
  }, []);
  const asksForOriginal = originalLanguageOf(session.editor.edition.value.document) === undefined;
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const { elements } = event.target as HTMLFormElement;
    const [wanted = '', language] = ['wanted', 'original'].map((name) =>
      (elements.namedItem(name) as HTMLInputElement | null)?.value.trim(),
    );
    if (![wanted, language ?? wanted].every((tag) => LANGUAGE_TAG.test(tag))) {
      fault.value = LANGUAGE_FIX;
      return;
    }
    if (language !== undefined)
      session.do('Set language', ({ document }) => revise(document, { language: canonicalLanguage(language) }));
    onChoose(canonicalLanguage(wanted));
    dialog.current!.close();
  };
  const row = { display: 'flex', alignItems: 'center', justifyContent: 'space-between', gap: '12px' };
  return (
    <dialog ref={dialog} aria-label="Another language" onClose={onClose}>
      <div class="bar title">
        <h2 class="grows">Another language</h2>
        <button type="button" aria-label="Close" onClick={() => dialog.current!.close()}>
          <Icon name="close" />
        </button>
      </div>
      <form
        style={{ display: 'grid', gap: '10px', width: '340px', padding: '12px', whiteSpace: 'normal' }}
        onSubmit={onSubmit}
      >
        {asksForOriginal && (
          <label style={row}>
            The lines so far are in
            <input name="original" defaultValue="en" size={8} spellcheck={false} autocomplete="off" />
          </label>
        )}
        <label style={row}>
          Work in
          <input name="wanted" placeholder="de, pt-BR" size={8} spellcheck={false} autocomplete="off" />
        </label>
        {fault.value ? (
          <p role="alert">{fault.value}</p>
        ) : (
          <p>Recordings that you drop on lines will be in this language.</p>
        )}
        <button type="submit" class="primary">
          Choose
        </button>
      </form>
    </dialog>
  );
}
