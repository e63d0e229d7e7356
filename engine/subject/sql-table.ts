import { oneLine } from '@/engine/base/untrusted-text';
import { platformName } from '@/engine/catalog/platforms';
import { platformOfTable, relationOf } from '@/engine/catalog/relation';
import type { Asset, Column } from '@/engine/catalog/types';
import { type Dialect, dialectOf, speaksSql } from '@/engine/sql/dialects';
import { quoted } from '@/engine/sql/quoting';

/** A table that a statement can name. */
export interface SqlTable {
  asset: Asset;
  dialect: Dialect;
  /** Qualified and quoted. */
  name: string;
  /** The connection that its statements run on, such as "Postgres shop". Only tables on one can be used together. */
  database: string;
}

/** The table as SQL names it, or why it cannot. */
export function sqlTableOf(asset: Asset): SqlTable | string {
  const platform = platformOfTable(asset);
  if (asset.kind !== 'dataset' || !speaksSql(platform))
    return `Lineament writes no statements for ${platformName(platform)}.`;
  if (asset.presence === 'absent') return 'Lineage names it, but the catalog does not describe it.';
  if (asset.customProperties.materialization === 'ephemeral')
    return 'It is an ephemeral model, and has no table.';
  const dialect = dialectOf(platform);
  const { nameParts, ddlNameParts } = dialect.writing;
  const parts = relationOf(asset)
    .slice(-nameParts)
    .map((part) => quoteName(part, dialect));
  if (parts.includes(null)) return 'Its name cannot be quoted safely.';
  const environment = asset.environment && asset.environment !== 'PROD' ? [`(${asset.environment})`] : [];
  const server = relationOf(asset).slice(0, -ddlNameParts);
  return {
    asset,
    dialect,
    name: parts.join('.'),
    database: [platformName(platform), server.join('.'), ...environment].filter(Boolean).join(' '),
  };
}

/** Null for a field of a struct, a column that the table may lack, or a name that cannot be quoted safely. */
export function columnNameOf({ name, type, isOnlyInAlias }: Column, dialect: Dialect): string | null {
  return isOnlyInAlias || name.includes('.') || type === 'nested' ? null : quoteName(name, dialect);
}

/** A script must read the same to a person as to the database, so a name with invisible marks is refused. */
function quoteName(name: string, { grammar }: Dialect): string | null {
  return oneLine(name) === name ? quoted(name, grammar) : null;
}
