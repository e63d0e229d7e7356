import clsx from 'clsx';
import { type ReactNode, useMemo } from 'react';
import { DELIMITERS, ENCODINGS, type FileFormat, type Reading } from '@/engine/risk/files/format';
import type { Watcher } from './engine-client';
import { ChoiceField } from './fields';
import { useJob } from './use-job';
import type { Workspace } from './workspace';

interface ReadingFieldsProps extends Pick<Workspace, 'engine' | 'chosen' | 'onChoose'> {
  /** What was found, if the file could be opened. */
  format?: FileFormat;
  className?: string;
}

/** The sheet of a workbook, or the encoding and separator of a CSV file. A change opens the file again. */
export function ReadingFields({
  engine,
  chosen,
  format,
  onChoose,
  className,
}: ReadingFieldsProps): ReactNode {
  const { file, isSample, reading = {} } = chosen;
  const { result: sheets } = useJob(
    useMemo(
      () => (watcher: Watcher) => engine.run(watcher, (jobs, id) => jobs.sheets(id, file)),
      [engine, file],
    ),
  );
  if (!sheets || sheets.length === 1 || isSample) return null;

  const found: Reading = format ?? {};
  const field = (key: keyof Reading, label: string, names: [value: string, name: string][]): ReactNode => {
    const at = names.findIndex(([value]) => value === reading[key]);
    const detected = reading[key] === undefined && names.find(([value]) => value === found[key])?.[1];
    return (
      <ChoiceField
        label={label}
        none={detected ? `Automatic: ${detected}` : 'Automatic'}
        options={names.map(([, name]) => name)}
        value={at === -1 ? undefined : at}
        onChange={(index) => onChoose({ file, reading: { ...reading, [key]: names[index ?? -1]?.[0] } })}
      />
    );
  };
  return (
    <div className={clsx('grid gap-3', className)}>
      {sheets.length > 0 ? (
        field(
          'sheet',
          'Sheet',
          sheets.map((sheet) => [sheet, sheet]),
        )
      ) : (
        <>
          {field('encoding', 'Encoding', Object.entries(ENCODINGS))}
          {field('delimiter', 'Separator', Object.entries(DELIMITERS))}
        </>
      )}
    </div>
  );
}
