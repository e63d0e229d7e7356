import { ChevronsUpDown } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { Button } from '@/components/shared/ui/button';
import { Picker } from '@/components/shared/ui/picker';
import { Segmented } from '@/components/shared/ui/segmented';
import { UrlInput } from '@/components/shared/ui/url-input';
import type { AssetDetail } from '@/engine/reports/views/asset-detail';
import { type ChangeKind, KINDS, WHAT_IF_PARAMETERS } from './what-if-parameters';

/** The column and what is to happen to it, both kept in the address. */
export function ChangeForm({ table }: { table: AssetDetail }): ReactNode {
  const [{ column, change: kind, to }, update] = useQueryStates(WHAT_IF_PARAMETERS);
  const asks = KINDS.find(({ value }) => value === kind)?.asks;
  const typeOf = (name: string | null): string | null | undefined =>
    table.columns.find((one) => one.name === name)?.type;
  /** Something to start from, so that the path lights at once. */
  const suggest = (change: ChangeKind, name: string | null): string =>
    ({
      drop: '',
      redefine: '',
      rename: name ? `${name}_v2` : '',
      retype: typeOf(name) ?? '',
      add: 'new_column',
    })[change];

  return (
    <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b bg-canvas px-5 py-2.5">
      <div className="max-w-56">
        <AssetLink asset={table.summary} />
      </div>
      {kind !== 'add' && (
        <Picker
          label="Column"
          options={table.columns.map(({ name, type }) => ({ value: name, label: name, note: type }))}
          chosen={column === null ? [] : [column]}
          onPick={(name) => update({ column: name, to: suggest(kind, name) }, { history: 'push' })}
        >
          <Button title="Column" className="max-w-64">
            <span className="truncate">{column ?? 'Choose a column'}</span>
            <span className="max-w-24 truncate font-normal text-muted text-xs">{typeOf(column)}</span>
            <ChevronsUpDown className="text-muted" />
          </Button>
        </Picker>
      )}
      <Segmented
        label="Change"
        options={KINDS}
        value={kind}
        onChange={(change) => update({ change, to: suggest(change, column) })}
      />
      {asks && (
        <UrlInput
          label={asks}
          value={to}
          maxLength={kind === 'redefine' ? 2000 : 255}
          spellCheck={kind === 'redefine'}
          onChange={(to) => update({ to })}
          className="h-7 min-w-40 max-w-md flex-1 rounded-md border border-line-strong bg-surface px-2.5"
        />
      )}
    </div>
  );
}
