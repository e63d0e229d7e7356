/** Where the inbox files a finding. `backlog` is an open or regressed one that the analyst has accepted. */
export const INBOX_STATUSES = ['open', 'regressed', 'backlog', 'dismissed', 'resolved'] as const;
export type InboxStatus = (typeof INBOX_STATUSES)[number];

export const NEEDS_ATTENTION: readonly InboxStatus[] = ['open', 'regressed'];

export const FACETS = ['severity', 'detector', 'platform', 'domain', 'environment', 'owner'] as const;
export type Facet = (typeof FACETS)[number];

/** Stands in a filter for findings that have no value, such as no owner. */
export const NO_VALUE = '(none)';

/** How many findings one request may name. */
export const MAX_DECIDED_AT_ONCE = 10_000;
