import { parseAsBoolean, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { Button } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { Notice } from '@/components/shared/ui/notice';
import { Section } from '@/components/shared/ui/section';
import { Segmented } from '@/components/shared/ui/segmented';
import { groupBy } from '@/engine/base/collections';
import { formatNumber, listOf } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { indexByUrn, placeName } from '@/engine/catalog/place-name';
import type { SubjectPlan, UnreachableAsset } from '@/engine/subject/plan';
import { STORAGES } from '@/engine/subject/storage';
import { groupUnreachable, subjectHeadline, subjectOutlook } from '@/engine/subject/wording';
import { KeyDialog } from './key-dialog';
import { StorageChip, TableRow } from './table-row';

const MAX_ROWS = 25;
const MAX_UNREACHABLE = 8;

interface PartProps {
  plan: SubjectPlan;
  assets: ReadonlyMap<string, AssetSummary>;
}

export function PlanBody({ plan }: { plan: SubjectPlan }): ReactNode {
  const assets = indexByUrn(plan.assets);
  return (
    <div className="mx-auto max-w-5xl space-y-8 p-6">
      <div className="space-y-2">
        <h2 className="font-semibold text-xl tracking-tight">{subjectHeadline(plan)}</h2>
        <p className="text-muted">{subjectOutlook(plan)}</p>
        {plan.cautions.map((caution) => (
          <Notice key={caution} tone="medium">
            {caution}
          </Notice>
        ))}
      </div>
      {plan.tables.length > 0 && <Reached plan={plan} assets={assets} />}
      {plan.unreachable.length > 0 && <Unreachable plan={plan} assets={assets} />}
      {plan.notChecked.length > 0 && (
        <Section title="Not checked">
          <CappedList items={plan.notChecked} max={MAX_UNREACHABLE}>
            {({ reason, assets: urns }) => (
              <li key={reason} className="wrap-anywhere px-3 py-2">
                {reason}{' '}
                <span className="text-muted">
                  {listOf(urns.map((asset) => placeName({ asset, column: null }, assets)))}
                </span>
              </li>
            )}
          </CappedList>
        </Section>
      )}
    </div>
  );
}

function Reached({ plan: { tables }, assets }: PartProps): ReactNode {
  const kept = tables.filter(({ storage }) => !STORAGES[storage].isCleared);
  const canNarrow = kept.length > 0 && kept.length < tables.length;
  const [showsAll, setShowsAll] = useQueryState('all', parseAsBoolean.withDefault(false));
  const options = [
    { value: false, label: `Need a DELETE (${formatNumber(kept.length)})` },
    { value: true, label: `All (${formatNumber(tables.length)})` },
  ];
  const databases = groupBy(showsAll || !canNarrow ? tables : kept, ({ database }) => database);
  return (
    <Section
      title="Reached, in the order in which to delete"
      aside={
        canNarrow && <Segmented label="Tables" options={options} value={showsAll} onChange={setShowsAll} />
      }
    >
      <div className="space-y-4">
        {[...databases].map(([database, own]) => (
          <div key={database}>
            <h3 className="wrap-anywhere mb-1.5 text-muted">On {database}</h3>
            <CappedList label={`Tables on ${database}`} items={own} max={MAX_ROWS}>
              {(table) => <TableRow key={table.asset} table={table} assets={assets} />}
            </CappedList>
          </div>
        ))}
      </div>
    </Section>
  );
}

function Unreachable({ plan, assets }: PartProps): ReactNode {
  const [declaring, setDeclaring] = useState<UnreachableAsset | null>(null);
  return (
    <Section title="Cannot be reached">
      {declaring && <KeyDialog plan={plan} table={declaring} onClose={() => setDeclaring(null)} />}
      <div className="space-y-4">
        {groupUnreachable(plan).map(({ title, advice, assets: own }) => (
          <div key={title}>
            <div className="mb-1.5">
              <h3 className="inline font-medium">{title}.</h3> <span className="text-muted">{advice}</span>
            </div>
            <CappedList label={title} items={own} max={MAX_UNREACHABLE}>
              {(table) => {
                const { asset, reason, columns, storage, takesKey } = table;
                const summary = assets.get(asset);
                return (
                  <li key={asset} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2">
                    <div className="w-70 max-w-full">{summary && <AssetLink asset={summary} />}</div>
                    <div className="wrap-anywhere min-w-48 flex-1">
                      <p>{reason}</p>
                      {columns.length > 0 && <p className="text-muted text-xs">{listOf(columns, 5)}</p>}
                    </div>
                    {takesKey && (
                      <Button
                        look="ghost"
                        needs="approve"
                        aria-label={`Declare a key of ${summary?.name}`}
                        onClick={() => setDeclaring(table)}
                      >
                        Declare a key
                      </Button>
                    )}
                    <StorageChip storage={storage} />
                  </li>
                );
              }}
            </CappedList>
          </div>
        ))}
      </div>
    </Section>
  );
}
