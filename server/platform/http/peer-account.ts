import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isIPv4, type Socket } from 'node:net';
import { endianness, release } from 'node:os';
import { promisify } from 'node:util';

/** One end of a connection over loopback. */
interface Endpoint {
  address: string;
  port: number;
}

/** Whether the account with this id holds the socket at `client` that is connected to `server`. */
export type OwnerCheck = (uid: number, client: Endpoint, server: Endpoint) => Promise<boolean>;

const SOCKET_TABLE = '/proc/net/tcp';
/** The kernel lists its sockets a page at a time, and can skip one while others come and go. */
const MAX_READS = 3;

/** https://docs.kernel.org/networking/proc_net_tcp.html */
export const ownsInSocketTable: OwnerCheck = async (uid, client, server) => {
  const ends = (prefix: string): string =>
    ` ${tableAddress(client, prefix)} ${tableAddress(server, prefix)} `;
  const places: [table: string, ends: string][] = isIPv4(client.address)
    ? [
        [SOCKET_TABLE, ends('')],
        // An IPv6 socket may call an IPv4 address, as Java's do.
        [`${SOCKET_TABLE}6`, ends('00000000000000000000ffff')],
      ]
    : [[`${SOCKET_TABLE}6`, ends('')]];
  for (let read = 0; read < MAX_READS; read++) {
    for (const [table, wanted] of places) {
      const rows = (await readFile(table, 'latin1').catch(() => '')).split('\n');
      for (const row of rows.filter((one) => one.includes(wanted))) {
        const [owner, , inode] = row.trim().split(/\s+/).slice(7);
        // A socket that has been closed has no inode, and is listed as root's whoever made it.
        if (inode !== '0') return Number(owner) === uid;
      }
    }
  }
  return false;
};

/** Hexadecimal, in words of four bytes that are each in the processor's order. IPv6 has one loopback address. */
function tableAddress({ address, port }: Endpoint, prefix: string): string {
  const own = isIPv4(address)
    ? Buffer.from(address.split('.').map(Number)).toString('hex')
    : '1'.padStart(32, '0');
  const bytes = Buffer.from(prefix + own, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  return `${bytes.toString('hex')}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
}

export const ownsByLsof: OwnerCheck = async (uid, client, server) => {
  const name = ({ address, port }: Endpoint): string =>
    `${isIPv4(address) ? address : `[${address}]`}:${port}`;
  // macOS keeps it in a folder that is not on every PATH. It exits with 1 when it finds nothing.
  const { stdout } = await promisify(execFile)(
    'lsof',
    ['-nPw', '-Fn', '-a', `-u${uid}`, `-iTCP:${client.port}`],
    {
      env: { ...process.env, PATH: '/usr/sbin:/usr/bin' },
    },
  ).catch((error) => (error.code === 1 ? error : Promise.reject(error)));
  const names = stdout.replace(/\[::(?:ffff:)?(\d+\.[\d.]+)\]/g, '$1').split('\n');
  return names.includes(`n${name(client)}->${name(server)}`);
};

/** Null where the system cannot tell who is calling. */
export function systemOwnerCheck(): OwnerCheck | null {
  if (process.platform === 'darwin') return ownsByLsof;
  // Under WSL the browser runs in Windows, whose accounts Linux does not see.
  if (process.platform !== 'linux' || /microsoft/i.test(release())) return null;
  try {
    accessSync(SOCKET_TABLE, constants.R_OK);
    return ownsInSocketTable;
  } catch {
    return null;
  }
}

/** Tells whether a connection comes from the account that runs this process. It asks the system once for each. */
export function ownAccountTest(owns: OwnerCheck): (socket: Socket) => Promise<boolean> {
  const answers = new WeakMap<Socket, Promise<boolean>>();
  async function ask({ remoteAddress, remotePort, localAddress, localPort }: Socket): Promise<boolean> {
    const uid = process.geteuid?.();
    if (uid === undefined || !remoteAddress || !remotePort || !localAddress || !localPort) return false;
    return owns(
      uid,
      { address: remoteAddress, port: remotePort },
      { address: localAddress, port: localPort },
    );
  }
  return (socket) => {
    const answer = answers.get(socket) ?? ask(socket);
    answers.set(socket, answer);
    return answer;
  };
}
