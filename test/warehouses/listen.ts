import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';

/** A server on a free port, with TLS if it has a certificate. `answer` gives a status and a body, or null to hang up. */
export async function listen(answer, certificate?) {
  const server = (certificate ? https : http).createServer({ ...certificate }, async (request, response) => {
    const reply = await answer(request, await buffer(request));
    if (reply === null) return response.destroy();
    const [status, body] = reply;
    if (Buffer.isBuffer(body)) return response.writeHead(status).end(body);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: server.address().port,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
