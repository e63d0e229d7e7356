import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { downloadFile } from '@/components/shared/ui/download';
import { Picker } from '@/components/shared/ui/picker';
import { jsonOfRecord, type RecordDocument } from '@/engine/reports/record/record-document';
import { recordMarkdown } from '@/engine/reports/record/record-markdown';
import { recordWorkbook } from '@/engine/reports/record/record-workbook';
import { WORKBOOK_TYPE } from '@/engine/reports/workbook';

const FORMATS = [
  { value: 'xlsx', label: 'Excel workbook' },
  { value: 'md', label: 'Markdown' },
  { value: 'json', label: 'JSON' },
];
const FIDES = { value: 'yml', label: 'Fides datasets' };

interface ExportMenuProps {
  label: string;
  /** The classified tables, as they are now. */
  hasFides?: boolean;
  load(): RecordDocument | Promise<RecordDocument>;
}

export function ExportMenu({ label, hasFides, load }: ExportMenuProps): ReactNode {
  const { catalogId } = useCatalog();
  const download = useMutation({
    async mutationFn(format: string) {
      if (format === FIDES.value)
        return downloadFile('fides-datasets.yml', await api.privacy.fides.query({ catalogId }));
      const document = await load();
      const name = `record-of-processing.${format}`;
      if (format === 'xlsx')
        return downloadFile(name, new Uint8Array(await recordWorkbook(document)), WORKBOOK_TYPE);
      downloadFile(
        name,
        format === 'md' ? recordMarkdown(document) : JSON.stringify(jsonOfRecord(document), null, 2),
      );
    },
  });
  return (
    <Picker
      label="Format"
      options={hasFides ? [...FORMATS, FIDES] : FORMATS}
      chosen={[]}
      onPick={download.mutate}
    >
      <Button disabled={download.isPending}>
        <Download /> {label}
      </Button>
    </Picker>
  );
}
