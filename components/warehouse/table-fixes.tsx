import { useMutation, useQuery } from '@tanstack/react-query';
import { strToU8, zipSync } from 'fflate';
import { Download, Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, useTRPC } from '@/components/api/trpc';
import { useCatalog } from '@/components/catalogs/catalog-context';
import { ChoiceList } from '@/components/measure/trade-off-list';
import { usePolicy } from '@/components/policy/use-policy';
import { FileList } from '@/components/proposals/file-list';
import { Button } from '@/components/ui/button';
import { downloadFile } from '@/components/ui/download';
import { Notice } from '@/components/ui/notice';
import { Loaded } from '@/components/ui/states';
import type { Risk } from '@/engine/measure/measure';
import {
  describeComparison,
  describeGain,
  describeRemoval,
  stepsTaken,
} from '@/engine/warehouse/describe-fix';
import type { CheckedBundle } from '@/server/warehouse/checked-bundle';
import type { MeasurementView } from '@/server/warehouse/stored-measurement';
import { useCancellable } from './use-cancellable';

export function TableFixes({ measurement, risk }: { measurement: MeasurementView; risk: Risk }): ReactNode {
  const { id: measurementId, comparison } = measurement;
  const { catalogId } = useCatalog();
  const budget = usePolicy()?.warehouse.queryBudget;
  const [index, setIndex] = useState(measurement.chosen ?? 0);
  const { run, cancel } = useCancellable();
  const compare = useMutation({
    mutationFn: () => run((signal) => api.warehouse.compare.mutate({ catalogId, measurementId }, { signal })),
    onSuccess: () => setIndex(0),
  });
  const choose = useMutation(useTRPC().warehouse.choose.mutationOptions());

  const start = (
    <div className="flex items-center gap-3">
      <Button
        needs="approve"
        look={comparison ? 'plain' : 'primary'}
        disabled={compare.isPending}
        onClick={() => compare.mutate()}
      >
        <Scale />{' '}
        {compare.isPending ? 'Counting in the warehouse…' : comparison ? 'Compare again' : 'Compare fixes'}
      </Button>
      {compare.isPending && <Button onClick={cancel}>Cancel</Button>}
      <p className="text-muted">
        It tries coarser forms of each column, in at most {budget} queries of the same kind.
      </p>
    </div>
  );
  if (!comparison) return start;
  const choices = comparison.fixes.map((fix) => ({
    gain: describeGain(fix, risk),
    removal: describeRemoval(fix, risk),
    changes: stepsTaken(fix, risk).map(({ column, step }) => ({ columns: column, step })),
  }));
  const pick = (at: number): void => {
    setIndex(at);
    choose.mutate({ catalogId, measurementId, index: at });
  };
  return (
    <div className="space-y-4">
      {choices.length > 0 ? (
        <>
          <ChoiceList
            legend={`The smallest group before and after, and how much information the columns keep. ${describeComparison(comparison)}`}
            choices={choices}
            index={index}
            onPick={pick}
          />
          <BundleFiles measurementId={measurementId} index={index} />
        </>
      ) : (
        <Notice tone="medium">{describeComparison(comparison)}</Notice>
      )}
      {(choices.length === 0 || !comparison.isOptimal) && start}
    </div>
  );
}

function BundleFiles({ measurementId, index }: { measurementId: number; index: number }): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().warehouse.bundle.queryOptions({ catalogId, measurementId, index }));
  const download = ({ name, files }: CheckedBundle): void =>
    downloadFile(
      `${name}.zip`,
      zipSync(Object.fromEntries(files.map((file) => [file.name, strToU8(file.text)]))).slice(),
      'application/zip',
    );
  return (
    <Loaded query={query}>
      {(bundle) => (
        <div className="space-y-2">
          <div className="flex items-center justify-between gap-4">
            <p>
              <strong className="font-semibold">The dbt change.</strong>{' '}
              <span className="text-muted">
                A person must review it. Nothing is merged, or run on your data.
              </span>
            </p>
            <Button look="primary" onClick={() => download(bundle)}>
              <Download /> Download as a zip
            </Button>
          </div>
          <FileList files={bundle.files} />
        </div>
      )}
    </Loaded>
  );
}
