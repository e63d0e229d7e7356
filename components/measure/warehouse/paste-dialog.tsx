import { useMutation, useQuery } from '@tanstack/react-query';
import { Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Labelled } from '@/components/shared/ui/field';
import { Loaded } from '@/components/shared/ui/states';
import { platformName } from '@/engine/catalog/platforms';
import { parsePastedCounts } from '@/engine/risk/warehouse/counts';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import type { Question } from '@/engine/risk/warehouse/question';

interface PasteDialogProps {
  table: WarehouseTable;
  question: Question;
  onMeasured(): void;
  onClose(): void;
}

export function PasteDialog({
  table: { urn, platform, grammar },
  question,
  onMeasured,
  onClose,
}: PasteDialogProps): ReactNode {
  const { catalogId } = useCatalog();
  const [pasted, setPasted] = useState('');
  const query = useQuery(useTRPC().warehouse.query.queryOptions({ catalogId, urn, question }));
  const measure = useMutation({
    ...INLINE_ERROR,
    async mutationFn() {
      // Here first, so that rows which were pasted by mistake never leave the tab.
      parsePastedCounts(pasted, question);
      await api.warehouse.measure.mutate({ catalogId, urn, question, pasted });
    },
    onSuccess() {
      onMeasured();
      onClose();
    },
  });
  return (
    <FormDialog
      isWide
      title="Measure by hand"
      description={`Run this ${grammar ? `in ${platformName(platform)}` : 'wherever the table can be queried'}, and paste its result. It returns only the number of groups of each size, and no values from the table.`}
      onClose={onClose}
      onSubmit={measure.mutate}
      error={measure.error}
      actions={
        <Button type="submit" look="primary" needs="approve" disabled={measure.isPending || !query.data}>
          Use these counts
        </Button>
      }
    >
      <Loaded query={query}>
        {(sql) => (
          <div className="relative">
            <CodeBlock label="The query">{sql}</CodeBlock>
            <Button className="absolute top-2 right-2" onClick={() => navigator.clipboard.writeText(sql)}>
              <Copy /> Copy
            </Button>
          </div>
        )}
      </Loaded>
      <Labelled label="Its whole result">
        {(controlProps) => (
          <textarea
            {...controlProps}
            required
            rows={6}
            placeholder={question.sensitive ? 'group_size,variety,group_count' : 'group_size,group_count'}
            className="w-full rounded-md border border-line-strong bg-surface p-2.5 font-mono text-xs"
            value={pasted}
            onChange={({ target }) => setPasted(target.value)}
          />
        )}
      </Labelled>
    </FormDialog>
  );
}
