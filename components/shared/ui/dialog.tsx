import clsx from 'clsx';
import { Dialog as Primitive } from 'radix-ui';
import { type FormEvent, type ReactNode, useState } from 'react';
import { Button } from './button';
import { ErrorNotice } from './notice';

interface DialogProps {
  title: string;
  description: string;
  onClose(): void;
  /** Leaves the heading to screen readers and the padding to the content. */
  isBare?: boolean;
  isWide?: boolean;
  /** It holds typed text or a secret, so a stray click beside it leaves it open. */
  holdsWork?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, description, onClose, isBare, isWide, holdsWork, children } = props;
  // Radix gives focus back only to its own trigger, and these dialogs also open from keys and menus.
  const [opener] = useState(() => document.activeElement);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-black/45" />
        <Primitive.Content
          onInteractOutside={(event) => holdsWork && event.preventDefault()}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className={clsx(
            'fixed top-[10vh] left-1/2 z-50 max-h-[84vh] w-[calc(100vw-2rem)] -translate-x-1/2 overflow-y-auto rounded-xl border bg-surface shadow-2xl outline-none',
            isBare ? 'max-w-2xl' : ['scroll-pb-20 p-5', isWide ? 'max-w-4xl' : 'max-w-lg'],
          )}
        >
          <div className={isBare ? 'sr-only' : 'mb-4'}>
            <Primitive.Title className="font-semibold text-base">{title}</Primitive.Title>
            <Primitive.Description className="mt-1 text-muted">{description}</Primitive.Description>
          </div>
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'children'> {
  onSubmit(): void;
  error: unknown;
  submitLabel?: string;
  isDangerous?: boolean;
  isDisabled?: boolean;
  /** The buttons after Cancel, where one submit button is not enough. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { onSubmit, error, submitLabel, isDangerous, isDisabled, actions, children, ...dialog } = props;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <Dialog holdsWork {...dialog}>
      <form onSubmit={submit} className="space-y-4">
        {children}
        {/* It stays in view when a long form scrolls. */}
        <div className="sticky -bottom-5 -mx-5 -mt-2 -mb-5 space-y-4 bg-surface px-5 pt-3 pb-5">
          <ErrorNotice error={error} />
          <div className="flex flex-wrap justify-end gap-2">
            <Button look="ghost" onClick={dialog.onClose}>
              Cancel
            </Button>
            {actions}
            {submitLabel && (
              <Button type="submit" look={isDangerous ? 'danger' : 'primary'} disabled={isDisabled}>
                {submitLabel}
              </Button>
            )}
          </div>
        </div>
      </form>
    </Dialog>
  );
}
