import { useMutation } from '@tanstack/react-query';
import { Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ChoiceList } from '@/components/measure/trade-off-list';
import { usePolicy } from '@/components/policy/use-policy';
import { api, useTRPC } from '@/components/shared/api/trpc';
import { useCancellable } from '@/components/shared/api/use-cancellable';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import type { Risk } from '@/engine/risk/measure';
import {
  describeComparison,
  describeGain,
  describeRemoval,
  stepsTaken,
} from '@/engine/risk/warehouse/describe-fix';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import type { MeasurementView } from '@/server/core/findings/stored-measurement';
import { BundleFiles } from './bundle-files';
import { CostDialog } from './cost-dialog';

interface TableFixesProps {
  table: WarehouseTable;
  measurement: MeasurementView;
  risk: Risk;
  billsByBytes: boolean;
}

export function TableFixes({ table, measurement, risk, billsByBytes }: TableFixesProps): ReactNode {
  const { id: measurementId, comparison } = measurement;
  const { catalogId } = useCatalog();
  const budget = usePolicy()?.warehouse.queryBudget;
  const [picked, setPicked] = useState<number | null>(null);
  const [isAsking, setIsAsking] = useState(false);
  const index = picked ?? measurement.chosen ?? 0;
  const { run, cancel } = useCancellable();
  const compare = useMutation({
    mutationFn: () => run((signal) => api.warehouse.compare.mutate({ catalogId, measurementId }, { signal })),
    // Success is announced once every query has been read again, and by then a new fix may have been picked.
    onMutate: () => setPicked(null),
  });
  const choose = useMutation(useTRPC().warehouse.choose.mutationOptions());

  const start = (
    <div className="flex items-center gap-3">
      <Button
        needs="approve"
        look={comparison ? 'plain' : 'primary'}
        disabled={compare.isPending}
        onClick={() => (billsByBytes ? setIsAsking(true) : compare.mutate())}
      >
        <Scale />{' '}
        {compare.isPending ? 'Counting in the warehouse…' : comparison ? 'Compare again' : 'Compare fixes'}
      </Button>
      {compare.isPending && <Button onClick={cancel}>Cancel</Button>}
      <p className="text-muted">
        Lineament tries ways to generalise each column. It runs at most {budget} queries, which return only
        counts.
      </p>
      {isAsking && (
        <CostDialog
          action="Compare fixes"
          urn={table.urn}
          question={measurement.question}
          queries={budget}
          onConfirm={() => compare.mutate()}
          onClose={() => setIsAsking(false)}
        />
      )}
    </div>
  );
  if (!comparison) return start;
  const choices = comparison.fixes.map((fix) => ({
    gain: describeGain(fix, risk),
    removal: describeRemoval(fix),
    changes: stepsTaken(fix, risk).map(({ column, step }) => ({ columns: column, step })),
  }));
  const pick = (at: number): void => {
    setPicked(at);
    choose.mutate({ catalogId, measurementId, index: at });
  };
  return (
    <div className="space-y-4">
      {choices.length > 0 ? (
        <>
          <ChoiceList
            legend={`Each option shows the size of the smallest group before and after, and how much information the columns keep. ${describeComparison(comparison)}`}
            choices={choices}
            index={index}
            onPick={pick}
          />
          <BundleFiles table={table} measurement={measurement} index={index} />
        </>
      ) : (
        <Notice tone="medium">{describeComparison(comparison)}</Notice>
      )}
      {(choices.length === 0 || !comparison.isOptimal) && start}
    </div>
  );
}
