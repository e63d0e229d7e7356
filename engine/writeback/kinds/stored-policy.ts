import * as z from 'zod';
import { withStoredPolicy } from '@/engine/policy/stored-policy';
import { isLive } from '@/engine/writeback/entity-view';
import { alone, defineKind, factSchema } from './kind';

export const storedPolicy = defineKind({
  schema: factSchema('stored-policy', { properties: z.record(z.string(), z.string()) }),
  isIrreversible: true,
  describe: (_fact, want) => (want ? 'Store the policy and the track record' : 'Remove the stored policy'),
  state({ entity, properties }, view) {
    const stored = view.get(entity)?.datasetProperties?.customProperties ?? {};
    const isCurrent = Object.entries(properties).every(([key, value]) => stored[key] === value);
    return alone('The policy', isCurrent && isLive(view, entity));
  },
  aspects({ entity, properties }, want, view) {
    if (!want) return [['UPSERT', 'status', { removed: true }]];
    return [
      ['UPSERT', 'datasetProperties', withStoredPolicy(view.get(entity)?.datasetProperties, properties)],
      ['UPSERT', 'status', { removed: false }],
    ];
  },
});
