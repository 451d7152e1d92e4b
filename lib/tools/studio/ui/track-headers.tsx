import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { speedText } from '../../../core/index.js';
import { addTo } from '../actions.js';
import { yOfSpeed } from '../timeline/layout.js';
import { colourOf } from '../timeline/drawing.js';
import { dilationRow, fullHeight, PINNED, type Row, RULER, STORY_RULER, visibleRows } from '../sheet/rows.js';
import { type Unit, UNITS } from '../timeline/view.js';
import { nounOf } from '../timeline/labels.js';
import { reviseAt } from '../text/fields.js';
import { Icon } from './icon.js';
import type { Props } from './props.js';

/** Only the rows that are in view are in the page. */
export function Headers({ session }: Props): JSX.Element {
  const { editor, view } = session;
  const edition = editor.edition.value;
  const list = useRef<HTMLDivElement>(null);
  const scrollTop = view.scrollTop.value;
  useLayoutEffect(() => {
    if (Math.abs(list.current!.scrollTop - scrollTop) >= 1) list.current!.scrollTop = scrollTop;
  });
  return (
    <div class="headers">
      <div class="ruler" style={{ height: `${RULER}px`, gridTemplateRows: `${STORY_RULER}px 1fr` }}>
        <select
          aria-label="Ruler"
          value={view.unit.value}
          onChange={({ currentTarget }) => (view.unit.value = currentTarget.value as Unit)}
        >
          {UNITS.map((unit) => (
            <option key={unit}>{unit}</option>
          ))}
        </select>
        <span title="The place on the timeline, and in the unstretched sound">story</span>
        <span title="How long play takes to get there, with the slow motion">running</span>
      </div>
      <Header session={session} row={dilationRow(edition)} />
      <div
        ref={list}
        class="list"
        tabIndex={-1}
        onScroll={({ currentTarget }) => (view.scrollTop.value = currentTarget.scrollTop)}
      >
        <div style={{ height: `${fullHeight(edition)}px` }}>
          {visibleRows(edition, view).map((row) => (
            <Header key={row.lane.id} session={session} row={row} top={row.top - PINNED + scrollTop} />
          ))}
        </div>
      </div>
    </div>
  );
}

/** Its buttons are for the pointer. The keyboard has the sheet's own keys, and the inspector. */
function Header({
  session,
  row: { lane, height },
  top,
}: Props & { readonly row: Row; readonly top?: number }): JSX.Element {
  const { editor } = session;
  const { label, type, track, path } = lane;
  const hasFault =
    track && editor.edition.value.faults.some((fault) => fault.path[0] === 'tracks' && fault.path[1] === path[1]);
  const toggle = (field: 'mute' | 'solo'): JSX.Element => (
    <button
      type="button"
      tabIndex={-1}
      class={field}
      aria-label={`${field} ${label}`}
      title={field}
      aria-pressed={track![field] === true}
      onClick={() =>
        session.do(`Change ${field}`, ({ document }) =>
          reviseAt(document, [...lane.trackPath, field], track![field] ? undefined : true),
        )
      }
    >
      {field[0]!.toUpperCase()}
    </button>
  );
  const style = {
    height: `${height}px`,
    top: top === undefined ? undefined : `${top}px`,
    borderLeftColor: colourOf(type),
  };
  return (
    <div class={`header ${editor.laneId.value === lane.id ? 'current' : ''}`} style={style} data-type={type}>
      <button
        type="button"
        tabIndex={-1}
        class={`label ${hasFault ? 'fault' : ''}`}
        title={label}
        onClick={() => editor.select([], lane)}
      >
        <bdi>{label}</bdi>
        {track && label !== type && <small>{type}</small>}
      </button>
      {lane.isDilation &&
        [4, 1, 0.25, 0.0625].map((speed) => (
          <small key={speed} class="scale" aria-hidden="true" style={{ top: `${yOfSpeed(speed) - RULER}px` }}>
            {speed < 0.1 ? '1/16×' : speedText(speed)}
          </small>
        ))}
      {(type === 'audio' || type === 'dialogue') && [toggle('mute'), toggle('solo')]}
      <button
        type="button"
        tabIndex={-1}
        aria-label={`Add a ${nounOf(type)} to ${label}`}
        title={`Add a ${nounOf(type)} at the playhead (A)`}
        onClick={() => {
          editor.select([], lane);
          addTo(session);
        }}
      >
        <Icon name="plus" />
      </button>
    </div>
  );
}
