import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR } from '@/components/shared/api/trpc';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { useNotify } from '@/components/shared/ui/toast';
import { postAuth } from './auth-request';
import { NewPasswordField } from './new-password-field';

export function PasswordDialog({ onClose }: { onClose(): void }): ReactNode {
  const notify = useNotify();
  const [currentPassword, setCurrentPassword] = useState('');
  const [newPassword, setNewPassword] = useState('');
  const change = useMutation({
    mutationFn: () => postAuth('password', { currentPassword, newPassword }),
    onSuccess() {
      notify({ text: 'Changed your password.' });
      onClose();
    },
    ...INLINE_ERROR,
  });
  return (
    <FormDialog
      title="Change your password"
      description="You will be signed out everywhere else. Your API tokens keep working."
      onClose={onClose}
      onSubmit={() => change.mutate()}
      error={change.error}
      submitLabel="Change the password"
      isDisabled={change.isPending}
    >
      <Field
        required
        label="Current password"
        type="password"
        autoComplete="current-password"
        value={currentPassword}
        onChange={setCurrentPassword}
      />
      <NewPasswordField label="New password" value={newPassword} onChange={setNewPassword} />
    </FormDialog>
  );
}
