import { useMutation } from '@tanstack/react-query';
import { CloudDownload, Download, Upload } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { api } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { downloadFile } from '@/components/shared/ui/download';
import type { Policy } from '@/engine/policy/policy';

/** Windows editors may save YAML as UTF-16, which they mark. */
async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0];
  return new TextDecoder(encoding).decode(bytes);
}

/** What is imported becomes the draft, to be looked over before it is saved. */
export function PolicyTransfer({ onImported }: { onImported(policy: Policy): void }): ReactNode {
  const { catalogId, catalog } = useCatalog();
  const picker = useRef<HTMLInputElement>(null);
  const download = useMutation({
    mutationFn: async () =>
      downloadFile('lineament-policy.yaml', await api.policy.export.query({ catalogId }), 'application/yaml'),
  });
  const load = useMutation({
    mutationFn: async (file: File | null) =>
      api.policy.import.query({ catalogId, file: file && { name: file.name, text: await textOf(file) } }),
    onSuccess: onImported,
  });
  return (
    <>
      {catalog.kind === 'datahub' && (
        <Button needs="approve" disabled={load.isPending} onClick={() => load.mutate(null)}>
          <CloudDownload /> Load from DataHub
        </Button>
      )}
      <input
        ref={picker}
        type="file"
        hidden
        aria-label="Policy file"
        accept=".yaml,.yml,.json"
        onChange={({ target }) => {
          if (target.files?.[0]) load.mutate(target.files[0]);
          target.value = '';
        }}
      />
      <Button needs="approve" disabled={load.isPending} onClick={() => picker.current?.click()}>
        <Upload /> Import
      </Button>
      <Button
        title="The saved policy with its exceptions and dismissals, as a file for --policy"
        disabled={download.isPending}
        onClick={() => download.mutate()}
      >
        <Download /> Export
      </Button>
    </>
  );
}
