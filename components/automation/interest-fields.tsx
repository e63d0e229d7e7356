import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FacetPicker } from '@/components/shared/ui/facet-picker';
import { Options, SelectField } from '@/components/shared/ui/select-field';
import { Choice, Choices } from '@/components/team/choice';
import { uniqueBy } from '@/engine/base/collections';
import { eitherOf } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { DETECTORS } from '@/engine/detectors';
import { detectorTitle } from '@/engine/detectors/detector-title';
import type { WebhookView } from '@/server/automation/outbox/deliveries';

/** What a destination is sent. */
export type Interests = Pick<WebhookView, 'leastSeverity' | 'owners' | 'domains' | 'detectors' | 'hasAlerts'>;

export const EVERYTHING: Interests = {
  leastSeverity: 'low',
  owners: [],
  domains: [],
  detectors: [],
  hasAlerts: true,
};

const MIN_SEVERITIES: Record<Severity, string> = {
  critical: 'Critical only',
  high: 'High and above',
  medium: 'Medium and above',
  low: 'Every severity',
};

const LIMITS = [
  { key: 'owners', facet: 'owner', label: 'Owner', nameOf: String },
  { key: 'domains', facet: 'domain', label: 'Domain', nameOf: String },
  { key: 'detectors', facet: 'detector', label: 'Detector', nameOf: detectorTitle },
] as const;

export function describeInterests(interests: Interests): string {
  const limits = LIMITS.filter(({ key }) => interests[key].length > 0).map(
    ({ key, label, nameOf }) => `${label}: ${eitherOf(interests[key].map((value) => nameOf(value)))}`,
  );
  return [
    MIN_SEVERITIES[interests.leastSeverity],
    ...limits,
    ...(interests.hasAlerts ? [] : ['No alerts']),
  ].join(' · ');
}

export function InterestFields({
  value,
  onChange,
}: {
  value: Interests;
  onChange(next: Interests): void;
}): ReactNode {
  const trpc = useTRPC();
  const { catalogId } = useCatalog();
  const facets = useQuery(trpc.findings.facets.queryOptions({ catalogId })).data;
  const places = useQuery(trpc.policy.places.queryOptions({ catalogId })).data;
  // What has no finding today may have one tomorrow.
  const countsOf = (facet: (typeof LIMITS)[number]['facet']): { value: string; count: number }[] => {
    const all =
      facet === 'detector' ? DETECTORS.map(({ name }) => name) : places?.[facet].map((one) => one.value);
    return uniqueBy(
      [...(facets?.[facet] ?? []), ...(all ?? []).map((one) => ({ value: one, count: 0 }))],
      (one) => one.value,
    );
  };
  const toggle = (chosen: string[], one: string): string[] =>
    chosen.includes(one) ? chosen.filter((other) => other !== one) : [...chosen, one];

  return (
    <>
      <SelectField
        label="Send"
        value={value.leastSeverity}
        onChange={(leastSeverity) => onChange({ ...value, leastSeverity })}
      >
        <Options options={MIN_SEVERITIES} />
      </SelectField>
      <fieldset className="min-w-0 space-y-1">
        <legend className="font-medium">Limit it to</legend>
        <div className="flex flex-wrap gap-1">
          {LIMITS.map(({ key, facet, label, nameOf }) => (
            <FacetPicker
              key={key}
              label={label}
              counts={countsOf(facet)}
              chosen={value[key]}
              nameOf={nameOf}
              onToggle={(one) => onChange({ ...value, [key]: toggle(value[key], one) })}
            />
          ))}
        </div>
        <p className="text-muted text-xs">Optional. A finding must match each limit that you set.</p>
      </fieldset>
      <Choices legend="Also send">
        <Choice
          type="checkbox"
          label="Alerts"
          meaning="A scheduled scan fails, or an exception is about to lapse."
          checked={value.hasAlerts}
          onChange={({ target }) => onChange({ ...value, hasAlerts: target.checked })}
        />
      </Choices>
    </>
  );
}
