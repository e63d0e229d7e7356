// One DataHub, reached through the product's own client.
import { setTimeout as sleep } from 'node:timers/promises';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { urnsToRead } from '@/engine/writeback/change';
import { DataHubClient } from '@/server/sources/datahub/client';
import { dataHubTarget } from '@/server/writeback/datahub-target';
import { namesFor } from './assets';

const NO_AUDIT_TRAIL = { $transaction: async () => {} };

/** `patience` is how long the server's indexes may trail a write, and `signal` ends any wait. */
export async function openSession({ url, token }, { id, now, patience, signal }) {
  const connection = { url, token, retry: { attempts: 2 } };
  const client = await DataHubClient.connect(connection);
  await client.whoAmI();
  const target = dataHubTarget(client, NO_AUDIT_TRAIL);

  /** For what the product itself never sends. */
  async function request(method, path, body) {
    const response = await fetch(`${client.base}${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        'content-type': 'application/json',
        'x-restli-protocol-version': '2.0.0',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      redirect: 'manual',
      signal: AbortSignal.timeout(60_000),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}: ${(await response.text()).slice(0, 400)}`);
  }

  const viewOf = (change) => target.read(urnsToRead(change));
  return {
    ...{ connection, client, target, now, viewOf, names: namesFor(id) },
    send: async (change, view) => target.send(change, view ?? (await viewOf(change))),

    /** Sends a record of the exported changes file as `datahub ingest` does. */
    ingest: ({ aspect, ...record }) =>
      request('POST', '/aspects?action=ingestProposal', {
        proposal: {
          ...record,
          aspect: { contentType: 'application/json', value: JSON.stringify(aspect.json) },
        },
        async: 'false',
      }),

    hardDelete: (urn) =>
      request('DELETE', `/openapi/v3/entity/${entityTypeOf(urn)}/${encodeURIComponent(urn)}`),

    /** Runs a reader into an empty store. */
    async storeFrom(read) {
      const store = new AspectStore();
      const onMalformed = ({ where, reason }) => {
        if (where.includes(id)) throw new Error(`${where} is malformed: ${reason}`);
      };
      await read({ store, onProgress() {}, onMalformed });
      return store;
    },

    /** Returns the first answer that is accepted, or the last one when patience runs out. */
    async until(ask, isAccepted = Boolean) {
      const deadline = Date.now() + patience;
      for (;;) {
        const answer = await ask();
        if (isAccepted(answer) || Date.now() >= deadline) return answer;
        await sleep(1000, undefined, { signal });
      }
    },
  };
}
