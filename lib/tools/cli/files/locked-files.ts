import { setTimeout as sleep } from 'node:timers/promises';

/** What Windows answers while another program has a file open. */
const LOCKED = ['EPERM', 'EBUSY', 'EACCES'];
/** About three seconds in all. */
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1500];

/**
 * Windows cannot move a file while another program has it or its target open, and virus scanners, indexers and file
 * watchers open each new file for a moment. So this calls `move` again until it works or the pauses run out.
 */
export async function retryWhileLocked<Result>(move: () => Result): Promise<Result> {
  for (const pauseMs of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      return move();
    } catch (error) {
      const { code = '' } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      if (!LOCKED.includes(code)) throw error;
    }
    await sleep(pauseMs);
  }
  return move();
}
