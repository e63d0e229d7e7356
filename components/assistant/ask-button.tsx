import { LoaderCircle, Sparkles } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import type { Asking } from './use-asking';

interface AskButtonProps extends Pick<ComponentProps<typeof Button>, 'look' | 'children'> {
  asking: Pick<Asking, 'ask' | 'cancel' | 'isPending'>;
  isFresh?: boolean;
  /** Shown while it waits, such as "Explaining". */
  doing: string;
}

/** A model may take minutes, so while it waits the same button cancels. */
export function AskButton({ asking, isFresh = false, doing, look, children }: AskButtonProps): ReactNode {
  const { ask, cancel, isPending } = asking;
  return (
    <Button
      needs="approve"
      look={isPending ? 'plain' : look}
      aria-live="polite"
      onClick={() => (isPending ? cancel() : ask(isFresh))}
    >
      {isPending ? <LoaderCircle className="motion-safe:animate-spin" /> : <Sparkles />}
      {isPending ? `${doing}… Cancel` : children}
    </Button>
  );
}
