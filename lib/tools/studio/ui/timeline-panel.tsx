import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { COMMANDS } from '../commands.js';
import { PINNED } from '../sheet/rows.js';
import { type Snap, SNAPS } from '../timeline/view.js';
import { timeText } from '../timeline/labels.js';
import { CommandButton } from './buttons.js';
import { Headers } from './track-headers.js';
import type { Props } from './props.js';
import { Scrollbar } from './scrollbar.js';
import { Sheet } from './timeline-canvas.js';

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
  const toggle = (kind: Snap): void => {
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
