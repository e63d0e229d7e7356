import * as z from 'zod';
import { alone, defineKind, factSchema } from './kind';

export const scanRecord = defineKind({
  schema: factSchema('scan-record', {
    name: z.string(),
    time: z.number(),
    properties: z.record(z.string(), z.string()),
  }),
  isIrreversible: true,
  describe: () => 'Record the scan',
  state: ({ entity, name }, view) =>
    alone(name, view.get(entity)?.dataProcessInstanceProperties !== undefined),
  // No inputs or outputs: a scan reads metadata, and should not appear in anybody's lineage.
  aspects({ name, time, properties }, _want, _view, { actor }) {
    const result = { type: 'SUCCESS', nativeResultType: 'lineament' };
    const run = { name, type: 'BATCH_AD_HOC', created: { time, actor }, customProperties: properties };
    return [
      ['UPSERT', 'dataProcessInstanceRelationships', { upstreamInstances: [] }],
      ['UPSERT', 'dataProcessInstanceRunEvent', { timestampMillis: time, status: 'COMPLETE', result }],
      ['UPSERT', 'dataProcessInstanceProperties', run],
    ];
  },
});
