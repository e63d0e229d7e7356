import { groupBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { SHOWN_KINDS, type ShownKind } from '@/engine/catalog/aspects/profile';
import { mention } from '@/engine/catalog/asset-summary';
import { lookupOf } from '@/engine/catalog/column-lookup';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Detector, Draft } from '@/engine/findings/detector';
import { isHighRisk } from '@/engine/policy/categories';
import { type RegisterEntry, registerOf } from '@/engine/privacy/register';
import { samplesRepair } from './repair';

interface Exposure extends RegisterEntry {
  shows: ShownKind[];
}

const NOUNS: Record<ShownKind, string> = {
  samples: 'sample values',
  frequent: 'most frequent values',
  range: 'extreme values',
};

export const exposedSamples: Detector = {
  name: 'exposed-samples',
  title: 'Exposed sample values',
  description: "DataHub's profile of a table shows real values of a personal column.",
  reliesOn: ['schemaMetadata', 'datasetProfile'],
  appliesTo,

  run({ catalog, policy, canJudge, exceptions, earlier }) {
    if (!appliesTo(catalog)) return { drafts: [], gaps: [] };
    const profiled = catalog.assets.filter((table) => table.profiles.length > 0 && canJudge(table));
    const personal = groupBy(registerOf(catalog, policy).filter(isTelling), ({ column }) => column.asset);
    const hidden = profiled.filter(
      (table) => personal.has(table) && table.profiles.some(({ isHidden }) => isHidden),
    );
    const unknown = profiled.filter(showsUnknownColumn);
    const drafts = profiled.flatMap((table) => {
      const shown = shownIn(table);
      const exposures = (personal.get(table) ?? [])
        .filter(({ column }) => !exceptions.suppresses(column))
        .map((entry) => ({
          ...entry,
          shows: SHOWN_KINDS.filter((kind) => shown.get(entry.column)?.has(kind)),
        }))
        .filter(({ shows }) => shows.length > 0);
      return exposures.length > 0 ? draftOf(table, exposures) : [];
    });
    // Leaving a column out of profiling removes no value that DataHub already shows.
    const reported = new Set(drafts.map(({ asset }) => asset));
    const formerOf = groupBy(earlier, ({ asset }) => catalog.byUrn.get(asset));
    const lingering = profiled.filter((table) => {
      if (reported.has(table) || !table.profiles.some(({ hasEarlier }) => hasEarlier)) return false;
      const stillPersonal = new Set(personal.get(table)?.map(({ column }) => column));
      return (formerOf.get(table) ?? [])
        .flatMap(({ columns }) => columns.map((name) => lookupOf(table).find(name)))
        .some((column) => !column || (stillPersonal.has(column) && !exceptions.suppresses(column)));
    });
    return {
      drafts,
      gaps: [
        {
          reason: `DataHub keeps older profiles of ${count(lingering.length, 'table')} that showed personal values, and only the latest is read. Delete them, as the repair file says. If you have, dismiss the finding.`,
          assets: lingering,
          skipped: true,
        },
        {
          reason: `The token may not see the profiles of ${count(hidden.length, 'table')} with personal data. Give its user View Dataset Profile.`,
          assets: hidden,
          skipped: true,
        },
        {
          reason: `The profiles of ${count(unknown.length, 'table')} show values of columns that the schema lacks, which may be personal.`,
          assets: unknown,
          skipped: false,
        },
      ],
    };
  },
};

function appliesTo({ assets }: Catalog): boolean {
  return assets.some(
    ({ profiles, unreadable }) => profiles.length > 0 || unreadable.includes('datasetProfile'),
  );
}

/** A key or a hash says nothing to someone who cannot query the table. */
function isTelling({ role, form }: RegisterEntry): boolean {
  return role !== 'key' && form !== 'hashed';
}

function shownIn(table: Asset): Map<Column | undefined, Set<ShownKind>> {
  const fields = table.profiles
    .flatMap(({ fieldProfiles }) => fieldProfiles ?? [])
    .filter(({ shows }) => shows.length > 0);
  const byColumn = groupBy(fields, ({ fieldPath }) => lookupOf(table).find(fieldPath));
  return new Map([...byColumn].map(([column, own]) => [column, new Set(own.flatMap(({ shows }) => shows))]));
}

function showsUnknownColumn(table: Asset): boolean {
  return shownIn(table).has(undefined);
}

function draftOf(table: Asset, exposures: Exposure[]): Draft {
  const worstFirst = exposures.toSorted((a, b) => Number(namesPeople(b)) - Number(namesPeople(a)));
  const columns = worstFirst.map(({ column }) => column);
  const names = listOf(columns.map(({ name }) => name));
  const kinds = SHOWN_KINDS.filter((kind) => exposures.some(({ shows }) => shows.includes(kind)));
  return {
    cause: [table],
    severity: severityOf(exposures),
    title: `DataHub shows real values of ${columns.length === 1 ? `${table.name}.${names}` : `${count(columns.length, 'personal column')} of ${table.name}`}`,
    summary: `DataHub's profile of ${mention(table)} shows the ${listOf(kinds.map((kind) => NOUNS[kind]))} of ${names}. By default every DataHub user can see them, with no access to the table.`,
    remedy: `Leave ${columns.length === 1 ? 'the column' : 'the columns'} out of profiling in the ingestion recipe, and then delete the table's stored profiles, since DataHub keeps the old ones.`,
    asset: table,
    columns: columns.map(({ name }) => name),
    affected: columns,
    proof: columns.map((column) => [column]),
    evidence: worstFirst.map(({ column, detail, shows, evidence }) => ({
      at: column,
      text: `The profile shows its ${listOf(shows.map((kind) => NOUNS[kind]))}. It holds ${detail}. ${evidence()}.`,
    })),
    fix: () => ({ files: [samplesRepair(table, columns)] }),
  };
}

function namesPeople({ role }: Exposure): boolean {
  return role === 'identifier';
}

/** Samples are the first rows of each column, so those of one table can be laid side by side. */
function severityOf(exposures: readonly Exposure[]): Severity {
  const listed = exposures.filter(({ shows }) => shows.some((kind) => kind !== 'range'));
  const isGrave = ({ category }: Exposure): boolean => isHighRisk(category);
  if (listed.some(namesPeople)) return listed.some(isGrave) ? 'critical' : 'high';
  const isRisky = (exposure: Exposure): boolean => isGrave(exposure) || exposure.role === 'content';
  return exposures.some(namesPeople) || listed.some(isRisky) ? 'medium' : 'low';
}
