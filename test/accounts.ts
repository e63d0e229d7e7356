import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export const NOBODY = 65534;

/** The status that curl gets with these arguments, when it is run by the account with this id. */
export async function statusAs(uid, args) {
  const quiet = ['--disable', '--silent', '--globoff', '--noproxy', '*', '--output', '/dev/null'];
  const all = [...quiet, '--write-out', '%{http_code}', ...args];
  return Number((await promisify(execFile)('curl', all, { uid, cwd: '/' })).stdout);
}
