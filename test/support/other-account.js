import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { vi } from 'vitest';

const NOBODY = 65534;

/** The status that a server of this process gives to another account. Only root can act as one, so others pretend. */
export async function statusForOtherAccount(url, headers = {}) {
  if (process.geteuid() !== 0) {
    const spy = vi.spyOn(process, 'geteuid').mockReturnValue(NOBODY);
    const { status } = await fetch(url, { headers: { ...headers, Connection: 'close' } });
    spy.mockRestore();
    return status;
  }
  const script = `process.setuid(${NOBODY});
    fetch(${JSON.stringify(url)}, ${JSON.stringify({ headers })}).then(({ status }) => console.log(String(status)));`;
  return Number((await promisify(execFile)(process.execPath, ['-e', script])).stdout);
}
