import { type Camera, NeutralToneMapping, type PerspectiveCamera, type Scene, WebGLRenderer } from 'three';

/** The frame time to stay under, and the one under which there is room for more pixels. */
const SLOW_MS = 36;
const FAST_MS = 18;
/** Resolution follows the median of this many frames, so that a stall does not count as a slow GPU. */
const FRAMES_JUDGED = 9;
/** In pixels. Below this the faces cannot be read. */
const NARROWEST = 560;

/** Whether WebGL runs on the CPU, where antialiasing alone doubles the cost of a frame. */
function isSoftware(): boolean {
  const probe = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  const info = probe?.getExtension('WEBGL_debug_renderer_info');
  const name = info ? String(probe?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : '';
  probe?.getExtension('WEBGL_lose_context')?.loseContext();
  return !probe || /swiftshader|llvmpipe|basic render/i.test(name);
}

/** Draws to a canvas, at as high a resolution as the GPU keeps up with. */
export class View {
  readonly #renderer: WebGLRenderer;
  readonly #frameMs: number[] = [];
  readonly #adapts: boolean;
  #lastMs = 0;
  /** Drawn pixels per CSS pixel. */
  #density = Math.min(devicePixelRatio, 2);
  /** The lowest density that has proved too slow. Never going back to it keeps the resolution from hunting. */
  #tooDense = Infinity;

  /** Undefined when the browser has no WebGL 2. */
  static open(canvas: HTMLCanvasElement, options: { readonly adapts: boolean }): View | undefined {
    const antialias = !options.adapts || !isSoftware();
    const context = canvas.getContext('webgl2', { antialias, alpha: false, powerPreference: 'high-performance' });
    return context ? new View(canvas, context, options.adapts) : undefined;
  }

  private constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext, adapts: boolean) {
    this.#adapts = adapts;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;
  }

  /** Keeps the game's camera at the canvas's aspect. The stage does the same for the shots. */
  resize(gameCamera: PerspectiveCamera, nowMs: number): void {
    const canvas = this.#renderer.domElement;
    const { clientWidth, clientHeight } = canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    if (this.#adapts) this.#adapt(nowMs, clientWidth);
    const width = Math.round(clientWidth * this.#density);
    const height = Math.round(clientHeight * this.#density);
    if (width !== canvas.width || height !== canvas.height) this.#renderer.setSize(width, height, false);
    gameCamera.aspect = width / height;
    gameCamera.updateProjectionMatrix();
  }

  draw(scene: Scene, camera: Camera): void {
    this.#renderer.render(scene, camera);
  }

  #adapt(nowMs: number, cssWidth: number): void {
    const frames = this.#frameMs;
    frames.push(nowMs - this.#lastMs);
    this.#lastMs = nowMs;
    if (frames.length < FRAMES_JUDGED) return;
    const median = frames.sort((a, b) => a - b)[FRAMES_JUDGED >> 1]!;
    frames.length = 0;

    const highest = Math.min(devicePixelRatio, 2);
    if (median > SLOW_MS) {
      this.#tooDense = this.#density;
      this.#density *= Math.min(0.9, Math.sqrt(SLOW_MS / median));
    } else if (median < FAST_MS) {
      this.#density = Math.max(this.#density, Math.min(this.#density * 1.1, this.#tooDense * 0.9));
      // Whatever else was loading the machine may have finished.
      this.#tooDense *= 1.003;
    }
    this.#density = Math.min(highest, Math.max(this.#density, NARROWEST / cssWidth));
  }
}
