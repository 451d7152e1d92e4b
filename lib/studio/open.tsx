import { type ComponentChildren, render } from 'preact';
import { Session, type SessionSettings } from './session.js';
import { App } from './ui/app.js';
import { GameWindow } from './ui/game-window.js';
import { STYLE } from './ui/style.js';

/** The editor on a page. */
export interface Studio {
  /** It covers the window, and the game shows through its middle. */
  readonly element: HTMLElement;
  /** Takes it off the page. The director plays on from the playhead with the edits, and unsaved work is kept for next time. */
  readonly dispose: () => void;
}

/** What works the editor is not meant for the game. A key that is let go is, or it would seem to stay down. */
const OWN_EVENTS = [
  'keydown',
  'pointerdown',
  'mousedown',
  'touchstart',
  'click',
  'dblclick',
  'wheel',
  'dragover',
  'drop',
];

/** Over a game, `middle` is the element to fit in there, if any. Without one, it gives what to show. */
export async function openStudio(
  settings: SessionSettings,
  middle: HTMLElement | undefined | ((session: Session) => ComponentChildren),
): Promise<Studio & { readonly session: Session }> {
  const session = new Session(settings);
  await session.start();
  const element = Object.assign(document.createElement('div'), { className: 'twopop-studio', lang: 'en' });
  const root = element.attachShadow({ mode: 'open' });
  // An adopted sheet needs nothing of a Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  for (const type of OWN_EVENTS) element.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  document.body.append(element);
  const isOverGame = typeof middle !== 'function';
  const picture = isOverGame ? middle && <GameWindow picture={middle} /> : middle(session);
  render(<App session={session} picture={picture} isOverGame={isOverGame} />, root);

  const warnOfLoss = (event: Event): void => {
    if (session.saving.drafts.state.value !== 'kept') event.preventDefault();
  };
  // A tab that was left open must not start from before what was done in another.
  const catchUp = (): void => void session.saving.recover();
  addEventListener('beforeunload', warnOfLoss);
  addEventListener('focus', catchUp);
  let isDisposed = false;
  const dispose = (): void => {
    if (isDisposed) return;
    isDisposed = true;
    removeEventListener('focus', catchUp);
    removeEventListener('beforeunload', warnOfLoss);
    frames.unsubscribe();
    render(null, root);
    element.remove();
    session.dispose();
  };
  const frames = settings.director.frame$.subscribe({ complete: () => queueMicrotask(dispose) });
  return { element, session, dispose };
}
