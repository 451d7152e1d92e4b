import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { WebGLRenderer } from 'three';
import { fitAspect } from '../../../adapters/three/aspect.js';
import type { Session } from '../session.js';
import { Icon } from '../ui/icon.js';
import type { Props } from '../ui/props.js';
import { aimAt, keyCamera } from './key-camera.js';
import { Orbit } from './orbit-camera.js';
import type { SceneHolder } from './preview-stage.js';

interface ViewportProps extends Props {
  readonly holder: SceneHolder;
}

/** The picture, at 16:9. The subtitles come in through its slot. */
export function Viewport({ session, holder }: ViewportProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const orbit = useSignal<Orbit | undefined>(undefined);
  useLayoutEffect(() => void (orbit.value = draw(session, holder, canvas.current!)), [session, holder, orbit]);
  const isFree = orbit.value?.isFree;
  const key = (): void => {
    // After a refusal the framing stays, so that the designer can act on the reason and try again.
    if (keyCamera(session, holder, isFree!.value ? orbit.value!.camera : undefined)) isFree!.value = false;
  };
  return (
    <div class="viewport">
      <div class="frame">
        <canvas
          ref={canvas}
          tabIndex={0}
          role="application"
          aria-label="The scene. Arrows look around, with Shift they pan, and plus and minus go nearer and further."
        />
        <slot />
      </div>
      <div class="group">
        <span class="pill">{isFree?.value ? 'Looking around' : 'Drag to look around'}</span>
        {isFree?.value && (
          <button type="button" class="plain" onClick={() => (isFree.value = false)}>
            Back to the shot
          </button>
        )}
        <button
          type="button"
          class={isFree?.value ? 'primary' : 'plain'}
          title="Key the shot's camera to this view, at the playhead"
          onClick={key}
        >
          <Icon name="key" />
          Key camera
        </button>
      </div>
    </div>
  );
}

/** Runs the director, and draws whenever the picture may have changed. */
function draw(session: Session, holder: SceneHolder, canvas: HTMLCanvasElement): Orbit {
  const { player, editor } = session;
  const renderer = openRenderer(session, canvas);
  holder.renderer = renderer;
  let isStale = true;
  const touch = (): void => void (isStale = true);
  const orbit = new Orbit(canvas, holder, () => aimAt(editor.edition.peek(), player.time.peek()), touch);
  for (const each of [player.time, editor.edition, holder.set, orbit.isFree]) each.subscribe(touch);
  player.rate.subscribe((rate) => rate !== 0 && (orbit.isFree.value = false));
  new ResizeObserver(() => {
    renderer?.setPixelRatio(devicePixelRatio);
    renderer?.setSize(canvas.clientWidth, canvas.clientHeight, false);
    touch();
  }).observe(canvas);
  requestAnimationFrame(function tick(nowMs) {
    requestAnimationFrame(tick);
    const wasStale = isStale;
    isStale = false;
    player.director.update(nowMs);
    if (!wasStale && player.rate.peek() === 0) return;
    if (orbit.isFree.peek()) orbit.followLens();
    const camera = orbit.isFree.peek() ? orbit.camera : holder.camera;
    fitAspect(camera, 16 / 9);
    renderer?.render(holder.set.peek().scene, camera);
  });
  return orbit;
}

function openRenderer({ notices }: Session, canvas: HTMLCanvasElement): WebGLRenderer | undefined {
  try {
    return new WebGLRenderer({ canvas, antialias: hasGpu() });
  } catch {
    notices.add(
      'This browser has no WebGL, so the scene is not shown. All else works. Turn on its hardware acceleration.',
    );
    return undefined;
  }
}

/** Without one, as on a remote desktop, to smooth the edges would take most of each frame. */
function hasGpu(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = info ? String(gl!.getParameter(info.UNMASKED_RENDERER_WEBGL)) : '';
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return !/swiftshader|llvmpipe|basic render/i.test(name);
}
