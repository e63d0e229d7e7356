import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const BOT = 'github-actions[bot]';

/** The parts of GitHub's API that Lineament uses, for the repository acme/analytics and its pull request 7. */
export async function startGitHub() {
  const state = { comments: [], pulls: [], writes: [] };

  function answer(route, query, body) {
    const edited = /^PATCH issues\/comments\/(\d+)$/.exec(route);
    if (edited)
      return [
        200,
        Object.assign(
          state.comments.find(({ id }) => id === Number(edited[1])),
          body,
        ),
      ];
    switch (route) {
      case 'POST /graphql':
        return [200, { data: { viewer: { login: BOT } } }];
      case 'GET issues/7/comments': {
        const size = Math.min(100, Number(query.get('per_page') ?? 30));
        const start = (Number(query.get('page') ?? 1) - 1) * size;
        return [200, state.comments.slice(start, start + size)];
      }
      case 'POST issues/7/comments':
        state.comments.push({ id: state.comments.length + 1, user: { login: BOT }, ...body });
        return [201, state.comments.at(-1)];
      case 'GET pulls':
        return [200, state.pulls.filter(({ head }) => `acme:${head}` === query.get('head'))];
      case 'POST pulls':
        state.pulls.push({
          ...body,
          html_url: `https://github.example/acme/analytics/pull/${state.pulls.length + 1}`,
        });
        return [201, state.pulls.at(-1)];
      default:
        return [404, { message: 'Not Found' }];
    }
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://stand-in');
    const route = `${request.method} ${pathname.replace('/repos/acme/analytics/', '')}`;
    const body = request.method === 'GET' ? undefined : await json(request);
    const isWrite = body !== undefined && pathname !== '/graphql';
    const token = request.headers.authorization?.split(' ')[1];
    const refusal =
      (token !== 'read' && token !== 'write' && [401, { message: 'Bad credentials' }]) ||
      (isWrite && token === 'read' && [403, { message: 'Resource not accessible by integration' }]);
    if (isWrite && !refusal) state.writes.push(route);
    const [status, reply] = refusal || answer(route, searchParams, body);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(state, {
    url: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.closeAllConnections();
      server.close();
    },
  });
}
