import { useComputed, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { speedText } from '../../../core/index.js';
import { timeText } from '../timeline/labels.js';
import { useSession } from './contexts.js';
import { bareUnitOf, timeOfText } from './forms/time-text.js';

/** Shows the playhead's time and speed. The texts are signals, so playback does not re-render any component. */
export function Clock(): JSX.Element {
  const session = useSession();
  const { editor, player, view } = session;
  const typed = useSignal<string | undefined>(undefined);
  const story = useComputed(() => typed.value ?? timeText(player.time.value, view.ruler));
  const isTyping = useComputed(() => typed.value !== undefined).value;
  const running = useComputed(() => timeText(editor.state.value.timeline.runningTime(player.time.value), view.ruler));
  const speed = useComputed(() =>
    speedText((player.rate.value || 1) / editor.state.value.timeline.dilationAt(player.time.value)),
  );
  const goTo = (text: string): void => {
    const time = timeOfText(text, view.ruler);
    if (time !== undefined) player.seek(time);
    else
      session.reject(
        `"${text}" is not a time. Type frames (1071f), seconds (17.85 s), timecode, or the name of a line or a marker.`,
      );
    session.focus('timeline');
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
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && goTo(currentTarget.value)}
      />
      <dl>
        <dt>{isTyping ? 'unit' : 'running'}</dt>
        {isTyping ? <dd id="bare-unit">{bareUnitOf(view.ruler)}</dd> : <dd id="running">{running}</dd>}
        <dt>speed</dt>
        <dd id="speed">{speed}</dd>
      </dl>
    </div>
  );
}
