import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import type { RegisteredProject } from '@/server/fix/projects';

interface ProjectDialogProps {
  catalogId: string;
  project: RegisteredProject | null;
  onClose(): void;
}

export function ProjectDialog({ catalogId, project, onClose }: ProjectDialogProps): ReactNode {
  const own = project?.isBuiltIn ? null : project;
  const [folder, setFolder] = useState(own?.folder ?? '');
  const [profilesDir, setProfilesDir] = useState(own?.profilesDir ?? '');
  const register = useMutation(
    useTRPC().fixes.register.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title="Register a dbt project"
      description="The project must be checked out on the machine that runs this console. Lineament builds fixes in a temporary copy, so your files stay as they are."
      onClose={onClose}
      onSubmit={() => register.mutate({ catalogId, project: { folder, profilesDir } })}
      error={register.error}
      submitLabel="Save"
      isDisabled={register.isPending}
      actions={
        own && (
          <Button look="danger" onClick={() => register.mutate({ catalogId, project: null })}>
            Remove
          </Button>
        )
      }
    >
      <Field
        label="Project folder"
        required
        placeholder="/srv/analytics"
        hint="The folder that contains dbt_project.yml. Run dbt compile there first, and again after each pull."
        value={folder}
        onChange={setFolder}
      />
      <Field
        label="Profiles folder (optional)"
        hint="The folder that contains profiles.yml, if it is not the project folder or ~/.dbt."
        value={profilesDir}
        onChange={setProfilesDir}
      />
    </FormDialog>
  );
}
