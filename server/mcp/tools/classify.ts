import * as z from 'zod';
import { count } from '@/engine/base/prose';
import { resolveAsset } from '@/engine/catalog/graph/resolve-asset';
import { classifyReport } from '@/engine/reports/classify-report';
import { answerOf, defineTool, unreadRecords } from '../tool';

export const classify = defineTool({
  name: 'classify',
  title: 'List personal data',
  description:
    'Lists the columns that hold personal data, each with its Fideslang category, its role in re-identification, its form and the evidence. With asset, only those of one table.',
  input: { asset: z.string().max(4000).optional().describe("A table's URN or name") },
  run(reading, { asset }) {
    const { catalog, policy } = reading.context;
    const only = asset === undefined ? undefined : resolveAsset(catalog, asset);
    const { columns, notChecked: gaps } = classifyReport(catalog, policy, only, reading.result.notChecked);
    const notChecked = [...unreadRecords(reading), ...gaps.map(({ reason }) => ({ reason }))];
    const special = columns.filter(({ isSpecial }) => isSpecial).length;
    return {
      answer: answerOf(columns, notChecked),
      summary: `${count(columns.length, 'column')} of personal data, ${special} of them in a special category.`,
      lists: { columns, notChecked },
    };
  },
});
