import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const COMMAND = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** `twopop studio a.json` in a process of its own, which can be killed and started again on the same port. */
export async function studioProcess() {
  let child;
  const server = {
    url: undefined,
    isDown: () => child === undefined,
    async start() {
      const port = server.url ? new URL(server.url).port : '0';
      child = spawn(process.execPath, [COMMAND, 'studio', 'a.json', '--no-open', '--port', port]);
      const failed = once(child, 'exit').then(() => ['']);
      const [printed] = await Promise.race([once(child.stdout, 'data'), failed]);
      server.url = String(printed).trim();
      if (!server.url) throw new Error(`The studio did not start: ${child.stderr.read()}`);
    },
    async kill() {
      const dying = child;
      child = undefined;
      if (dying?.kill('SIGKILL')) await once(dying, 'exit');
    },
  };
  onTestFinished(server.kill);
  await server.start();
  return server;
}
