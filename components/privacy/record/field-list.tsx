import type { ReactNode } from 'react';
import { Chip } from '@/components/shared/ui/chip';
import { describeField, type Field } from '@/engine/record/wording';

export function FieldList<Owner>({
  fields,
  owner,
}: {
  fields: readonly Field<Owner>[];
  owner: Owner;
}): ReactNode {
  return (
    <dl className="grid gap-x-3 gap-y-1.5 sm:grid-cols-[10rem_minmax(0,1fr)]">
      {fields.map((field) => {
        const values = field.valuesOf(owner);
        return (
          <div key={field.title} className="contents">
            <dt className="text-muted">{field.title}</dt>
            <dd className="wrap-anywhere flex min-w-0 flex-wrap gap-1">
              {field.isComplete && values.length > 0 ? (
                values.map((value) => (
                  <Chip key={value} title={value} className="text-ink!">
                    {value}
                  </Chip>
                ))
              ) : (
                <span className={values.length === 0 ? 'text-muted' : undefined}>
                  {describeField(field, owner)}
                </span>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
