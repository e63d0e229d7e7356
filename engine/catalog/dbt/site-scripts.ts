import { unique } from '@/engine/base/collections';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import type { ParsedScript } from '@/engine/catalog/sql-lineage';
import type { Script } from '@/engine/catalog/sql-scripts';
import type { Asset } from '@/engine/catalog/types';
import { dialectOf } from '@/engine/sql/dialects';
import type { CatalogInput } from './as-written';
import type { DbtNodeFacts } from './site';

/** A node of a dbt project that was read directly, with the queries of its sites parsed. */
export interface ProjectTable extends DbtNodeFacts {
  scripts: ReadonlyMap<string, ParsedScript>;
}

/** The queries of a project's sites, to be parsed with the rest of its SQL. They make no lineage. */
export function findSiteScripts(store: AspectStore): Script[] {
  const scripts: Script[] = [];
  for (const [holder, { dbtNode, datasetProperties }] of store.entities) {
    if (!dbtNode?.sites) continue;
    const platform = String(datasetProperties?.customProperties?.manifest_adapter);
    for (const text of unique(dbtNode.sites.flatMap(({ queries }) => queries ?? []))) {
      const script = { holder, text, platform, dialect: dialectOf(platform), builds: [], touches: [] };
      scripts.push({ ...script, isFromArtifacts: true, isSite: true, obstacle: null });
    }
  }
  return scripts;
}

export function projectTablesOf(
  { store, scripts }: CatalogInput,
  byUrn: ReadonlyMap<string, Asset>,
): Map<Asset, ProjectTable> {
  const byText = new Map(scripts.filter(({ isSite }) => isSite).map((script) => [script.text, script]));
  const tables = new Map<Asset, ProjectTable>();
  for (const [urn, { dbtNode }] of store.entities) {
    const asset = dbtNode && byUrn.get(urn);
    if (asset) tables.set(asset, { ...dbtNode, scripts: byText });
  }
  return tables;
}
