import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { hashPassword } from 'better-auth/crypto';
import { PASSWORD_PROVIDER } from '@/server/auth/members';
import { createToken } from '@/server/auth/tokens/manage-tokens';
import { personActor } from '@/server/platform/actors';

const hashes = {};

/** Puts somebody on the team without an invitation. */
export async function addMember(db, { email, role, password }) {
  const user = await db.user.create({
    data: { email, role, name: email.split('@')[0], emailVerified: true },
  });
  if (password) {
    const account = { userId: user.id, accountId: user.id, providerId: PASSWORD_PROVIDER };
    hashes[password] ??= await hashPassword(password);
    await db.account.create({ data: { ...account, password: hashes[password] } });
  }
  return user;
}

export function addToken(db, user, scopes) {
  return createToken({ db, actor: personActor(user) }, { name: scopes.join(' '), scopes, days: null });
}

export const PASSWORD = 'correct horse battery';

/** A client of one console, which keeps its cookies as a browser does. */
export function visitorOf(url, ownHeaders = {}) {
  const cookies = new Map();
  async function send(path, { method = 'GET', body, headers } = {}) {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    // Not fetch, which would not send another Host.
    const sent = request(new URL(path, url), { method, headers: { cookie, ...ownHeaders, ...headers } });
    const [response] = await once(sent.end(body), 'response');
    for (const line of response.headers['set-cookie'] ?? [])
      cookies.set(...line.match(/^(.*?)=([^;]*)/).slice(1));
    const content = await text(response);
    const isJson = response.headers['content-type'] === 'application/json';
    return {
      status: response.statusCode,
      headers: response.headers,
      body: isJson ? JSON.parse(content) : content,
    };
  }
  const post = (path, input, headers) =>
    send(path, {
      method: 'POST',
      body: JSON.stringify(input),
      headers: { 'content-type': 'application/json', ...headers },
    });
  return {
    send,
    post,
    cookies,
    signIn: (email, password = PASSWORD) => post('/api/auth/sign-in', { email, password }),
    person: async () => (await send('/api/session')).body.person,
    /** A procedure's result, or its error thrown. */
    async call(path, input) {
      const { body } = await post(`/api/trpc/${path}`, input);
      if (body.error) throw Object.assign(new Error(body.error.message), body.error.data);
      return body.result.data;
    },
  };
}

export async function listenOnLoopback(server = createServer()) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    url: `http://127.0.0.1:${server.address().port}`,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
