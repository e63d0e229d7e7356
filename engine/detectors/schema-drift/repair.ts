import { code, fileName, sqlComment } from '@/engine/base/untrusted-text';
import { type Ddl, ddlOf } from '@/engine/catalog/ddl';
import type { Asset, Vertex } from '@/engine/catalog/types';
import { grammarOf, ownColumnsOf } from '@/engine/change/diff-schema';
import { parseType } from '@/engine/change/sql-type';
import { checklist, contactLines, dbtFileOf, fullName, markdown } from '@/engine/detectors/repair-notes';
import type { ProposalFile } from '@/engine/findings/fix';
import { dialectNamed } from '@/engine/sql/dialects';
import { describeDrift } from './describe-drift';
import type { Drift } from './find-drifts';

export interface Audience {
  readers: readonly Vertex[];
  unconfirmed: readonly Asset[];
  consumers: readonly Asset[];
}

interface Script {
  prefix: string;
  purpose: string;
  notes: string[];
  statements: string[];
}

const HEADINGS: [keyof Audience, string][] = [
  ['readers', 'It is read by'],
  ['unconfirmed', 'These may read it, as their lineage does not name columns'],
  ['consumers', 'It reaches these reports and models'],
];

/** SQL that gives readers the column as it was, or a checklist where the platform or the column allows none. */
export function driftRepair(drift: Drift, audience: Audience): ProposalFile {
  const { asset, former } = drift;
  const { sentence } = describeDrift(drift);
  const script = scriptFor(drift);
  if (!script) {
    return {
      name: fileName(['repair', asset.name, former.name], 'md'),
      purpose: 'A checklist for restoring the column, with each reader and its owner.',
      text: markdown(
        `# Restore ${code(former.name)} in ${code(fullName(asset))}`,
        `What changed: ${code(sentence)}`,
        checklist('Restore it at its source', contactLines([asset])),
        ...HEADINGS.map(([group, heading]) => checklist(heading, contactLines(audience[group]))),
      ),
    };
  }
  const comments = [
    `${sentence}.`,
    ...contactLines([asset], String).map((line) => `Table: ${line}`),
    ...HEADINGS.filter(([group]) => audience[group].length > 0).flatMap(([group, heading]) => [
      '',
      `${heading}:`,
      ...contactLines(audience[group], String).map((line) => `  ${line}`),
    ]),
    '',
    'Review this before you run it. It was written from the catalog, and has not been run.',
    ...script.notes,
  ];
  return {
    name: fileName([script.prefix, asset.name, former.name], 'sql'),
    purpose: script.purpose,
    text: `${comments.map(sqlComment).join('\n')}\n\n${script.statements.map((sql) => `${sql};\n`).join('\n')}`,
  };
}

function scriptFor(drift: Drift): Script | null {
  const { asset, former } = drift;
  const grammar = grammarOf(asset);
  if (grammar === 'generic' || former.name.includes('.')) return null;
  const ddl = ddlOf(grammar);
  // The next run of dbt would undo a change to a table that it builds.
  const isBuilt = asset.isView || /^(model|seed)\./.test(String(asset.customProperties.dbt_unique_id));
  return (isBuilt ? null : migration(drift, ddl, grammar)) ?? compatibilityView(drift, ddl, isBuilt);
}

function migration(drift: Drift, ddl: Ddl, grammar: string): Script | null {
  const [table, column, type] = [
    ddl.table(drift.asset),
    ddl.name(drift.former.name),
    ddl.type(drift.former.nativeType),
  ];
  if (!table || !column || !type) return null;
  const script = (purpose: string, note: string, ...statements: string[]): Script => ({
    prefix: 'restore',
    purpose,
    notes: [note],
    statements,
  });
  if (drift.kind === 'dropped') {
    return script(
      'A migration that adds the column back, with each reader and its owner.',
      'The column comes back empty. Fill it from a backup, and have its loader write it again.',
      ddl.addColumn(table, column, type),
    );
  }
  if (drift.kind === 'renamed') {
    const successor = ddl.name(drift.column.name);
    if (!successor || !dialectNamed(grammar).writing.hasUpdate) return null;
    // BigQuery refuses an UPDATE without a WHERE.
    return script(
      'A migration that brings the old name back beside the new one, with each reader and its owner.',
      'Confirm that both names are one column, and have its loader write both until every reader has moved.',
      ddl.addColumn(table, column, type),
      `UPDATE ${table} SET ${column} = ${successor} WHERE ${column} IS NULL`,
    );
  }
  const retype =
    canRetype(drift.former.nativeType, drift.column.nativeType, grammar) && ddl.retype(table, column, type);
  if (!retype) return null;
  return script(
    'A migration that restores the type, with each reader and its owner.',
    "Values that were cut or rounded stay so until they are loaded again. Check the column's default and NOT NULL.",
    retype,
  );
}

function canRetype(to: string | null, from: string | null, grammar: string): boolean {
  const { retypes } = dialectNamed(grammar).writing;
  if (retypes === 'any') return true;
  const [wanted, current] = [parseType(to ?? '', grammar), parseType(from ?? '', grammar)];
  if (wanted?.family === 'text' && current?.family === 'text') return true;
  return (
    retypes === 'text-and-numbers' &&
    wanted?.family === 'exact' &&
    current?.family === 'exact' &&
    wanted.scale === current.scale
  );
}

function compatibilityView(drift: Drift, ddl: Ddl, isBuilt: boolean): Script | null {
  const { asset, former } = drift;
  const [table, view] = [ddl.table(asset), ddl.table(asset, '_compat')];
  const [alias, type] = [ddl.name(former.name), ddl.type(former.nativeType)];
  const value = drift.kind === 'dropped' ? 'NULL' : ddl.name(drift.column.name);
  const isRetyped = 'harm' in drift;
  if (!table || !view || !alias || !value || (isRetyped && !type)) return null;

  const restored = `${type && drift.kind !== 'renamed' ? `CAST(${value} AS ${type})` : value} AS ${alias}`;
  const items = ownColumnsOf(asset)
    .filter(({ name }) => !name.includes('.'))
    .map((column) => (isRetyped && column === drift.column ? restored : ddl.name(column.name)));
  if (items.includes(null)) return null;
  const list = [...items, ...(isRetyped ? [] : [restored])].join(',\n  ');
  return {
    prefix: 'compat',
    purpose: 'A view that shows the column as it was, with each reader and its owner.',
    notes: [
      isBuilt
        ? `The lasting repair is in ${dbtFileOf(asset) ?? 'the definition of the view'}. Until then, readers can use this view.`
        : 'The table cannot be altered in place for this. Until it is rebuilt, readers can use this view.',
      ...(drift.kind === 'dropped'
        ? ['The column is empty there: queries run, and its values are missing.']
        : []),
    ],
    statements: [`${ddl.createView} ${view} AS\nSELECT\n  ${list}\nFROM ${table}`],
  };
}
