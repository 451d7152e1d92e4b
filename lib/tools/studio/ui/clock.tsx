import { useComputed, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { speedText } from '../../../core/index.js';
import { timeText } from '../timeline/labels.js';
import { bareUnitOf, type Ruler, timeOfText } from './forms/time-text.js';
import type { Props } from './props.js';

/** Its texts are signals, so that a frame of play renders no component. */
export function Clock({ session }: Props): JSX.Element {
  const { editor, player, view } = session;
  const typed = useSignal<string | undefined>(undefined);
  const textOf = (seconds: number): string => timeText(seconds, view.unit.value, editor.edition.value.times);
  const story = useComputed(() => typed.value ?? textOf(player.time.value));
  const isTyping = useComputed(() => typed.value !== undefined);
  const running = useComputed(() => textOf(editor.edition.value.timeline.runningTime(player.time.value)));
  const speed = useComputed(() =>
    speedText((player.rate.value || 1) / editor.edition.value.timeline.dilationAt(player.time.value)),
  );
  const ruler = (): Ruler => ({ unit: view.unit.value, times: editor.edition.value.times });
  const go = (text: string): void => {
    const time = timeOfText(text, ruler());
    if (time !== undefined) player.seek(time);
    else
      session.refuse(
        `"${text}" is not a time. Type frames (1071f), seconds (17.85 s), timecode, or the name of a line or a marker.`,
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
        {isTyping.value ? (
          <>
            <dt>unit</dt>
            <dd id="bare-unit">{bareUnitOf(ruler())}</dd>
          </>
        ) : (
          <>
            {' '}
            <dt>running</dt>
            <dd id="running">{running}</dd>
          </>
        )}
        <dt>speed</dt>
        <dd id="speed">{speed}</dd>
      </dl>
    </div>
  );
}
