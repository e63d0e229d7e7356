import clsx from 'clsx';
import { FileSpreadsheet, FileUp, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { Section } from '@/components/shared/ui/section';
import { FILE_TARGET_CLASS, FileInput } from './file-input';
import { SAMPLES, type Sample } from './samples';

interface StartScreenProps {
  onFile(file: File): void;
  onSample(sample: Sample): void;
  /** Why the last file could not be measured. */
  children?: ReactNode;
}

export function StartScreen({ onFile, onSample, children }: StartScreenProps): ReactNode {
  return (
    <div className="mx-auto max-w-3xl space-y-6 px-6 py-14">
      <div>
        <h2 className="font-semibold text-2xl tracking-tight">Can the people in your file be singled out?</h2>
        <p className="mt-1 text-muted">
          Removing names is rarely enough: a postcode, a birth date and a gender together often point to one
          person. Find out how many stand out, and the smallest change that hides them.
        </p>
      </div>
      {children}
      <div
        className={clsx(
          FILE_TARGET_CLASS,
          'flex flex-col items-center gap-1.5 rounded-xl border border-line-strong border-dashed px-6 py-14 text-center hover:bg-hover',
        )}
      >
        <span className="mb-1 rounded-xl border bg-canvas p-3 text-muted">
          <FileUp className="size-5" />
        </span>
        <p className="font-semibold text-base">
          Drop a CSV file or an Excel workbook, or click to choose one
        </p>
        <p className="flex items-center gap-1.5 text-muted">
          <Lock /> It never leaves this tab. Not even its name is sent.
        </p>
        <FileInput label="CSV file" onFile={onFile} />
      </div>
      <Section title="Or try a sample" aside="Synthetic: nobody in them is real">
        <ul className="grid gap-3 md:grid-cols-3">
          {SAMPLES.map((sample) => (
            <li key={sample.file}>
              <button
                type="button"
                onClick={() => onSample(sample)}
                className="flex size-full flex-col gap-1 rounded-lg border p-3 text-left hover:bg-hover"
              >
                <span className="flex items-center gap-1.5 font-medium">
                  <FileSpreadsheet className="text-muted" /> {sample.title}
                </span>
                <span className="text-muted">{sample.description}</span>
              </button>
            </li>
          ))}
        </ul>
      </Section>
    </div>
  );
}
