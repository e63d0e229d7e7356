import { unique } from '@/engine/base/collections';
import { formatDay } from '@/engine/base/duration';
import { platformName } from '@/engine/catalog/platforms';
import { linksOf } from '@/server/automation/links';
import { detailOf, headlineOf } from '@/server/core/findings/stored-finding';
import type { Db } from '@/server/platform/db/database';
import type { Prisma } from '@/server/platform/db/generated/client';
import { type Item, type List, MAX_LISTED } from './letter';

/** Somebody who can open the console. Null stands for an owner with no account. */
export type Access = { consoleUrl: string | null } | null;

/** An owner with no account has only the email to go by. */
const MAX_LISTED_FOR_OWNER = 50;
const WORST_FIRST: Prisma.FindingOrderByWithRelationInput[] = [
  { severity: 'asc' },
  { score: 'desc' },
  { id: 'asc' },
];
export const EARLIEST_FIRST: Prisma.FindingOrderByWithRelationInput[] = [{ dueAt: 'asc' }, ...WORST_FIRST];

export const OWNER_FOOTER =
  'You get this because the data catalog names you as an owner of these assets. Your data governance team can give you an account, to see each proof, or can stop these emails.';

export interface FindingList extends List {
  total: number;
  /** Of the findings that are listed. */
  catalogNames: string[];
}

const mostFor = (access: Access): number => (access ? MAX_LISTED : MAX_LISTED_FOR_OWNER);

/** Those of the named findings that are still the reader's, and still undecided. */
export async function listNamed(
  db: Db,
  ids: string[],
  theirs: Prisma.FindingWhereInput,
  access: Access,
): Promise<FindingList> {
  // A scan can name more ids than one statement can bind.
  const named = new Set(ids);
  const held = await db.finding.findMany({
    where: { AND: [theirs, { status: { in: ['open', 'regressed'] } }] },
    orderBy: WORST_FIRST,
    select: { id: true },
  });
  const left = held.map(({ id }) => id).filter((id) => named.has(id));
  const list = await listMatching(
    db,
    { AND: [theirs, { id: { in: left.slice(0, mostFor(access)) } }] },
    access,
  );
  return { ...list, total: left.length, unlisted: left.length - list.items.length };
}

/** The first of the findings that match, as they are now. */
export async function listMatching(
  db: Db,
  where: Prisma.FindingWhereInput,
  access: Access,
  { namesCatalog = false, orderBy = WORST_FIRST } = {},
): Promise<FindingList> {
  const rows = await db.finding.findMany({
    where,
    orderBy,
    take: mostFor(access),
    select: {
      ...{ id: true, severity: true, dueAt: true, headline: true, detail: true },
      catalog: { select: { id: true, name: true } },
    },
  });
  const total = Math.max(rows.length, await db.finding.count({ where }));
  const items = rows.map(({ id, severity, dueAt, catalog, ...row }): Item => {
    const { title, summary, asset } = headlineOf(row);
    return {
      ...{ title, severity },
      url: (access && linksOf(access.consoleUrl, catalog.id)?.finding(id)) ?? null,
      facts: [
        namesCatalog ? catalog.name : '',
        `${platformName(asset.platform)} ${asset.name}`,
        dueAt ? `${dueAt < new Date() ? 'was due' : 'due'} ${formatDay(dueAt.getTime())}` : '',
      ].filter(Boolean),
      paragraphs: [summary, ...(access ? [] : [`What to do: ${detailOf(row).finding.remedy}`])],
    };
  });
  const catalogNames = unique(rows.map(({ catalog }) => catalog.name));
  return { title: null, items, total, unlisted: total - items.length, catalogNames };
}
