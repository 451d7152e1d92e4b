import type { JSX } from 'preact';
import { isByLanguage } from '../../timeline/fields.js';
import { COMMANDS } from '../commands.js';
import type { Saving } from '../storage/saving.js';
import { recordsAt } from '../text/fields.js';
import { CommandButton } from './button.js';
import { Clock } from './clock.js';
import { Icon, type IconName } from './icon.js';
import type { Props } from './props.js';

export function Toolbar({ session, onHide }: Props & { readonly onHide: (() => void) | undefined }): JSX.Element {
  const { editor, player, saving } = session;
  const { past, future } = editor;
  const button = (name: keyof typeof COMMANDS, icon: IconName, more = {}): JSX.Element => (
    <CommandButton session={session} command={COMMANDS[name]} icon={icon} {...more} />
  );
  const state = stateOf(saving);
  return (
    <header class="bar top">
      <div class="group grows">
        <b class="brand">twopop</b>
        <bdi class="name">{saving.store.name}</bdi>
        <span id="saved" class={`pill ${state.toLowerCase()}`} data-draft={saving.drafts.state.value}>
          {state}
        </span>
      </div>
      <div class="group">
        {button('start', 'start')}
        {button('play', player.rate.value === 0 ? 'play' : 'pause', { class: 'main' })}
        {button('end', 'end')}
        {button('loop', 'loop', { isOn: player.loops.value })}
        <Clock session={session} />
      </div>
      <div class="group grows ends">
        <Languages session={session} />
        {button('undo', 'undo', { isDisabled: past.value.length === 0 })}
        {button('redo', 'redo', { isDisabled: future.value.length === 0 })}
        {button('help', 'help')}
        <CommandButton session={session} command={COMMANDS.save} class={saving.isDirty.value ? 'primary' : 'plain'}>
          {saving.store.isDirect ? 'Save' : 'Download'}
        </CommandButton>
        {onHide && (
          <button type="button" aria-label="Hide the studio" title="Hide the studio" onClick={onHide}>
            <Icon name="close" />
          </button>
        )}
      </div>
    </header>
  );
}

function stateOf({ isBusy, isDirty, isNew }: Saving): string {
  if (isBusy.value) return 'Saving';
  if (isDirty.value) return 'Unsaved';
  return isNew.value ? 'New' : 'Saved';
}

function Languages({ session }: Props): JSX.Element | null {
  const { editor, language } = session;
  const { document } = editor.edition.value;
  const lines = recordsAt(document, ['tracks']).flatMap((track) => recordsAt(track, ['lines']));
  const tags = new Set(
    lines.flatMap(({ text, audio }) =>
      [text, audio].filter(isByLanguage).flatMap((each) => Object.keys(each as object)),
    ),
  );
  if (tags.size < 2) return null;
  const choose = (tag: string): void => {
    language.value = tag;
    editor.refresh();
  };
  const spoken = editor.edition.value.voice.pick(Object.fromEntries([...tags].map((tag) => [tag, tag]))).key;
  return (
    <select
      aria-label="Language"
      title="The language that is played"
      value={spoken}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      {[...tags].map((tag) => (
        <option key={tag}>{tag}</option>
      ))}
    </select>
  );
}
