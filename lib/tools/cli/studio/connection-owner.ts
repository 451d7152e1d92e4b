/** Finds out which account of the operating system is at the other end of a loopback connection. */
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { endianness } from 'node:os';

/** `unknown` where the system does not say. A connection that its client has closed counts as `other`. */
export type ConnectionOwner = 'own' | 'root' | 'other' | 'unknown';

/** How many times to read the TCP tables. Linux may leave out a row if a table changes while it is being read. */
const TABLE_READS = 3;
const LSOF_TIMEOUT_MS = 5000;

const accounts = new WeakMap<Socket, Promise<ConnectionOwner>>();

/** Asks the system once for each connection, and never rejects. */
export function connectionOwnerOf(socket: Socket): Promise<ConnectionOwner> {
  if (!accounts.has(socket)) accounts.set(socket, lookUp(socket));
  return accounts.get(socket)!;
}

async function lookUp({ remoteAddress, remotePort, localAddress, localPort }: Socket): Promise<ConnectionOwner> {
  if (!remoteAddress || !remotePort || !localAddress || !localPort) return 'other';
  if (process.platform === 'darwin') return askLsof(`${remoteAddress}:${remotePort}`, `${localAddress}:${localPort}`);
  if (process.platform !== 'linux') return 'unknown';
  let account: ConnectionOwner = 'unknown';
  for (let count = 0; count < TABLE_READS && account === 'unknown'; count++)
    account = await readTcpTables(endpointOf(remoteAddress, remotePort), endpointOf(localAddress, localPort));
  return account;
}

/** Linux lists each end of a connection as a row, with the user id of the socket's owner. See proc_net(5). */
async function readTcpTables(client: string, server: string): Promise<ConnectionOwner> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'latin1').catch(() => '')),
  );
  const rows = tables
    .flatMap((table) => table.trim().split('\n').slice(1))
    .map((line) => {
      const [, local = '', remote = '', , , , , uid, , inode] = line.trim().split(/\s+/);
      return { local: local.slice(-client.length), remote: remote.slice(-client.length), uid: Number(uid), inode };
    });
  const row = rows.find(({ local, remote }) => local === client && remote === server);
  if (!row) {
    // Under WSL the tables may be empty, or the client may be a Windows program, which has no row.
    const isOpen = rows.some(({ local, remote }) => local === server && remote === client);
    return isOpen || rows.length === 0 ? 'unknown' : 'other';
  }
  // A socket that has been closed has no inode, and is listed with the user id of root.
  if (row.inode === '0') return 'other';
  if (row.uid === process.geteuid!() || String(row.uid) === process.env.SUDO_UID) return 'own';
  return row.uid === 0 ? 'root' : 'other';
}

/**
 * Formats an endpoint like the end of an address in `/proc/net/tcp` or `tcp6`: the last four bytes of the IP address in
 * native byte order, and then the port.
 */
function endpointOf(address: string, port: number): string {
  const bytes = Buffer.from(/\d+\.\d+\.\d+\.\d+$/.exec(address)?.[0].split('.').map(Number) ?? [0, 0, 0, 1]);
  if (endianness() === 'LE') bytes.reverse();
  return `${bytes.toString('hex')}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
}

/** On macOS, lsof lists the user's own sockets. It says nothing about other accounts. */
function askLsof(client: string, server: string): Promise<ConnectionOwner> {
  const options = ['-nP', '-a', '-u', String(process.geteuid!()), `-iTCP@${client}`, '-Fn'];
  return new Promise((resolve) =>
    execFile('lsof', options, { timeout: LSOF_TIMEOUT_MS }, (_, listed) =>
      resolve(listed.split('\n').includes(`n${client}->${server}`) ? 'own' : 'unknown'),
    ),
  );
}
