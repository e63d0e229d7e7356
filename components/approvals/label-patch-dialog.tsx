import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, FolderGit2, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LeftoverList } from '@/components/catalogs/dbt-project/leftover-list';
import { ProjectDialog } from '@/components/catalogs/dbt-project/project-dialog';
import { explainError, INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { Dialog } from '@/components/shared/ui/dialog';
import { downloadFile } from '@/components/shared/ui/download';
import { FileDiffView } from '@/components/shared/ui/file-diff';
import { Notice } from '@/components/shared/ui/notice';
import { Loaded } from '@/components/shared/ui/states';
import { count } from '@/engine/base/prose';
import type { LabelPatch } from '@/server/fix/label-patch';

export function LabelPatchDialog({ onClose }: { onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().approvals.labelPatch.queryOptions({ catalogId }, { gcTime: 0 }));
  const [isRegistering, setIsRegistering] = useState(false);
  if (isRegistering)
    return <ProjectDialog catalogId={catalogId} project={null} onClose={() => setIsRegistering(false)} />;

  const register = (
    <Button look="primary" needs="administer" onClick={() => setIsRegistering(true)}>
      <FolderGit2 /> Register a dbt project
    </Button>
  );
  return (
    <Dialog
      isWide
      title="Labels for dbt"
      description="When CI scans your dbt project, it sees only the labels in the project's YAML files. This patch adds the labels that you approved to those files, as tags."
      onClose={onClose}
    >
      <Loaded query={query}>
        {(patch) =>
          patch ? (
            <Patch key={patch.patch} {...patch} />
          ) : (
            <Notice action={register}>Lineament needs your dbt project's files to make the patch.</Notice>
          )
        }
      </Loaded>
    </Dialog>
  );
}

function Patch({ columns, files, patch, leftovers, elsewhere }: LabelPatch): ReactNode {
  const { catalogId } = useCatalog();
  const check = useMutation(useTRPC().approvals.checkLabelPatch.mutationOptions(INLINE_ERROR));
  return (
    <div className="space-y-3">
      <div className="flex items-center gap-2">
        <p className="flex-1">
          <span className="font-medium">
            {columns > 0
              ? `It tags ${count(columns, 'column')} in ${count(files.length, 'file')}.`
              : 'There is no approved label to add.'}
          </span>{' '}
          {elsewhere > 0 && (
            <span className="text-muted">
              {count(elsewhere, 'labelled column is', 'labelled columns are')} outside this project.
            </span>
          )}
        </p>
        {columns > 0 && (
          <>
            <Button needs="approve" disabled={check.isPending} onClick={() => check.mutate({ catalogId })}>
              <Play /> {check.isPending ? 'dbt is parsing…' : 'Check with dbt parse'}
            </Button>
            <Button look="primary" onClick={() => downloadFile('lineament-labels.patch', patch)}>
              <Download /> Patch
            </Button>
          </>
        )}
      </div>
      {check.error && <Notice tone="medium">Not checked. {explainError(check.error)}</Notice>}
      {check.data?.hasPassed && (
        <Notice tone="good">dbt parsed the patched project, and sees every tag.</Notice>
      )}
      {check.data?.hasPassed === false && (
        <Notice tone="critical">The check failed. {check.data.reason}</Notice>
      )}
      <LeftoverList title="Still to be done by hand" leftovers={leftovers} />
      <Capped items={files} max={6}>
        {(shown) => shown.map((file) => <FileDiffView key={file.path} file={file} />)}
      </Capped>
    </div>
  );
}
