import * as z from 'zod';
import { isMlEntity } from '@/engine/writeback/entity-types';
import { toEdit } from '@/engine/writeback/privileges';
import { alone, defineKind, factSchema } from './kind';

/** Held while it is active. */
export const incident = defineKind({
  schema: factSchema('incident', {
    asset: z.string(),
    title: z.string(),
    text: z.string(),
    priority: z.number(),
    /** Why it is closed, where its finding has resolved. */
    resolution: z.string().optional(),
  }),
  describe: (_fact, want) => (want ? 'Raise an incident with the proof' : 'Resolve the incident'),
  body: ({ text }) => text,
  state: ({ entity, title }, view) => alone(title, view.get(entity)?.incidentInfo?.status.state === 'ACTIVE'),
  refusal: ({ asset }, { takesMlIncidents }) =>
    isMlEntity(asset) && !takesMlIncidents
      ? 'Only DataHub 1.7 and later take an incident on a model or a feature, and the proof names no dataset.'
      : null,
  place(fact, _want, { urns: [asset], nextEntity }, view) {
    const isResolved = view.get(fact.entity)?.incidentInfo?.status.state === 'RESOLVED';
    return [{ ...fact, asset, entity: (isResolved && nextEntity) || fact.entity }];
  },
  resolve: (fact, resolution) => ({ ...fact, resolution }),
  aspects({ asset, title, text, priority, resolution }, want, _view, stamp) {
    const info = {
      type: 'CUSTOM',
      customType: 'Lineament',
      title,
      description: text,
      entities: [asset],
      priority,
      status: { ...statusOf(want, resolution), lastUpdated: stamp },
      source: { type: 'MANUAL' },
      created: stamp,
    };
    return [['UPSERT', 'incidentInfo', info]];
  },
  mutations: {
    updateIncidentStatus:
      'mutation Lineament_updateIncidentStatus($urn: String!, $input: IncidentStatusInput!) { updateIncidentStatus(urn: $urn, input: $input) }',
  },
  need: ({ asset }) => toEdit(asset, 'EDIT_ENTITY_INCIDENTS'),
  request({ entity: urn, resolution }, want, view) {
    // `raiseIncident` makes a new incident on every call, so ours is written at a URN of our choosing.
    if (!view.get(urn)?.incidentInfo) return 'aspects';
    // Once it exists only its status is set, since a person may have edited the rest.
    return { operation: 'updateIncidentStatus', variables: { urn, input: statusOf(want, resolution) } };
  },
});

function statusOf(isActive: boolean, message = 'Withdrawn in Lineament.'): object {
  return isActive ? { state: 'ACTIVE' } : { state: 'RESOLVED', message };
}
