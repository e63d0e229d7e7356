import * as z from 'zod';
import { activitySchema } from '@/engine/policy/activities';
import { askGraph } from '@/server/core/graph/explore';
import { getPolicy } from '@/server/core/policy/edit-policy';
import {
  exportFides,
  getRecord,
  getSignedRecord,
  saveActivity,
  signRecord,
} from '@/server/core/record/record';
import { text } from '@/server/platform/input';
import { inCatalog, mutation, query, router } from './trpc';

const name = z.string().max(4000);

export const privacyRouter = router({
  subjectStarts: query('read', inCatalog, (caller, { catalogId }) =>
    askGraph(caller, catalogId, 'subjectStarts', null),
  ),
  subject: query(
    'read',
    inCatalog.extend({ asset: name, column: name.nullable() }),
    async (caller, { catalogId, ...place }) => {
      const { policy } = await getPolicy(caller, { catalogId });
      return askGraph(caller, catalogId, 'subject', { place, policy });
    },
  ),
  record: query('read', inCatalog, getRecord),
  signedRecord: query('read', inCatalog.extend({ id: z.int32() }), getSignedRecord),
  fides: query('read', inCatalog, exportFides),
  saveActivity: mutation(
    'approve',
    inCatalog.extend({ before: activitySchema.nullable(), after: activitySchema.nullable() }),
    saveActivity,
  ),
  signRecord: mutation(
    'approve',
    inCatalog.extend({ digest: text(100), follows: z.int32().nullable(), note: text(2000).trim().nullish() }),
    signRecord,
  ),
});
