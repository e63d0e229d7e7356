import * as z from 'zod';
import { csvLines } from '@/engine/reports/csv';
import type { Caller, InCatalog } from '@/server/core/caller';
import { Prisma } from '@/server/platform/db/generated/client';
import { text } from '@/server/platform/input';
import { getLastEntry } from './list-audit';
import { type AuditLine, entriesOf, IS_LISTED, IS_WRITE, queryAudit } from './query-audit';
import { matchingSearch } from './search-audit';

/** Entries in one query. Requests get their turn in between. */
const SLICE = 500;

const CSV_HEADER = [
  ...['when', 'who', 'action', 'what', 'why', 'policy_version', 'finding', 'approval', 'receipt', 'writes'],
  ...['position', 'hash', 'filter'],
];

export const auditExportSchema = z.object({
  search: text(200).trim().default(''),
  format: z.enum(['csv', 'json']).default('json'),
});

/** An entry of a filtered export names the search and has no hashes, so that a part cannot pass for the whole. */
type Exported = Omit<AuditLine, 'hash' | 'previousHash'> & { hash?: string; filter?: string };

/** The trail as it is now, oldest first. With a search, the entries that it lists, with their writes. */
export async function exportAudit(
  caller: Caller,
  { catalogId, search, format }: InCatalog & z.output<typeof auditExportSchema>,
): Promise<AsyncIterable<string>> {
  const length = (await getLastEntry(caller, { catalogId }))?.position ?? 0;
  const isWanted = search ? await matchingWithWrites(caller, catalogId, search) : Prisma.sql`true`;

  async function* slices(): AsyncIterable<Exported[]> {
    for (let done = 0; done < length; done += SLICE) {
      const where = Prisma.sql`position > ${done} AND position <= ${Math.min(done + SLICE, length)} AND ${isWanted}`;
      const lines = await queryAudit(caller.db, { catalogId, where, order: 'ASC', limit: SLICE });
      yield search
        ? lines.map(({ hash: _, previousHash: __, ...line }) => ({ ...line, filter: search }))
        : lines;
    }
  }
  return format === 'json' ? asJson(slices()) : asCsv(slices());
}

async function matchingWithWrites({ db }: Caller, catalogId: string, search: string): Promise<Prisma.Sql> {
  const isListed = Prisma.sql`${IS_LISTED} AND ${matchingSearch(search)}`;
  const approvals = await db.$queryRaw<{ approvalId: number }[]>`
    SELECT DISTINCT "approvalId" FROM ${entriesOf(catalogId)} WHERE "approvalId" IS NOT NULL AND ${isListed}`;
  const ids = approvals.map(({ approvalId }) => approvalId);
  return Prisma.sql`(${isListed} OR ${IS_WRITE} AND "approvalId" = ANY(${ids}::int[]))`;
}

/** An entry to a line. */
async function* asJson(slices: AsyncIterable<Exported[]>): AsyncIterable<string> {
  let written = 0;
  yield '[';
  for await (const lines of slices)
    yield lines.map((line) => `${written++ > 0 ? ',' : ''}\n${JSON.stringify(line)}`).join('');
  yield '\n]\n';
}

async function* asCsv(slices: AsyncIterable<Exported[]>): AsyncIterable<string> {
  yield csvLines([CSV_HEADER]);
  for await (const lines of slices) {
    yield csvLines(
      lines.map((line) => [
        ...[line.at, line.actor, line.action, line.summary, line.reason],
        ...[line.policyVersion, line.findingId, line.approvalId],
        line.receipt === null ? null : JSON.stringify(line.receipt),
        ...[line.writes, line.position, line.hash ?? null, line.filter ?? null],
      ]),
    );
  }
}
