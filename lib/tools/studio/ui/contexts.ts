import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Session } from '../session.js';
import { SCENE_OWNER } from '../typing/field-owner.js';

export const SessionContext = /* @__PURE__ */ createContext<Session | undefined>(undefined);
/** What the fields inside it belong to. */
export const OwnerContext = /* @__PURE__ */ createContext(SCENE_OWNER);

/** For the inputs, which are too many and too deep to be handed the session. */
export function useSession(): Session {
  return useContext(SessionContext)!;
}
