import { type JSX, render } from 'preact';
import type { Studio } from './mount.js';
import { Session, type SessionSettings } from './session.js';
import { App } from './ui/app.js';
import { GameWindow } from './ui/game-window.js';
import { STYLE } from './ui/style.js';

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

interface Opened {
  readonly studio: Studio;
  readonly session: Session;
}

/** `picture` is the game's element to fit between the panels, if any. */
export function openOverGame(settings: SessionSettings, picture: HTMLElement | undefined): Promise<Opened> {
  return openStudio(settings, (session) => (
    <App session={session} picture={picture && <GameWindow picture={picture} />} isOverGame />
  ));
}

export async function openStudio(settings: SessionSettings, app: (session: Session) => JSX.Element): Promise<Opened> {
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
  render(app(session), root);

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
  return { studio: { element, dispose }, session };
}
