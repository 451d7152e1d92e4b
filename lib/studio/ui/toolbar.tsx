import { useComputed, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { isByLanguage } from '../../timeline/fields.js';
import { COMMANDS } from '../commands.js';
import { speedText, timeText } from '../sheet/wording.js';
import { recordsAt } from '../text/fields.js';
import { CommandButton, type Props } from './button.js';
import { Icon } from './icon.js';

export function Toolbar({ session, onHide }: Props & { readonly onHide: (() => void) | undefined }): JSX.Element {
  const { editor, player, saving } = session;
  const { past, future } = editor;
  const button = (name: keyof typeof COMMANDS, icon: Parameters<typeof Icon>[0]['name'], more = {}): JSX.Element => (
    <CommandButton session={session} command={COMMANDS[name]} icon={icon} {...more} />
  );
  const state = saving.isBusy.value
    ? 'Saving'
    : saving.isDirty.value
      ? 'Unsaved'
      : saving.isNew.value
        ? 'New'
        : 'Saved';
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

/** Its texts are signals, so that a frame of play renders no component. */
function Clock({ session }: Props): JSX.Element {
  const { editor, player, view } = session;
  const typed = useSignal<string | undefined>(undefined);
  const textOf = (seconds: number): string => timeText(seconds, view.unit.value, editor.edition.value.times);
  const story = useComputed(() => typed.value ?? textOf(player.time.value));
  const running = useComputed(() => textOf(editor.edition.value.timeline.runningTime(player.time.value)));
  const speed = useComputed(() =>
    speedText((player.rate.value || 1) / editor.edition.value.timeline.dilationAt(player.time.value)),
  );
  const go = (text: string): void => {
    const { times } = editor.edition.value;
    const [, minutes, digits, unit] = /^\s*(?:(\d+):)?(\d*[.,]?\d+)\s*([sf]?)\s*$/i.exec(text) ?? [];
    const isFrames = unit ? /f/i.test(unit) : !minutes && view.unit.value === 'frames';
    const amount = Number(digits?.replace(',', '.')) * (isFrames ? times.frame : 1);
    const time = digits ? 60 * Number(minutes ?? 0) + amount : times.read(text);
    if (time !== undefined) player.seek(time);
    else
      session.notices.add(
        `"${text}" is no time. Type frames (1071f), seconds (17.85 s), timecode, or the name of a line or a marker.`,
      );
  };
  return (
    <div class="clock">
      <input
        id="time"
        aria-label="Story time"
        title="Story time. Type frames, seconds, timecode or a name (G)"
        value={story}
        spellcheck={false}
        autocomplete="off"
        onFocus={({ currentTarget }) => {
          typed.value = currentTarget.value;
          currentTarget.select();
        }}
        onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        onBlur={() => (typed.value = undefined)}
        onKeyDown={({ key, currentTarget }) => {
          if (key !== 'Enter') return;
          go(currentTarget.value);
          session.focus('sheet');
        }}
      />
      <dl>
        <dt>running</dt>
        <dd id="running">{running}</dd>
        <dt>speed</dt>
        <dd id="speed">{speed}</dd>
      </dl>
    </div>
  );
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
