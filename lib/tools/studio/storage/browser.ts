import * as v from 'valibot';
import {
  readDraft,
  readLastUnsent,
  readUnsent,
  replaceDraft,
  unsentPages,
  writeLastUnsent,
  writeUnsent,
} from './browser-storage.js';
import { newId } from './revision.js';
import { type Unsent, unsentSchema } from './unsent.js';

/** What the pages of one browser share about one document. A method rejects if the browser gives no storage. */
export interface Browser {
  /** The id of this page. */
  readonly page: string;
  readDraft(): Promise<string | undefined>;
  /** Gives false, and changes nothing, if the draft is not `old`. */
  replaceDraft(old: string | undefined, draft: string): Promise<boolean>;
  /** Undefined removes what a page has stored. */
  writeUnsent(page: string, unsent: Unsent | undefined): Promise<void>;
  /** The unsent work of pages that have been closed or reloaded, or have crashed, by their ids. */
  readAbandoned(): Promise<ReadonlyMap<string, Unsent>>;
  hasOtherPages(): Promise<boolean>;
  /** Calls the listener of each other page. */
  announce(): void;
  listen(listener: () => void): void;
  /** Stops counting as an open page. The browser would do that too, but maybe after a reloaded page has looked. */
  leave(): void;
  close(): void;
}

/** Each open page holds a Web Lock, which the browser releases however the page ends. Insecure pages have no locks. */
export function joinBrowser(id: string): Browser {
  const page = newId();
  const prefix = `twopop-studio ${id} `;
  const channel = new BroadcastChannel(prefix);
  const locks = navigator.locks as LockManager | undefined;
  let release = (): void => undefined;
  const isClosed = new Promise<void>((resolve) => (release = resolve));
  const isLocked = new Promise<void>((resolve) => {
    (locks?.request(prefix + page, () => (resolve(), isClosed)) ?? Promise.resolve()).then(resolve, () => resolve());
  });
  const otherPages = async (): Promise<string[]> => {
    const { held = [] } = (await locks?.query()) ?? {};
    const pages = held.flatMap(({ name = '' }) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
    return pages.filter((other) => other !== page);
  };
  let hasLeft = false;
  let ownUnsent: Unsent | undefined;
  return {
    page,
    // A page stores nothing before it has read the draft, so no other page can take its work for abandoned.
    readDraft: () => isLocked.then(() => readDraft(id)),
    replaceDraft: (old, draft) => replaceDraft(id, old, draft),
    writeUnsent(owner, unsent) {
      if (owner === page) ownUnsent = unsent;
      if (hasLeft || !unsent) writeLastUnsent(id, owner, unsent);
      return writeUnsent(id, owner, unsent);
    },
    async readAbandoned() {
      const owners = (await unsentPages(id)).filter((owner) => owner !== page);
      const open = owners.length > 0 ? await otherPages() : [];
      const abandoned = new Map<string, Unsent>();
      for (const owner of owners.filter((each) => !open.includes(each))) {
        const unsent = await readUnsent(id, owner);
        if (v.is(unsentSchema, unsent)) abandoned.set(owner, unsent);
      }
      for (const [owner, unsent] of readLastUnsent(id))
        if (owner !== page && v.is(unsentSchema, unsent)) abandoned.set(owner, unsent);
      return abandoned;
    },
    hasOtherPages: async () => (await otherPages()).length > 0,
    announce: () => channel.postMessage(null),
    listen: (listener) => channel.addEventListener('message', listener),
    leave() {
      hasLeft = true;
      writeLastUnsent(id, page, ownUnsent);
      release();
    },
    close() {
      channel.close();
      release();
    },
  };
}
