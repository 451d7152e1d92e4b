/** Starts a session and puts its interface on the page. `mountStudio` loads this file lazily. */
import { render } from 'preact';
import { fromEvent, Subscription } from 'rxjs';
import { Session, type SessionSettings } from '../session.js';
import { DownloadStore } from '../storage/download-store.js';
import { App, type AppProps } from './app.js';
import { SessionContext } from './contexts.js';
import { STYLE } from './style.js';

/** Events in the studio that must not reach the game. `keyup` does reach it, or a key would seem to stay down. */
const OWN_EVENTS = 'keydown pointerdown mousedown touchstart click dblclick wheel dragover drop'.split(' ');

export async function renderStudio(
  settings: SessionSettings,
  picture: AppProps,
): Promise<{ readonly session: Session; readonly element: HTMLElement; readonly dispose: () => void }> {
  const session = new Session(settings);
  await session.start();
  const element = Object.assign(document.createElement('div'), { className: 'twopop-studio', lang: 'en' });
  const root = element.attachShadow({ mode: 'open' });
  // An adopted style sheet works under any Content-Security-Policy.
  const styles = new CSSStyleSheet();
  styles.replaceSync(STYLE);
  root.adoptedStyleSheets = [styles];
  for (const type of OWN_EVENTS) element.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  document.body.append(element);
  render(
    <SessionContext.Provider value={session}>
      <App {...picture} />
    </SessionContext.Provider>,
    root,
  );

  const { saving, typing, editor } = session;
  const teardown = new Subscription();
  const dispose = (): void => teardown.unsubscribe();
  const listen = (type: string, listener: (event: Event) => void): void =>
    teardown.add(fromEvent(window, type).subscribe(listener));
  listen('beforeunload', (event) => {
    typing.enter();
    saving.flush();
    if (saving.draftState.value !== 'kept') event.preventDefault();
  });
  listen('pagehide', (event) => {
    typing.close();
    // A page that the browser keeps for its Back button may come back, so it still counts as open.
    if ((event as PageTransitionEvent).persisted) saving.flush();
    else saving.leave();
  });
  // A browser rarely runs the timers of a hidden tab, and may close that tab with no further event.
  for (const type of ['visibilitychange', 'focus']) listen(type, () => saving.flush());
  const dropped = settings.store instanceof DownloadStore ? settings.store : undefined;
  // A file that is dropped on another page may arrive after the edit that names it.
  teardown.add(dropped?.changes.subscribe(() => editor.refresh()));
  teardown.add(settings.director.frame$.subscribe({ complete: () => queueMicrotask(dispose) }));
  teardown.add(() => {
    dropped?.dispose();
    render(null, root);
    element.remove();
    session.dispose();
  });
  return { session, element, dispose };
}
