import type { SqlTable } from '@/engine/sql/term';
import { packTrace } from '@/engine/sql/trace/stored-trace';
import { traceScript } from '@/engine/sql/trace/trace';
import type { StatedCatalog } from './build-catalog';
import { isStored } from './dbt/as-written';
import { placeScript } from './place-script';
import type { ParsedScript } from './sql-lineage';
import { treeLoaderOf } from './sql-scripts';
import { TableFinder } from './table-finder';
import type { Asset } from './types';

class UnknownTable extends Error {}

/**
 * Scripts are linked in the order of their builds, which is known only when all are parsed. This returns a function
 * that fills one's slot sooner, against the schemas that the catalog states, while the parser works on the next.
 * It changes nothing else, and a trace is checked before it is used, so a wrong guess costs only time.
 */
export function createTracerAhead({
  assets,
  byUrn,
  columns,
  lineage,
}: StatedCatalog): (script: ParsedScript) => void {
  const assetFor = (urn: string): Asset | undefined => byUrn.get(urn);
  const finder = new TableFinder(assets, assetFor);

  return (script) => {
    const { parsed, slot, dialect, formula } = script;
    const placed = isStored(script) && formula === undefined && placeScript(script, { assetFor, lineage });
    if (!placed || !slot || 'error' in parsed) return;
    const findTable = (name: readonly string[], namespace?: readonly string[]): SqlTable => {
      const [asset, other] = finder.candidates(name, { ...placed.scriptContext, namespace });
      // Another script may yet give it columns, so going on would probably be wasted.
      if (!asset?.hasSchema || other) throw new UnknownTable();
      return columns.tableOf(asset);
    };
    try {
      slot.set(packTrace(traceScript(treeLoaderOf(script, parsed)(), { dialect, findTable })));
    } catch (error) {
      if (!(error instanceof UnknownTable || error instanceof RangeError)) throw error;
    }
  };
}
