import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { api, INLINE_ERROR } from '@/components/shared/api/trpc';
import { routesOf } from '@/components/shared/routes';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { ProgressBar } from '@/components/shared/ui/progress-bar';
import type { CatalogView } from '@/server/core/catalogs/list-catalogs';
import { ChosenFiles } from './chosen-files';
import { LimitField } from './limit-field';
import { suggestName } from './suggest-name';
import { uploadFiles } from './upload-files';

interface ImportDialogProps {
  /** The catalog whose files are replaced. Without one, the files make a new catalog. */
  catalog?: CatalogView;
  dropped?: File[];
  onClose(): void;
}

export function ImportDialog({ catalog, dropped = [], onClose }: ImportDialogProps): ReactNode {
  const router = useRouter();
  const [files, setFiles] = useState(dropped);
  const [typedName, setName] = useState<string | null>(null);
  const [isLimited, setIsLimited] = useState(false);
  const [progress, setProgress] = useState(0);
  const [cancellation] = useState(() => new AbortController());
  const suggested = useQuery({
    queryKey: ['catalog name', files.map(({ name, size, lastModified }) => [name, size, lastModified])],
    queryFn: () => suggestName(files),
    placeholderData: keepPreviousData,
  });
  const name = typedName ?? suggested.data?.slice(0, 100) ?? '';

  const submit = useMutation({
    ...INLINE_ERROR,
    async mutationFn(): Promise<string> {
      const uploadIds = await uploadFiles(files, setProgress, cancellation.signal);
      if (!catalog) return api.catalogs.import.mutate({ name, uploadIds, isLimited });
      await api.catalogs.rescan.mutate({ catalogId: catalog.id, uploadIds });
      return catalog.id;
    },
    onSuccess: (catalogId) => (catalog ? onClose() : router.push(routesOf(catalogId).overview)),
  });

  return (
    <FormDialog
      title={catalog ? `Import a newer export of ${catalog.name}` : 'Import an export'}
      description={
        catalog
          ? 'The new export replaces the current files once all of it has been read. Findings keep their history.'
          : 'Several files make one catalog, and are read in the order of their names.'
      }
      onClose={() => {
        cancellation.abort();
        onClose();
      }}
      onSubmit={submit.mutate}
      error={submit.error}
      submitLabel="Import and scan"
      isDisabled={files.length === 0 || submit.isPending || submit.isSuccess}
    >
      <ChosenFiles files={files} onChange={setFiles} />
      {!catalog && <Field label="Name" required maxLength={100} value={name} onChange={setName} />}
      {!catalog && <LimitField value={isLimited} onChange={setIsLimited} />}
      {submit.isPending && <ProgressBar label="Uploading to the console" fraction={progress} />}
    </FormDialog>
  );
}
