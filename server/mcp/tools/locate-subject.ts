import * as z from 'zod';
import { resolveColumn, resolveTable } from '@/engine/change/resolve-column';
import { planSubject } from '@/engine/subject/plan';
import { subjectHeadline, subjectOutlook } from '@/engine/subject/wording';
import { answerOf, defineTool, unreadRecords } from '../tool';

export const locateSubject = defineTool({
  name: 'locate_subject',
  title: "Find where a person's data is",
  description:
    "For an access or erasure request. Lists the tables that hold one person's data, in the order in which to delete, each with a parameterised SELECT and DELETE, and what cannot be reached by any key. It runs nothing, and never needs the person's own value. Always pass on what is unreachable.",
  input: {
    asset: z.string().max(4000).describe('The URN or name of a table of people'),
    column: z.string().max(4000).describe('Its column that identifies one person, such as a key or an email'),
  },
  run(reading, { asset, column }) {
    const { catalog, policy } = reading.context;
    const plan = planSubject(catalog, policy, resolveColumn(resolveTable(catalog, asset), column));
    const { tables, unreachable, start, cautions } = plan;
    const notChecked = [...unreadRecords(reading), ...plan.notChecked.map(({ reason }) => ({ reason }))];
    return {
      answer: answerOf(tables, [...unreachable, ...notChecked]),
      summary: `${subjectHeadline(plan)} ${subjectOutlook(plan)}`.trim(),
      facts: { start, cautions },
      lists: { tables, unreachable, notChecked },
    };
  },
});
