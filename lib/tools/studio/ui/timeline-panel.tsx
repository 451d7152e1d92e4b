import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { timeText } from '../timeline/labels.js';
import { PINNED_HEIGHT } from '../timeline/layout.js';
import { SNAP_KINDS } from '../timeline/zoom-and-scroll.js';
import { CommandButton } from './buttons.js';
import { useSession } from './contexts.js';
import { TimelineCanvas } from './timeline-canvas.js';
import { TrackHeaders } from './track-headers.js';

export function TimelinePanel(): JSX.Element {
  const { editor } = useSession();
  const isEmpty = useComputed(() => editor.state.value.lanes.length === 1).value;
  return (
    <section class="timeline" aria-label="Timeline">
      <Tools />
      <TrackHeaders />
      <TimelineCanvas />
      {isEmpty && (
        <div class="welcome" style={{ marginTop: `${PINNED_HEIGHT}px` }}>
          <h2>Drop a recording here to begin</h2>
          <p>
            Audio, subtitles, marker lists and a glTF scene all become part of the cinematic. Or key an object from the
            scene.
          </p>
          <div class="group">
            <CommandButton command="import" class="primary" text="Choose files" />
            <CommandButton command="track" text="Add a track" />
            <CommandButton command="help" text="See the shortcuts" />
          </div>
        </div>
      )}
      <Scrollbar />
    </section>
  );
}

function Tools(): JSX.Element {
  const { view, player } = useSession();
  const { snaps, isSnapping } = view;
  const rangeText = useComputed(() => {
    const [range, ruler] = [player.range.value, view.ruler];
    // The out point is shown as the last frame that is inside the range.
    const lastFrame = ruler.unit === 'seconds' ? 0 : ruler.times.frame;
    return range ? `${timeText(range.from, ruler)} – ${timeText(range.to - lastFrame, ruler)}` : '';
  });
  return (
    <div class="bar tools">
      <CommandButton command="track" icon="plus" text="Track" />
      <CommandButton command="import" icon="import" text="Import" />
      <hr />
      <CommandButton command="markIn" class="" text="In" />
      <CommandButton command="markOut" class="" text="Out" />
      <CommandButton command="slow" icon="slow" text="Slow" />
      <span id="range" class="faint grows">
        {rangeText}
      </span>
      <CommandButton command="snap" icon="magnet" aria-pressed={isSnapping.value} />
      <div class="chips" role="group" aria-label="Snap to">
        {SNAP_KINDS.map((kind) => (
          <button
            key={kind}
            title={`Snap to ${kind}`}
            aria-pressed={snaps.value.has(kind)}
            disabled={!isSnapping.value}
            onClick={() =>
              (snaps.value = new Set(SNAP_KINDS.filter((each) => snaps.value.has(each) !== (each === kind))))
            }
          >
            {kind}
          </button>
        ))}
      </div>
      <hr />
      <CommandButton command="zoomOut" icon="minus" />
      <CommandButton command="zoomIn" icon="plus" />
      <CommandButton command="fit" icon="fit" />
    </div>
  );
}

function Scrollbar(): JSX.Element {
  const { view, editor } = useSession();
  const drag = useRef<(x: number) => void>(undefined);
  const totalSeconds = (): number => Math.max(1.1 * editor.state.value.timeline.duration, view.start.value + view.span);
  const percent = (seconds: number): string => `${(100 * seconds) / totalSeconds()}%`;
  const thumbStyle = useComputed(() => `left: ${percent(view.start.value)}; width: ${percent(view.span)}`);
  return (
    <div
      class="scrollbar"
      onPointerDown={({ clientX, pointerId, target, currentTarget, offsetX }) => {
        const secondsPerPixel = totalSeconds() / currentTarget.clientWidth;
        if (target === currentTarget) view.panTo(offsetX * secondsPerPixel - view.span / 2);
        currentTarget.setPointerCapture(pointerId);
        const start = view.start.value;
        drag.current = (x) => view.panTo(start + (x - clientX) * secondsPerPixel);
      }}
      onPointerMove={({ clientX }) => drag.current?.(clientX)}
      onLostPointerCapture={() => (drag.current = undefined)}
    >
      <div style={thumbStyle} />
    </div>
  );
}
