import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const SECRET_PATH = '/services/T000/B000/s3cretS3cretS3cret';

/** A webhook's other end, on loopback. Push `[status, headers]` onto `answers` to refuse the next request. */
export async function startReceiver() {
  const requests = [];
  const answers = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    requests.push({ path: request.url, headers: request.headers, raw, body: raw && JSON.parse(raw) });
    response.writeHead(...(answers.shift() ?? [200])).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${SECRET_PATH}`,
    requests,
    answers,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
