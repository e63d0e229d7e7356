import type { Place } from '@/engine/catalog/place';
import type { ProposedChange } from '@/engine/change/proposed-change';

export interface Routes {
  overview: string;
  approvals: string;
  trackRecord: string;
  report: string;
  audit: string;
  policy: string;
  rules: string;
  personalData: string;
  record: string;
  models: string;
  assistant: string;
  automation: string;
  inbox(search?: string): string;
  finding(id: string, inboxSearch?: string): string;
  lineage(place?: Place): string;
  asset(urn: string): string;
  /** With a place, the plan for the person that it identifies. */
  subject(place?: Place): string;
  /** With a place, the what-if for it. */
  changes(place?: Place, change?: ProposedChange): string;
  review(id: string): string;
}

export const CATALOGS_ROUTE = '/catalogs';
export const MEASURE_ROUTE = '/measure';
export const MY_FINDINGS_ROUTE = '/my-findings';
export const TEAM_ROUTE = '/team';
export const TOKENS_ROUTE = '/tokens';
export const EMAIL_ROUTE = '/email';
export const SIGN_IN_ROUTE = '/sign-in';
export const JOIN_ROUTE = '/join';

export function routesOf(catalogId: string): Routes {
  const base = `/c/${encodeURIComponent(catalogId)}`;
  return {
    overview: base,
    approvals: `${base}/approvals`,
    trackRecord: `${base}/track-record`,
    report: `${base}/report`,
    audit: `${base}/audit`,
    personalData: `${base}/personal-data`,
    record: `${base}/record`,
    models: `${base}/models`,
    assistant: `${base}/assistant`,
    automation: `${base}/automation`,
    policy: `${base}/policy`,
    rules: `${base}/rules`,
    inbox: (search = '') => `${base}/inbox${search}`,
    finding: (id, inboxSearch = '') => `${base}/findings/${id}${inboxSearch}`,
    lineage: (place) => `${base}/lineage${searchFor(place)}`,
    subject: (place) => `${base}/subject${searchFor(place)}`,
    changes(place, change) {
      if (!place) return `${base}/changes`;
      const isNew = change?.kind === 'add';
      const to =
        change && ('to' in change ? change.to : 'meaning' in change ? change.meaning : isNew && place.column);
      const given = Object.entries({
        asset: place.asset,
        column: !isNew && place.column,
        change: change?.kind,
        to,
      });
      return `${base}/changes?${new URLSearchParams(given.filter((entry): entry is [string, string] => Boolean(entry[1])))}`;
    },
    review: (id) => `${base}/changes/${id}`,
    asset: (urn) => `${base}/asset?${new URLSearchParams({ urn })}`,
  };
}

/** The trail of the team, or of a removed catalog. */
export function trailRoute(id: string): string {
  return `/audit/${encodeURIComponent(id)}`;
}

function searchFor(place: Place | undefined): string {
  if (!place) return '';
  const { asset, column } = place;
  return `?${new URLSearchParams(column === null ? { asset } : { asset, column })}`;
}
