// Rest.li's change proposals, which the REST sink of `datahub ingest` sends.
import { applyServerPatch } from './patches';

export function proposals({ store, version }) {
  const isOld = /^v1\.(5\.|6\.0$)/.test(version);
  /** Why each queued proposal was dropped. Its sender is never told. */
  const failedProposals = [];

  /** Takes one record of an export file as the server would, or throws. */
  function propose({ entityUrn: urn, aspectName: name, changeType, aspect, headers }) {
    const [current, payload] = [store.get(urn)?.[name], aspect.json ?? JSON.parse(aspect.value)];
    if (changeType === 'CREATE' && current) {
      if (headers?.['If-None-Match'] === '*') return;
      throw new Error('Cannot perform CREATE since the aspect already exists.');
    }
    store.put(
      urn,
      name,
      changeType === 'PATCH' ? applyServerPatch(name, current, payload, { isOld }) : payload,
    );
  }

  function answer({ body }) {
    const all = body.proposals ?? [body.proposal];
    for (const proposal of all) {
      try {
        propose(proposal);
      } catch ({ message }) {
        if (body.async !== 'true') return [422, { status: 422, message }];
        failedProposals.push(message);
      }
    }
    return [200, { value: body.proposals ? 'success' : body.proposal.entityUrn }];
  }

  return {
    routes: [{ method: 'POST', path: /^\/aspects$/, isWrite: true, answer }],
    controls: { propose, failedProposals },
  };
}
