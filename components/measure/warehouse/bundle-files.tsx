import { useQuery } from '@tanstack/react-query';
import { strToU8, zipSync } from 'fflate';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { FileList } from '@/components/approvals/proposals/file-list';
import { KeptColumns, useKeptColumns } from '@/components/measure/kept-columns';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { downloadFile } from '@/components/shared/ui/download';
import { Loaded } from '@/components/shared/ui/states';
import { concernsIn } from '@/engine/risk/warehouse/bundle/kept-columns';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import { describeContents } from '@/engine/risk/wording';
import type { MeasurementView } from '@/server/core/findings/stored-measurement';
import type { CheckedBundle } from '@/server/warehouse/checked-bundle';

interface BundleFilesProps {
  table: WarehouseTable;
  measurement: MeasurementView;
  /** Which of its fixes. */
  index: number;
}

export function BundleFiles({ table, measurement, index }: BundleFilesProps): ReactNode {
  const { id: measurementId, question, comparison } = measurement;
  const { catalogId } = useCatalog();
  const kept = useKeptColumns();
  const keep = kept.keep.flatMap((position) => table.columns[position]?.name ?? []);
  const concerns = concernsIn(table, question, comparison?.fixes[index]?.steps ?? [], keep);
  const isConfirmed = concerns.every(kept.isAccepted);
  const confirmed = concerns.map(({ column }) => column);
  const query = useQuery(
    useTRPC().warehouse.bundle.queryOptions(
      { catalogId, measurementId, index, keep, confirmed },
      { enabled: isConfirmed },
    ),
  );
  const used = [...question.columns, question.person, question.sensitive];
  const choices = table.columns.flatMap(({ name, isIdentifier }, position) =>
    used.includes(name) ? [] : { position, name, isIdentifier },
  );
  return (
    <div className="space-y-3">
      <KeptColumns choices={choices} concerns={concerns} kept={kept} />
      {isConfirmed && (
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
              <p className="text-muted text-xs">
                {describeContents({ ...bundle, renumbered: question.person ?? undefined }, 'model')}
                {keep.length > 0 && ' The values of the columns that you keep were not examined.'}
              </p>
              <FileList files={bundle.files} />
            </div>
          )}
        </Loaded>
      )}
    </div>
  );
}

function download({ name, files }: CheckedBundle): void {
  const zip = zipSync(Object.fromEntries(files.map((file) => [file.name, strToU8(file.text)])));
  downloadFile(`${name}.zip`, zip.slice(), 'application/zip');
}
