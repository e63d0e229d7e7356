import { eitherOf } from '@/engine/base/prose';
import { isAtLeast } from '@/engine/base/severity';
import { NO_VALUE } from '@/engine/findings/inbox';
import { rootAssetSchema } from '@/engine/routing/root-asset';
import type { Finding, Webhook } from '@/server/platform/db/generated/client';
import { fromJson } from '@/server/platform/db/storable';

export type Limits = Pick<Webhook, 'owners' | 'domains' | 'detectors'>;
export type Facets = Pick<Finding, 'severity' | 'detector' | 'owners' | 'domains' | 'root'>;

/** As the inbox's filters: one value of each list must match. What is not known matches no list. */
export function isWanted(
  webhook: Webhook,
  { severity, detector, owners, domains, root }: Partial<Facets>,
): boolean {
  return (
    (!severity || isAtLeast(severity, webhook.leastSeverity)) &&
    matches(webhook.detectors, detector === undefined ? undefined : [detector]) &&
    matches(webhook.owners, owners) &&
    (matches(webhook.domains, domains) || matches(webhook.domains, broaderDomainsOf(root)))
  );
}

/** Its root asset's domains, with those above them. */
function broaderDomainsOf(root: unknown): string[] | undefined {
  const domains = root ? fromJson(rootAssetSchema, root).domains : [];
  return domains.length > 0 ? domains : undefined;
}

function matches(wanted: string[], values: string[] | undefined): boolean {
  if (wanted.length === 0) return true;
  return values?.length === 0 ? wanted.includes(NO_VALUE) : wanted.some((value) => values?.includes(value));
}

/** ", for the owner Ann or Bo, for the domain Sales", to end an entry of the audit trail. */
export function describeLimits({ owners, domains, detectors }: Limits): string {
  return Object.entries({ owner: owners, domain: domains, detector: detectors })
    .map(([noun, values]) => (values.length > 0 ? `, for the ${noun} ${eitherOf(values)}` : ''))
    .join('');
}
