import type { DirectorStatus } from '../../../runtime/index.js';

/** The events whose handlers are running, as a trace's commands list them. One handler may have caused the next. */
export function handlersIn({ cue, choice, isAnnouncingWait }: DirectorStatus): string[] {
  return [cue ? `cue ${cue.name}` : [], choice ? `choice ${choice.name}` : [], isAnnouncingWait ? 'wait' : []].flat();
}
