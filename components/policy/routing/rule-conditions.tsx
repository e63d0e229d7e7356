import { useQuery } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChoiceMenu } from '@/components/policy/choice-menu';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { capitalize, count } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import { DETECTORS } from '@/engine/detectors';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { ROUTING_KEYS, type RoutingKey, type RoutingRule } from '@/engine/policy/routing-policy';

function labelOf(key: RoutingKey, value: string): string {
  if (key === 'detector') return detectorTitle(value);
  return key === 'platform' ? platformName(value) : value;
}

interface RuleConditionsProps {
  rule: RoutingRule;
  /** "rule 2". */
  name: string;
  onChange(rule: RoutingRule): void;
}

export function RuleConditions({ rule, name, onChange }: RuleConditionsProps): ReactNode {
  const { catalogId } = useCatalog();
  const places = useQuery(useTRPC().policy.places.queryOptions({ catalogId })).data;
  const groups = ROUTING_KEYS.filter((key) => rule[key] === undefined).map((key) => ({
    key,
    title: capitalize(key),
    isOpenEnded: key !== 'detector',
    choices:
      key === 'detector'
        ? DETECTORS.map((detector) => ({ value: detector.name, label: detector.title }))
        : (places?.[key] ?? []).map((choice) => ({
            value: choice.value,
            label: labelOf(key, choice.value),
            note: count(choice.count, 'asset'),
          })),
  }));
  return (
    <div className="flex min-h-8 flex-wrap items-center gap-1.5">
      {ROUTING_KEYS.map((key) => {
        const { [key]: value, ...rest } = rule;
        return (
          value !== undefined && (
            <Button
              key={key}
              className="max-w-full"
              title="Remove this condition"
              onClick={() => onChange(rest)}
            >
              <span className="font-normal text-muted">{capitalize(key)}</span>
              <span className="truncate">{labelOf(key, value)}</span>
              <X className="size-3" />
            </Button>
          )
        );
      })}
      {groups.length > 0 && (
        <ChoiceMenu
          label="Condition"
          groups={groups}
          onPick={(key, value) => onChange({ ...rule, [key]: value })}
        >
          <Button look="ghost" aria-label={`Add a condition to ${name}`}>
            <Plus /> Condition
          </Button>
        </ChoiceMenu>
      )}
    </div>
  );
}
