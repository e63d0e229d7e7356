import { CircleHelp, Copy, Download, type LucideIcon, ShieldCheck, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Chip, type Tone } from '@/components/shared/ui/chip';
import { CodeBlock } from '@/components/shared/ui/code-block';
import { downloadFile } from '@/components/shared/ui/download';
import { useNotify } from '@/components/shared/ui/toast';
import {
  CATCH_TITLES,
  type CatchPrediction,
  type ContractDraft,
  type ContractFile,
} from '@/engine/contracts/draft';

const LOOKS: Record<CatchPrediction['catches'], [Tone, LucideIcon]> = {
  yes: ['good', ShieldCheck],
  maybe: ['medium', CircleHelp],
  no: ['neutral', ShieldOff],
};

/** Side by side, with their rows aligned. */
export function ContractForms({ draft: { scan, odcs, dbt } }: { draft: ContractDraft }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-x-3 max-md:gap-y-3 md:grid-cols-2 md:grid-rows-[auto_auto_1fr_auto]">
      <Form title="ODCS contract" outlook={scan} file={odcs} />
      <Form title="dbt contract" outlook={dbt} file={dbt.file} />
    </div>
  );
}

function Form({
  title,
  outlook,
  file,
}: {
  title: string;
  outlook: CatchPrediction;
  file: ContractFile | null;
}): ReactNode {
  const [tone, Icon] = LOOKS[outlook.catches];
  return (
    <section
      aria-label={title}
      className="row-span-4 grid min-w-0 grid-cols-1 grid-rows-subgrid [&_pre]:whitespace-pre gap-y-2 rounded-lg border p-3"
    >
      <div className="flex h-7 items-center gap-2">
        <p className="truncate font-semibold">{title}</p>
        <Chip icon={Icon} tone={tone} className="mr-auto">
          {CATCH_TITLES[outlook.catches]}
        </Chip>
        {file && <FileButtons title={title} file={file} />}
      </div>
      <p className="wrap-anywhere">{outlook.reason}</p>
      {file && (
        <>
          <CodeBlock label={file.name}>{file.text}</CodeBlock>
          <p className="wrap-anywhere text-muted text-xs">{file.notes.join(' ')}</p>
        </>
      )}
    </section>
  );
}

function FileButtons({ title, file: { name, text } }: { title: string; file: ContractFile }): ReactNode {
  const notify = useNotify();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      notify({ text: `Copied the ${title}.` });
    } catch {
      notify({ text: 'The browser could not copy it. Download it instead.', isError: true });
    }
  };
  return (
    <div className="flex">
      <Button look="ghost" aria-label={`Copy the ${title}`} title="Copy" onClick={copy}>
        <Copy />
      </Button>
      <Button
        look="ghost"
        aria-label={`Download the ${title}`}
        title={`Download ${name}`}
        onClick={() => downloadFile(name, text, 'application/yaml')}
      >
        <Download />
      </Button>
    </div>
  );
}
