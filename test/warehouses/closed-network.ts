import { Socket } from 'node:net';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';

/**
 * Keeps every socket of this process on this machine. One for any other host fails before its name is looked up,
 * and so does the test. The map that this returns sends a host that a client insists on to a local port instead.
 */
export function closeNetwork(): Map<string, number> {
  const standIns = new Map<string, number>();
  const refused = [];
  const { connect } = Socket.prototype;
  let spy = null;

  beforeAll(() => {
    // A proxy would carry a request past this.
    vi.stubEnv('no_proxy', '*').stubEnv('NO_PROXY', '*');
    spy = vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (...given) {
      // Node passes its own arguments in a list.
      const [first, second] = given.flat();
      const options =
        typeof first === 'object' ? first : { host: typeof second === 'string' ? second : undefined };
      const { host = 'localhost' } = options;
      if (standIns.has(host)) Object.assign(options, { host: '127.0.0.1', port: standIns.get(host) });
      else if (host !== '127.0.0.1' && host !== 'localhost') {
        refused.push(host);
        throw new Error(`A test may not reach ${host}.`);
      }
      return connect.apply(this, given);
    });
  });
  afterEach(() => expect(refused.splice(0)).toEqual([]));
  afterAll(() => {
    spy.mockRestore();
    vi.unstubAllEnvs();
  });
  return standIns;
}
