import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Session } from '../session.js';
import { SCENE_OWNER } from '../text-fields/field-owner.js';

export const SessionContext = /* @__PURE__ */ createContext<Session | undefined>(undefined);
/** Tells the text fields below it what they edit: some items, a track, the document or the scene. */
export const OwnerContext = /* @__PURE__ */ createContext(SCENE_OWNER);

export function useSession(): Session {
  return useContext(SessionContext)!;
}
