import { LoaderCircle, Sparkles } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import type { ModelRequest } from './use-model-request';

interface AskButtonProps extends Pick<ComponentProps<typeof Button>, 'look' | 'children'> {
  modelRequest: Pick<ModelRequest, 'ask' | 'cancel' | 'isPending'>;
  isFresh?: boolean;
  /** Shown while it waits, such as "Explaining". */
  pendingLabel: string;
}

/** A model may take minutes, so while it waits the same button cancels. */
export function AskButton({
  modelRequest,
  isFresh = false,
  pendingLabel,
  look,
  children,
}: AskButtonProps): ReactNode {
  const { ask, cancel, isPending } = modelRequest;
  return (
    <Button
      needs="approve"
      look={isPending ? 'plain' : look}
      aria-live="polite"
      onClick={() => (isPending ? cancel() : ask(isFresh))}
    >
      {isPending ? <LoaderCircle className="motion-safe:animate-spin" /> : <Sparkles />}
      {isPending ? `${pendingLabel}… Cancel` : children}
    </Button>
  );
}
