/** Pages of the studio in Node. The server's draft is the real one; its disk, the network and the browser are in memory. */
import { onTestFinished, vi } from 'vitest';
import { SharedDraft } from '../../../../lib/tools/cli/studio/shared-draft.ts';
import { openSource } from '../../../../lib/tools/studio/storage/open-document.ts';
import { Saving } from '../../../../lib/tools/studio/storage/save-and-sync.ts';
import { revise } from '../../../../lib/compiler/json/immutable-json.ts';

/**
 * `disk.text` is the file, and `place.draft` the draft. `server.fails` may name the moment at which the next write dies:
 * 'before' or 'after' it has taken effect. `server.delay` is awaited on the way there and back.
 */
export function memoryServer(disk, place = {}) {
  const start = () =>
    new SharedDraft({
      read: () => (place.draft === undefined ? undefined : Buffer.from(place.draft)),
      async write(draft) {
        if (place.isReadOnly) throw new Error('Read-only.');
        place.draft = draft?.toString();
      },
    });
  let draft = start();
  const server = {
    disk,
    place,
    delay: () => undefined,
    kill: () => void (draft = undefined),
    isDown: () => !draft,
    restart: () => void (draft = start()),
    connect() {
      let known = { text: null, tag: null };
      const link = { isCut: false };
      const ask = async (work, writes) => {
        await server.delay();
        const fails = writes ? server.fails : undefined;
        if (fails) server.fails = undefined;
        if (fails === 'before') server.kill();
        if (!draft || link.isCut) throw new Error('Gone.');
        const answer = await work(draft);
        if (fails === 'after') server.kill();
        await server.delay();
        if (fails || link.isCut) throw new Error('Gone.');
        return answer;
      };
      return Object.assign(link, {
        name: 'a.json',
        writesFile: true,
        opened: disk.text,
        async read(page) {
          const state = await ask(async (shared) => ({ ...(await shared.read(page, known.tag)), file: disk.text }));
          known = state.draft ?? known;
          return { ...state, draft: known.text ?? undefined };
        },
        async replaceDraft(text) {
          const tag = await ask((shared) => shared.replace(known.tag ?? '', Buffer.from(text)), true);
          if (tag !== undefined) known = { text, tag };
          return tag !== undefined;
        },
        save: ({ base, text }) =>
          ask(() => (disk.text === base || disk.text === text) && ((disk.text = text), true), true),
      });
    },
  };
  return server;
}

/** What a game's pages have in place of a server. Each save is added to `downloads`. */
export function noServer(disk) {
  const downloads = [];
  const connect = (opened = disk.text) => ({
    name: 'a.json',
    writesFile: false,
    opened,
    read: async () => ({ file: opened, draft: undefined, isStored: false, isShared: false }),
    save: async ({ text }) => downloads.push(text) > 0,
  });
  return { disk, downloads, connect };
}

let pageCount = 0;

/** One browser's storage. `place.draft` is its draft, and `place.isBroken` makes all its storage fail. */
export function memoryBrowser(place = {}) {
  const unsent = (place.unsent ??= new Map());
  const listeners = new Map();
  const join = () => {
    const page = `tab${++pageCount}`;
    listeners.set(page, () => undefined);
    const stored =
      (use) =>
      async (...given) => {
        if (place.isBroken || !listeners.has(page)) throw new Error('No storage.');
        return use(...given);
      };
    return {
      page,
      readDraft: stored(() => place.draft),
      replaceDraft: stored((old, draft) => place.draft === old && ((place.draft = draft), true)),
      writeUnsent: stored(
        (owner, work) => void (work ? unsent.set(owner, structuredClone(work)) : unsent.delete(owner)),
      ),
      readAbandoned: stored(() => new Map([...unsent].filter(([owner]) => !listeners.has(owner)))),
      otherPages: async () => [...listeners.keys()].filter((other) => other !== page),
      announce: () => listeners.forEach((listener, other) => other === page || queueMicrotask(listener)),
      listen: (listener) => listeners.set(page, listener),
      leave: () => listeners.delete(page),
      close: () => listeners.delete(page),
    };
  };
  return { place, join };
}

/** It needs fake timers. `said` gathers the messages of its status bar. */
export async function openPage(server, browser, editorOf) {
  const [store, tab, said] = [server.connect(), browser.join(), []];
  const editor = await editorOf((await openSource(store)).text);
  const saving = new Saving(editor, store, (message) => said.push(message), tab);
  await saving.start();
  const crash = () => {
    store.isCut = true;
    tab.close();
    saving.dispose();
  };
  onTestFinished(crash);
  const edit = async (change) => {
    const refusal = editor.edit('', ({ document }) => change(document));
    await vi.advanceTimersByTimeAsync(20);
    await saving.sync();
    return refusal;
  };
  return {
    editor,
    saving,
    store,
    said,
    edit,
    crash,
    /** As when the page is closed or reloaded. It has time to store its edits, but not to send them. */
    leave: () => ((store.isCut = true), saving.leave(), crash()),
    rename: (name) => edit((document) => revise(document, { name })),
  };
}
