import clsx from 'clsx';
import { ChevronDown, Lock, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageBar } from '@/components/shared/page';
import { Button, buttonClass, IconButton } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { Picker } from '@/components/shared/ui/picker';
import { FILE_TARGET_CLASS, FileInput } from './file-input';
import { SAMPLES, type Sample } from './samples';
import type { ChosenFile } from './workspace';

interface FileBarProps {
  /** The file that is open. */
  chosen: ChosenFile | null;
  onFile(file: File): void;
  onSample(sample: Sample): void;
  onClose(): void;
}

export function FileBar({ chosen, onFile, onSample, onClose }: FileBarProps): ReactNode {
  const pickSample = (file: string): void => {
    const sample = SAMPLES.find((each) => each.file === file);
    if (sample) onSample(sample);
  };
  const actions = chosen && (
    <>
      {chosen.isSample && (
        <Picker
          label="Sample"
          options={SAMPLES.map(({ file, title }) => ({ value: file, label: title }))}
          chosen={[chosen.file.name]}
          onPick={pickSample}
        >
          <Button>
            Another sample <ChevronDown className="text-muted" />
          </Button>
        </Picker>
      )}
      <span className={clsx(buttonClass(), FILE_TARGET_CLASS)}>
        Another file <FileInput label="CSV file" onFile={onFile} />
      </span>
      <IconButton label="Close the file" onClick={onClose}>
        <X />
      </IconButton>
    </>
  );
  return (
    <div className="print:hidden">
      <PageBar title="Measure a file" actions={actions}>
        {chosen && (
          <>
            <span className="truncate text-muted">{chosen.file.name}</span>
            {chosen.isSample && <Chip tone="accent">Synthetic sample</Chip>}
            <Chip icon={Lock}>Stays in this tab</Chip>
          </>
        )}
      </PageBar>
    </div>
  );
}
