import type * as z from 'zod';
import { declaredPlaceSchema } from '@/engine/policy/places';
import { ruleSchema } from '@/engine/policy/rules';
import { declarePlace, listData, listRules, previewRule, saveRule } from '@/server/core/policy/rules';
import { text } from '@/server/platform/input';
import { inCatalog, mutation, query, router } from './trpc';

const editOf = <Entry extends z.ZodType>(entry: Entry) =>
  inCatalog.extend({ before: entry.nullable(), after: entry.nullable(), reason: text(2000).nullish() });

export const rulesRouter = router({
  list: query('read', inCatalog, listRules),
  data: query('read', inCatalog, listData),
  preview: query('read', inCatalog.extend({ rule: ruleSchema }), previewRule),
  save: mutation('approve', editOf(ruleSchema), saveRule),
  declarePlace: mutation('approve', editOf(declaredPlaceSchema), declarePlace),
});
