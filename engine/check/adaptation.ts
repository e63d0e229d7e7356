import { groupBy } from '@/engine/base/collections';
import { wordsIn } from '@/engine/catalog/dbt/sites/words';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import { hasColumn, isSameName } from '@/engine/change/current-columns';
import { isInlined } from '@/engine/change/impact/failing-models';
import { starUsesOf } from '@/engine/change/impact/first-hits';
import type { Adaptation, Hit } from '@/engine/change/impact/hit';
import { listedSqlOf } from '@/engine/change/impact/listed-sql';
import { readingsOf } from '@/engine/change/impact/readings';
import type { Pairing } from './builds';
import type { Difference } from './find-changes';
import { isListAdapted } from './listed-adaptation';
import { tokensOf } from './logic';
import { isDamagedIn, isRewired } from './lost-lineage';
import { stillClashes, stillNames } from './name-adaptation';
import { isAtEaseWithType } from './retype-adaptation';

type State = ReturnType<Adaptation>;

/** One reader and the table that it read, in the head. */
interface Reading {
  hit: Hit;
  former: Asset;
  reader: Asset;
  table: Asset;
}

/** Says of each reader that the base has whether the pull request has already adapted it to a change. */
export function createAdaptation(
  pairing: Pairing,
  differences: readonly Difference[],
): (change: Difference) => Adaptation {
  const { own: head } = pairing.head;
  const readings = readingsOf(head);
  const edits = new Set(
    differences
      .filter(({ kind }) => kind === 'expression' || kind === 'filter')
      .map(({ table, column }) => `${table.id} ${column}`),
  );

  const stillUses = ({ reader, table }: Reading, name: string): boolean => {
    const column = pairing.columnIn(table, name);
    return (
      (column !== undefined && readings.feeds(column, reader)) ||
      readings.danglingInto(reader).some(({ from }) => from.asset === table && isSameName(from.column, name))
    );
  };

  const doubtsIn = groupBy(head.unparsed, ({ asset }) => asset);
  const isInDoubt = (reader: Asset, name: string): boolean =>
    doubtsIn.get(reader)?.some(({ column }) => isSameName(column?.name, name)) ?? false;

  function afterLoss(reading: Reading, lost: Column): State {
    const { hit, former, reader, table } = reading;
    if (hasColumn(head, table, lost.name) && table.hasSchema) return 'fixed';
    const isAdapted = hit.isListed ? isListAdapted(pairing, reading, lost) : undefined;
    if (isAdapted !== undefined) return isAdapted ? 'fixed' : 'unchanged';
    if (readings.whyUnparsed(reader)) {
      const [before, after] = [pairing.base.codeOf(former), pairing.head.codeOf(reader)].map((code) =>
        tokensOf(code ?? ''),
      );
      const sql = readings.factsOf(reader).map(({ text }) => text);
      const isNamed = [after, ...sql.map(tokensOf)].some((code) =>
        code?.toLowerCase().split(/\W+/).includes(lost.name.toLowerCase()),
      );
      if (before === after || (isNamed && sql.length > 0)) return 'unchanged';
      return sql.length > 0 ? 'fixed' : 'unknown';
    }
    if (stillUses(reading, lost.name) || stillNames(head, reader, table, lost.name)) return 'unchanged';
    if (isInDoubt(reader, lost.name)) return 'unknown';
    // A UNION BY NAME fills in no NULL once all its branches have lost the column.
    const isGoneToo = isColumn(hit.at) && reader.hasSelectedColumns && !hasColumn(head, reader, hit.at.name);
    if (hit.effect === 'silent-break' && isGoneToo) return 'fixed';
    // Under a star nothing names the column, and the harm stays for as long as the star does.
    if (readings.factsOf(reader).length > 0)
      return isNamedBy(former, lost) ? 'fixed' : afterWidening(reading);
    // A connector drops an edge together with its source, so having no source at all is no fix.
    const heir = isColumn(hit.at) ? pairing.columnIn(reader, hit.at.name) : undefined;
    const sources = heir ? head.edgesInto(heir) : head.edgesIntoAsset(reader);
    return sources.length > 0 || (isColumn(hit.at) && !heir) ? 'fixed' : 'unchanged';
  }

  function isNamedBy(former: Asset, lost: Column): boolean {
    const table = pairing.ownOf(lost.asset);
    const column = table && pairing.columnIn(table, lost.name);
    return column !== undefined && readingsOf(pairing.base.own).needOf(former, column) === 'by-name';
  }

  /** A UNION is whole again when every branch has gained or lost a column. Any other count takes an edit. */
  function afterWidening({ former, reader, table }: Reading): State {
    const uses = starUsesOf(readings, reader, table);
    if (readings.whyUnparsed(reader) || uses.some((into) => into !== 'union' && into !== 'grouping'))
      return 'unchanged';
    if (readings.factsOf(reader).some(({ flaws }) => flaws.length > 0)) return 'unchanged';
    const isEven = uses.includes('union') && !listedSqlOf(head, reader);
    return isEven || isEdited(former, reader) ? 'fixed' : 'unchanged';
  }

  function isEdited(former: Asset, reader: Asset): boolean {
    return tokensOf(pairing.base.codeOf(former) ?? '') !== tokensOf(pairing.head.codeOf(reader) ?? '');
  }

  function stateOf(change: Difference, hit: Hit): State {
    const source = hit.from?.at;
    const [former, formerTable] = [hit.at, source].map((vertex) => vertex && pairing.ownOf(assetOf(vertex)));
    if (!source || !former || !formerTable) return 'unchanged';
    const reader = pairing.headOf(former);
    if (!reader) return 'fixed';
    // A table that is gone may still be named by lineage.
    const table = pairing.headOf(formerTable) ?? head.byUrn.get(formerTable.urn);
    if (!table || (reader !== table && !readings.reads(reader, table)))
      return isRewired(pairing, former, reader, formerTable) ? 'fixed' : 'lineage-lost';

    // A model that becomes ephemeral loses its table, and the project's own readers take in its SQL.
    if (change.kind === 'drop' && change.column === null && isInlined(table)) return 'fixed';
    const reading = { hit, former, reader, table };
    if (hit.name !== undefined)
      return stillClashes(head, reader, table, hit.name, isEdited(former, reader)) ? 'unchanged' : 'fixed';
    if (change.kind === 'add') return afterWidening(reading);
    if (!isColumn(source)) return 'unchanged';
    if (hit.effect === 'unconfirmed') {
      const wasInDoubt = readingsOf(pairing.base.whole)
        .doubtsAbout(source)
        .some(({ asset }) => asset === hit.at);
      const code = pairing.head.codeOf(reader);
      return wasInDoubt &&
        code &&
        !wordsIn(code).includes(source.name.toLowerCase()) &&
        !isInDoubt(reader, source.name)
        ? 'fixed'
        : 'unchanged';
    }
    if (change.kind === 'drop' || change.kind === 'rename') return afterLoss(reading, source);
    const newName = (change.kind === 'retype' && change.newName) || source.name;
    if (readings.factsOf(reader).length > 0 && !readings.whyUnparsed(reader) && !stillUses(reading, newName))
      return 'fixed';
    const isRedefined = edits.has(`${former.id} ${isColumn(hit.at) ? hit.at.name : null}`);
    if (change.kind !== 'retype') return 'unchanged';
    const sides = {
      before: [former, formerTable, source.name],
      after: [reader, table, newName],
      isEdited: isRedefined,
    } as const;
    return isAtEaseWithType(pairing, change, hit.at, sides) ? 'fixed' : 'unchanged';
  }

  return (change) => (hit) => {
    const state = stateOf(change, hit);
    return state === 'fixed' && isDamagedIn(head, assetOf(hit.at)) ? 'lineage-lost' : state;
  };
}
