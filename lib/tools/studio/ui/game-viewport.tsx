import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const SUBTITLES = '.twopop-subtitles, .twopop-question';

/**
 * A hole in the studio through which the game's canvas is seen. The canvas and its subtitles are moved and scaled by
 * CSS alone, so the game renders as before. They go back to their place while the studio is hidden.
 */
export function GameViewport({ picture }: { readonly picture: HTMLElement }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const hole = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { style } = picture;
    const { translate, scale, transformOrigin } = style;
    const subtitles = new CSSStyleSheet();
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, subtitles];
    const restore = (): void => void Object.assign(style, { translate, scale, transformOrigin });
    const fit = (): void => {
      restore();
      const [from, to] = [picture.getBoundingClientRect(), frame.current!.getBoundingClientRect()];
      const factor = Math.min(to.width / from.width, to.height / from.height);
      if (!(factor > 0 && factor < Infinity)) return;
      const across = to.x + to.width / 2 - from.x - from.width / 2;
      const down = to.y + to.height / 2 - from.y - from.height / 2;
      Object.assign(style, { translate: `${across}px ${down}px`, scale: String(factor), transformOrigin: 'center' });
      Object.assign(hole.current!.style, { width: `${from.width * factor}px`, height: `${from.height * factor}px` });
      if (picture.querySelector(SUBTITLES)) return;
      const { x, y, width, height } = picture.getBoundingClientRect();
      const place = ['position: fixed', `inset: ${y}px auto auto ${x}px`, `width: ${width}px`, `height: ${height}px`];
      subtitles.replaceSync(`${SUBTITLES} { ${place.map((rule) => `${rule} !important;`).join(' ')} }`);
    };
    const resize = new ResizeObserver(fit);
    for (const element of [frame.current!, picture]) resize.observe(element);
    addEventListener('scroll', fit);
    return () => {
      resize.disconnect();
      removeEventListener('scroll', fit);
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== subtitles);
      restore();
    };
  }, [picture]);
  return (
    <div ref={frame} class="viewport">
      <div ref={hole} class="hole" />
    </div>
  );
}
