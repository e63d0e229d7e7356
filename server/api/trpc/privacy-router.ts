import * as z from 'zod';
import { askGraph } from '@/server/core/graph/explore';
import { inCatalog, query, router } from './trpc';

const name = z.string().max(4000);

export const privacyRouter = router({
  subjectStarts: query('read', inCatalog, (caller, { catalogId }) =>
    askGraph(caller, catalogId, 'subjectStarts', null),
  ),
  subject: query(
    'read',
    inCatalog.extend({ asset: name, column: name.nullable() }),
    (caller, { catalogId, ...place }) => askGraph(caller, catalogId, 'subject', place),
  ),
});
