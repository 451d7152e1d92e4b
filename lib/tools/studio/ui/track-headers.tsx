import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { reviseAt } from '../../../compiler/index.js';
import { speedText } from '../../../core/index.js';
import { addToLane } from '../commands/handlers.js';
import { styleOf } from '../timeline/lane-styles.js';
import {
  DILATION_HEIGHT,
  hasSound,
  PINNED_HEIGHT,
  type Row,
  RULER_HEIGHT,
  STORY_RULER_HEIGHT,
  yOfSpeed,
} from '../timeline/layout.js';
import { type Unit, UNITS } from '../timeline/zoom-and-scroll.js';
import { Button } from './buttons.js';
import { useSession } from './contexts.js';
import { isWithin } from './forms/inspector-subject.js';

/** The column left of the timeline canvas. Only the headers that are in view are rendered. */
export function TrackHeaders(): JSX.Element {
  const { editor, view } = useSession();
  const list = useRef<HTMLDivElement>(null);
  const scrollTop = view.scrollTop.value;
  useLayoutEffect(() => {
    if (Math.abs(list.current!.scrollTop - scrollTop) >= 1) list.current!.scrollTop = scrollTop;
  });
  return (
    <div class="headers">
      <div class="ruler" style={{ height: `${RULER_HEIGHT}px`, gridTemplateRows: `${STORY_RULER_HEIGHT}px 1fr` }}>
        <select
          aria-label="Ruler"
          value={view.unit.value}
          onChange={({ currentTarget }) => (view.unit.value = currentTarget.value as Unit)}
        >
          {UNITS.map((unit) => (
            <option key={unit}>{unit}</option>
          ))}
        </select>
        <span title="Story time: the position on the timeline and in the unstretched audio">story</span>
        <span title="Running time: how long a play takes to get there, with the slow motion">running</span>
      </div>
      <Header lane={editor.state.value.dilation} top={0} height={DILATION_HEIGHT} />
      <div ref={list} class="list" tabIndex={-1} onScroll={() => (view.scrollTop.value = list.current!.scrollTop)}>
        <div style={{ height: `${view.fullHeight}px` }}>
          {view.visibleRows().map((row) => (
            <Header key={row.lane.id} {...row} top={row.top - PINNED_HEIGHT + scrollTop} />
          ))}
        </div>
      </div>
    </div>
  );
}

/** The buttons are not tab stops, because the timeline's shortcuts and the inspector do the same from the keyboard. */
function Header({ lane, top, height }: Row): JSX.Element {
  const session = useSession();
  const { editor } = session;
  const { label, type, track, trackPath } = lane;
  const { colour, noun } = styleOf(type);
  const hasError = track && editor.state.value.errors.some(({ path }) => isWithin(path, trackPath));
  const toggle = (field: string): unknown =>
    session.do(`Change ${field}`, ({ document }) =>
      reviseAt(document, [...trackPath, field], track![field] ? undefined : true),
    );
  const select = (): void => editor.select([], lane);
  const add = (): void => {
    select();
    addToLane(session);
  };
  const style = { top: `${top}px`, height: `${height}px`, borderLeftColor: colour };
  return (
    <div class={`header ${editor.laneId.value === lane.id ? 'current' : ''}`} style={style} data-type={type}>
      <button tabIndex={-1} class={`label ${hasError ? 'error' : ''}`} title={label} onClick={select}>
        <bdi>{label}</bdi>
        {track && label !== type && <small>{type}</small>}
      </button>
      {lane.isDilation &&
        [4, 1, 0.25, 0.0625].map((speed) => (
          <small key={speed} class="scale" aria-hidden="true" style={{ top: `${yOfSpeed(speed) - RULER_HEIGHT}px` }}>
            {speed < 0.1 ? '1/16×' : speedText(speed)}
          </small>
        ))}
      {hasSound(lane) &&
        ['mute', 'solo'].map((field) => (
          <button
            key={field}
            tabIndex={-1}
            aria-label={`${field} ${label}`}
            title={field}
            aria-pressed={track![field] === true}
            onClick={() => toggle(field)}
          >
            {field[0]!.toUpperCase()}
          </button>
        ))}
      <Button
        icon="plus"
        tabIndex={-1}
        label={`Add a ${noun} to ${label}`}
        title={`Add a ${noun} at the playhead (A)`}
        onClick={add}
      />
    </div>
  );
}
