import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { addTo } from '../actions.js';
import { COMMANDS } from '../commands.js';
import { yOfSpeed } from '../sheet/paint-dilation.js';
import { colourOf } from '../sheet/pen.js';
import { dilationRow, fullHeight, PINNED, type Row, RULER, STORY_RULER, visibleRows } from '../sheet/rows.js';
import { SNAPS, type Unit, UNITS } from '../sheet/view.js';
import { nounOf, speedText, timeText } from '../sheet/wording.js';
import { reviseAt } from '../text/fields.js';
import { CommandButton, type Props } from './button.js';
import { Icon } from './icon.js';
import { Sheet } from './sheet.js';

export function TimelinePanel({ session }: Props): JSX.Element {
  const isEmpty = useComputed(() => session.editor.edition.value.lanes.length === 1).value;
  return (
    <section class="timeline" aria-label="Timeline">
      <Tools session={session} />
      <Headers session={session} />
      <Sheet session={session} />
      {isEmpty && <Welcome session={session} />}
      <Scrollbar session={session} />
    </section>
  );
}

function Tools({ session }: Props): JSX.Element {
  const { view, player, editor } = session;
  const range = useComputed(() => {
    const { times } = editor.edition.value;
    const { from, to } = player.range.value ?? {};
    // The out point is named by its frame, which is the last in the range.
    const last = to! - (view.unit.value === 'seconds' ? 0 : times.frame);
    return from === undefined ? '' : [from, last].map((time) => timeText(time, view.unit.value, times)).join(' – ');
  });
  const toggle = (kind: (typeof SNAPS)[number]): void => {
    view.snaps.value = new Set(SNAPS.filter((each) => view.snaps.value.has(each) !== (each === kind)));
  };
  return (
    <div class="bar tools">
      <CommandButton session={session} command={COMMANDS.track} icon="plus">
        Track
      </CommandButton>
      <CommandButton session={session} command={COMMANDS.import} icon="import">
        Import
      </CommandButton>
      <hr />
      <CommandButton session={session} command={COMMANDS.markIn}>
        In
      </CommandButton>
      <CommandButton session={session} command={COMMANDS.markOut}>
        Out
      </CommandButton>
      <CommandButton session={session} command={COMMANDS.slow} icon="slow">
        Slow
      </CommandButton>
      <span id="range" class="faint grows">
        {range}
      </span>
      <CommandButton session={session} command={COMMANDS.snap} icon="magnet" isOn={view.isSnapping.value} />
      <div class="chips" role="group" aria-label="Snap to">
        {SNAPS.map((kind) => (
          <button
            type="button"
            key={kind}
            title={`Snap to ${kind}`}
            aria-pressed={view.snaps.value.has(kind)}
            disabled={!view.isSnapping.value}
            onClick={() => toggle(kind)}
          >
            {kind}
          </button>
        ))}
      </div>
      <hr />
      <CommandButton session={session} command={COMMANDS.zoomOut} icon="minus" />
      <CommandButton session={session} command={COMMANDS.zoomIn} icon="plus" />
      <CommandButton session={session} command={COMMANDS.fit} icon="fit" />
    </div>
  );
}

/** Only the rows that are in view are in the page. */
function Headers({ session }: Props): JSX.Element {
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
  const { editor, player } = session;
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
          reviseAt(document, [...path.slice(0, 2), field], track![field] ? undefined : true),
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
      {!track &&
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
          addTo(session, player.time.value);
        }}
      >
        <Icon name="plus" />
      </button>
    </div>
  );
}

function Scrollbar({ session: { view, editor } }: Props): JSX.Element {
  const bar = useRef<HTMLDivElement>(null);
  const grip = useRef<{ x: number; start: number; perPixel: number }>(undefined);
  const total = useComputed(() => Math.max(1.1 * editor.edition.value.timeline.duration, view.start.value + view.span));
  const thumb = useRef<HTMLDivElement>(null);
  const place = useComputed(() => [view.start.value, view.span].map((seconds) => `${(100 * seconds) / total.value}%`));
  useLayoutEffect(
    () => place.subscribe(([left, width]) => Object.assign(thumb.current!.style, { left, width })),
    [place],
  );
  return (
    <div
      ref={bar}
      class="scrollbar"
      onPointerDown={({ clientX, pointerId, target, offsetX }) => {
        const perPixel = total.value / bar.current!.clientWidth;
        if (target === bar.current) view.panTo(offsetX * perPixel - view.span / 2);
        bar.current!.setPointerCapture(pointerId);
        grip.current = { x: clientX, start: view.start.value, perPixel };
      }}
      onPointerMove={({ clientX }) =>
        grip.current && view.panTo(grip.current.start + (clientX - grip.current.x) * grip.current.perPixel)
      }
      onLostPointerCapture={() => (grip.current = undefined)}
    >
      <div ref={thumb} />
    </div>
  );
}

function Welcome({ session }: Props): JSX.Element {
  return (
    <div class="welcome" style={{ marginTop: `${PINNED}px` }}>
      <h2>Drop a recording here to begin</h2>
      <p>
        Audio, subtitles, marker lists and a glTF scene all become part of the cinematic. Or key an object from the
        scene.
      </p>
      <div class="group">
        <CommandButton session={session} command={COMMANDS.import} class="primary">
          Choose files
        </CommandButton>
        <CommandButton session={session} command={COMMANDS.track} class="plain">
          Add a track
        </CommandButton>
        <CommandButton session={session} command={COMMANDS.help} class="plain">
          See the shortcuts
        </CommandButton>
      </div>
    </div>
  );
}
