import type { JSX } from 'preact';
import { COMMANDS } from '../commands.js';
import { CommandButton } from './buttons.js';
import { Clock } from './clock.js';
import { Icon, type IconName } from './icon.js';
import { LanguageChooser } from './language-chooser.js';
import type { Props } from './props.js';
import { SaveState } from './save-state.js';

export function Toolbar({ session, onHide }: Props & { readonly onHide: (() => void) | undefined }): JSX.Element {
  const { editor, player, saving } = session;
  const { past, future } = editor;
  const button = (name: keyof typeof COMMANDS, icon: IconName, more = {}): JSX.Element => (
    <CommandButton session={session} command={COMMANDS[name]} icon={icon} {...more} />
  );
  return (
    <header class="bar top">
      <div class="group grows">
        <b class="brand">twopop</b>
        <bdi class="name">{saving.store.name}</bdi>
        <SaveState session={session} />
      </div>
      <div class="group">
        {button('start', 'start')}
        {button('play', player.rate.value === 0 ? 'play' : 'pause', { class: 'main' })}
        {button('end', 'end')}
        {button('loop', 'loop', { isOn: player.loops.value })}
        <Clock session={session} />
      </div>
      <div class="group grows ends">
        <LanguageChooser session={session} />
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
