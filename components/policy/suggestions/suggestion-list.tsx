import { useMutation, useQuery } from '@tanstack/react-query';
import { Lightbulb } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { ErrorNotice } from '@/components/shared/ui/notice';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { useNotify } from '@/components/shared/ui/toast';
import { count, listOf } from '@/engine/base/prose';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { describeSubject } from '@/engine/policy/edit-exceptions';
import type { Policy } from '@/engine/policy/policy';
import type { Suggestion } from '@/engine/suggestions/suggest-exceptions';
import { SuggestionDialog } from './suggestion-dialog';

/** `policy` is the saved one, since accepting a suggestion saves no other edit. */
export function SuggestionList({ policy }: { policy: Policy }): ReactNode {
  const { catalogId } = useCatalog();
  const trpc = useTRPC();
  const notify = useNotify();
  const { data: suggestions = [], error } = useQuery(trpc.policy.suggestions.queryOptions({ catalogId }));
  const decline = useMutation(
    trpc.policy.declineSuggestion.mutationOptions({
      onSuccess: () => notify({ text: 'Declined. It will not be suggested again.' }),
    }),
  );
  const [reviewed, setReviewed] = useState<Suggestion | null>(null);
  return (
    <>
      {(suggestions.length > 0 || error) && (
        <Section title="Suggested from your dismissals">
          <ErrorNotice error={error} />
          <ul aria-label="Suggestions" className={`${BOX_CLASS} empty:hidden`}>
            {suggestions.map((suggestion) => (
              <li key={suggestion.key} className="flex items-center gap-3 px-4 py-3 max-md:flex-wrap">
                <Lightbulb className="text-muted max-md:hidden" />
                <Summary {...suggestion} />
                <Button
                  look="ghost"
                  disabled={decline.isPending}
                  onClick={() => decline.mutate({ catalogId, digest: suggestion.digest })}
                >
                  Decline
                </Button>
                <Button onClick={() => setReviewed(suggestion)}>Review</Button>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {reviewed && (
        <SuggestionDialog suggestion={reviewed} policy={policy} onClose={() => setReviewed(null)} />
      )}
    </>
  );
}

function Summary({ detector, phrase, exceptions, dismissed, others }: Suggestion): ReactNode {
  return (
    <div className="wrap-anywhere min-w-0 flex-1 max-md:basis-full">
      <p className="font-medium">
        {count(dismissed.length, 'dismissed finding')} are {phrase}
      </p>
      <p className="text-muted text-xs">
        Suppress “{detectorTitle(detector)}” for {listOf(exceptions.map(describeSubject))}. That hides{' '}
        {others === 0 ? 'no other finding today' : `${count(others, 'other finding')}, wholly or in part`}.
      </p>
    </div>
  );
}
