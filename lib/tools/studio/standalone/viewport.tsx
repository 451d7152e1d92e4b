import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { WebGLRenderer } from 'three';
import { fitAspect } from '../../../adapters/three/aspect.js';
import type { Session } from '../session.js';
import { Button } from '../ui/buttons.js';
import { useSession } from '../ui/contexts.js';
import { lookAtPoint, keyCamera } from './key-camera-from-view.js';
import { OrbitCamera } from './orbit-camera.js';
import type { PreviewStage } from './preview-stage.js';

/** The picture at 16:9. The subtitles are shown in its slot. */
export function Viewport({ stage }: { stage: PreviewStage }): JSX.Element {
  const session = useSession();
  const canvas = useRef<HTMLCanvasElement>(null);
  const orbit = useSignal<OrbitCamera | undefined>(undefined);
  useLayoutEffect(() => void (orbit.value = draw(session, stage, canvas.current!)), []);
  const isActive = orbit.value?.isActive;
  const key = (): void => {
    // After a rejection the view stays, so that the designer can act on the reason and try again.
    if (keyCamera(session, stage, isActive!.value ? orbit.value!.camera : undefined)) isActive!.value = false;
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
        <span class="pill">{isActive?.value ? 'Looking around' : 'Drag to look around'}</span>
        {isActive?.value && <Button text="Back to the shot" onClick={() => (isActive.value = false)} />}
        <Button
          icon="key"
          text="Key camera"
          class={isActive?.value ? 'primary' : 'plain'}
          title="Key the shot's camera to this view, at the playhead"
          onClick={key}
        />
      </div>
    </div>
  );
}

/** Runs the director, and draws whenever the picture may have changed. */
function draw(session: Session, stage: PreviewStage, canvas: HTMLCanvasElement): OrbitCamera {
  const { player, editor } = session;
  const renderer = openRenderer(session, canvas);
  stage.renderer = renderer;
  let isStale = true;
  const invalidate = (): void => void (isStale = true);
  const orbit = new OrbitCamera(canvas, stage, () => lookAtPoint(editor.state.peek(), player.time.peek()), invalidate);
  for (const each of [player.time, editor.state, stage.preview, orbit.isActive]) each.subscribe(invalidate);
  player.rate.subscribe((rate) => rate !== 0 && (orbit.isActive.value = false));
  new ResizeObserver(() => {
    renderer?.setPixelRatio(devicePixelRatio);
    renderer?.setSize(canvas.clientWidth, canvas.clientHeight, false);
    invalidate();
  }).observe(canvas);
  requestAnimationFrame(function tick(nowMs) {
    requestAnimationFrame(tick);
    const wasStale = isStale;
    isStale = false;
    player.director.update(nowMs);
    if (!wasStale && player.isStopped) return;
    if (orbit.isActive.peek()) orbit.followLens();
    const camera = orbit.isActive.peek() ? orbit.camera : stage.camera;
    fitAspect(camera, 16 / 9);
    renderer?.render(stage.preview.peek().scene, camera);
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

/** Without a GPU, as on a remote desktop, antialiasing would take most of each frame. */
function hasGpu(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = info ? String(gl!.getParameter(info.UNMASKED_RENDERER_WEBGL)) : '';
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return !/swiftshader|llvmpipe|basic render/i.test(name);
}
