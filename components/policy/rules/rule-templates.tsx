import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Section } from '@/components/shared/ui/section';
import { describeRule, type Rule } from '@/engine/policy/rules';
import { templatesFor } from '@/engine/rules/templates';

/** Those whose names no rule has taken. */
export function RuleTemplates({
  taken,
  onPick,
}: {
  taken: readonly string[];
  onPick(rule: Rule): void;
}): ReactNode {
  const { catalogId } = useCatalog();
  const choices = useQuery(useTRPC().policy.places.queryOptions({ catalogId })).data;
  const templates = choices ? templatesFor(choices).filter(({ name }) => !taken.includes(name)) : [];
  if (templates.length === 0) return null;
  return (
    <Section title="Start from a template">
      <div className="grid gap-3 sm:grid-cols-2">
        {templates.map((rule) => (
          <button
            key={rule.name}
            type="button"
            className="flex flex-col gap-0.5 rounded-lg border px-4 py-3 text-left hover:bg-hover"
            onClick={() => onPick(rule)}
          >
            <span className="font-medium">{rule.name}</span>
            <span className="wrap-anywhere line-clamp-3 text-muted">{describeRule(rule)}</span>
          </button>
        ))}
      </div>
    </Section>
  );
}
