import * as z from 'zod';
import { CONTRACT_OUTCOMES } from '@/engine/catalog/contracts/contract';
import { isLive } from '@/engine/writeback/entity-view';
import { among, defineKind, factSchema } from './kind';

const RESULT_TYPES = { kept: 'SUCCESS', broken: 'FAILURE', unknown: 'ERROR' };

/** The latest run of our assertion. */
export const contractResult = defineKind({
  schema: factSchema('contract-result', {
    asset: z.string(),
    outcome: z.enum(CONTRACT_OUTCOMES),
    details: z.string(),
    time: z.number(),
  }),
  isIrreversible: true,
  describe: ({ outcome }) =>
    `Report that the contract ${outcome === 'unknown' ? 'could not be checked' : `is ${outcome}`}`,
  state({ entity, outcome, details }, view) {
    const result = view.get(entity)?.assertionRunEvent?.result;
    const latest = result ? [`${result.type}: ${result.nativeResults?.details}`] : [];
    return among(latest, `${RESULT_TYPES[outcome]}: ${details}`);
  },
  // It carries the time of its scan, and DataHub keeps one event for one time, so sending it twice adds no run.
  aspects({ entity, asset, outcome, details, time }) {
    const error = outcome === 'unknown' && { error: { type: 'INSUFFICIENT_DATA' } };
    const result = { type: RESULT_TYPES[outcome], nativeResults: { details }, ...error };
    const run = { timestampMillis: time, runId: `lineament-${time}`, status: 'COMPLETE' };
    return [['UPSERT', 'assertionRunEvent', { ...run, assertionUrn: entity, asserteeUrn: asset, result }]];
  },
  // A result outlives the undo of its assertion.
  isObsolete: ({ entity }, view) => !isLive(view, entity),
});
