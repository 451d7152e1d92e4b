import type { Session } from '../session.js';

/** What each part of the page is given. */
export interface Props {
  readonly session: Session;
}
