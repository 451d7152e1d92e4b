import { type JSX, render } from 'preact';
import type { Studio } from './mount.js';
import { Session, type SessionSettings } from './session.js';
import { DownloadStore } from './storage/download-store.js';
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

  const { saving } = session;
  const flush = (): void => saving.flush();
  const warnOfLoss = (event: Event): void => {
    flush();
    if (saving.draftState.value !== 'kept') event.preventDefault();
  };
  // A browser runs the timers of a hidden tab rarely, and may end that tab with no further event.
  const listeners = Object.entries({
    beforeunload: warnOfLoss,
    // A page that the browser keeps for its Back button may come back, so it still counts as open.
    pagehide: (event: Event) => ((event as PageTransitionEvent).persisted ? flush() : saving.leave()),
    visibilitychange: flush,
    focus: flush,
  });
  for (const [type, listener] of listeners) addEventListener(type, listener);
  const dropped = settings.store instanceof DownloadStore ? settings.store.files : undefined;
  // A file that is dropped on another page may arrive after the edit that names it.
  const stopFollowingDrops = dropped?.changes.subscribe(() => session.editor.refresh());
  let isDisposed = false;
  const dispose = (): void => {
    if (isDisposed) return;
    isDisposed = true;
    for (const [type, listener] of listeners) removeEventListener(type, listener);
    stopFollowingDrops?.();
    dropped?.dispose();
    frames.unsubscribe();
    render(null, root);
    element.remove();
    session.dispose();
  };
  const frames = settings.director.frame$.subscribe({ complete: () => queueMicrotask(dispose) });
  return { studio: { element, dispose }, session };
}
