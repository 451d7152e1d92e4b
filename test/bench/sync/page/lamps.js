/** The row of the screen that is recorded. It crosses the lamps whatever the height of the browser's toolbars. */
export const RECORDED_ROW = 300;
export const WIDTH = 640;
const HEIGHT = 360;
const CAPTION = 32;
const MARGIN = 3;

/**
 * One lamp for each beep, side by side, so that a recording tells which flash is which however far the picture drifts.
 * A caption is redrawn on every frame, which keeps the compositor as busy as a game would, except during a `rest`.
 */
export function showLamps(canvas, count, caption) {
  Object.assign(canvas, { width: WIDTH, height: HEIGHT });
  const pen = canvas.getContext('2d', { alpha: false });
  const pitch = WIDTH / count;
  let restsUntilMs = 0;
  function paint(index, color) {
    pen.fillStyle = color;
    pen.fillRect(index * pitch + MARGIN, CAPTION, pitch - 2 * MARGIN, HEIGHT);
  }
  function drawCaption(now) {
    requestAnimationFrame(drawCaption);
    if (now < restsUntilMs) return;
    pen.clearRect(0, 0, WIDTH, CAPTION);
    pen.fillStyle = '#ccc';
    pen.fillText(`${caption}  ${(now / 1000).toFixed(2)} s`, MARGIN, 21);
  }
  pen.font = '16px monospace';
  for (let index = 0; index < count; index++) paint(index, '#222');
  requestAnimationFrame(drawCaption);
  return {
    light: (index) => paint(index, 'white'),
    rest: (seconds) => (restsUntilMs = performance.now() + seconds * 1000),
  };
}
