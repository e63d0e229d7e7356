import { Download } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { downloadCsv } from '@/components/shared/ui/download';
import { Segmented } from '@/components/shared/ui/segmented';
import type { GraphView } from '@/engine/reports/views/graph-view';
import { GraphCanvas, type GraphCanvasProps } from './graph-canvas';
import { LinkTable, linksCsv } from './link-table';

const MODES = [
  { value: 'graph', label: 'Graph' },
  { value: 'table', label: 'Table' },
] as const;

interface GraphPanelProps extends GraphCanvasProps {
  toolbar: ReactNode;
  fileName: string;
  /** What the table and the export hold, where the graph draws only a part. */
  whole?: GraphView;
  /** Another table and export than the list of edges. */
  twin?: { table: ReactNode; toCsv(): string };
}

/** A lineage graph with its table twin. Its parent must be a flex column. */
export function GraphPanel({ toolbar, fileName, whole, twin, ...canvas }: GraphPanelProps): ReactNode {
  const [mode, setMode] = useQueryState('as', parseAsStringLiteral(['graph', 'table']).withDefault('graph'));
  return (
    <>
      <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b px-3 py-1.5">
        <div className="flex min-w-0 flex-auto flex-wrap items-center gap-x-3 gap-y-2">{toolbar}</div>
        <Segmented label="Show as" options={MODES} value={mode} onChange={setMode} />
        <Button
          onClick={() => downloadCsv(`${fileName}.csv`, twin?.toCsv() ?? linksCsv(whole ?? canvas.view))}
        >
          <Download /> {twin ? 'Export CSV' : 'Export edges'}
        </Button>
      </div>
      {mode === 'graph' ? (
        <GraphCanvas {...canvas} />
      ) : (
        (twin?.table ?? <LinkTable view={whole ?? canvas.view} />)
      )}
    </>
  );
}
