import type { ReactNode } from 'react';
import { Capped } from '@/components/shared/ui/capped';
import { Field } from '@/components/shared/ui/field';
import { SelectField } from '@/components/shared/ui/select-field';
import { FAMILY_NAMES } from '@/engine/policy/categories';
import type { TableColumn, WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import type { Question } from '@/engine/risk/warehouse/question';

interface QuestionFormProps {
  table: WarehouseTable;
  question: Question;
  onChange(question: Question): void;
  /** About the connection. */
  children: ReactNode;
}

export function QuestionForm({ table, question, onChange, children }: QuestionFormProps): ReactNode {
  const { columns, person, sensitive } = question;
  const candidates = table.columns
    .filter(({ isIdentifier }) => !isIdentifier)
    .toSorted((a, b) => Number(b.family !== null) - Number(a.family !== null));
  const free = table.columns.filter(({ name }) => !columns.includes(name));
  const toggle = (name: string, isOn: boolean): void =>
    onChange({ ...question, columns: isOn ? [...columns, name] : columns.filter((other) => other !== name) });

  return (
    <div className="space-y-3 bg-canvas p-4">
      <fieldset className="min-w-0">
        <legend className="mb-1.5 font-semibold">What could an outsider know?</legend>
        <Capped
          items={candidates}
          max={Math.max(18, candidates.findLastIndex(({ name }) => columns.includes(name)) + 1)}
        >
          {(shown) => (
            <div className="flex flex-wrap gap-1.5">
              {shown.map(({ name, family }) => (
                <label
                  key={name}
                  className="flex h-7 max-w-full items-center gap-2 rounded-md border bg-surface px-2 has-checked:border-accent"
                >
                  <input
                    type="checkbox"
                    checked={columns.includes(name)}
                    disabled={name === person || name === sensitive}
                    onChange={({ target }) => toggle(name, target.checked)}
                  />
                  <span className="truncate">{name}</span>
                  {family && <span className="shrink-0 text-muted text-xs">{FAMILY_NAMES[family]}</span>}
                </label>
              ))}
            </div>
          )}
        </Capped>
      </fieldset>
      <div className="grid grid-cols-1 md:grid-cols-3 gap-4">
        <ColumnSelect
          label="Person column"
          none="Each row is a person"
          options={free.filter(({ name }) => name !== sensitive)}
          value={person}
          onChange={(name) => onChange({ ...question, person: name })}
        />
        <ColumnSelect
          label="Sensitive column"
          none="No sensitive column"
          options={free.filter(({ name }) => name !== person)}
          value={sensitive}
          onChange={(name) => onChange({ ...question, sensitive: name })}
        />
        <Field
          label="Table name in the warehouse"
          placeholder={table.relation.join('.')}
          value={question.table ?? ''}
          onChange={(name) => onChange({ ...question, table: name || null })}
        />
      </div>
      <div className="flex min-h-7 items-center gap-2">{children}</div>
    </div>
  );
}

interface ColumnSelectProps {
  label: string;
  none: string;
  options: readonly TableColumn[];
  value: string | null | undefined;
  onChange(name: string | null): void;
}

function ColumnSelect({ label, none, options, value, onChange }: ColumnSelectProps): ReactNode {
  return (
    <SelectField label={label} value={value ?? ''} onChange={(name) => onChange(name || null)}>
      <option value="">{none}</option>
      {options.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}
