import { NO_VALUE } from '@/engine/findings/inbox';

export interface Links {
  inbox: string;
  overdueUnassigned: string;
  automation: string;
  policy: string;
  finding(id: string): string;
  review(id: string): string;
}

/** Null where the console's address is not known. */
export function linksOf(consoleUrl: string | null, catalogId: string): Links | null {
  if (!consoleUrl) return null;
  const base = `${consoleUrl}/c/${encodeURIComponent(catalogId)}`;
  return {
    inbox: `${base}/inbox`,
    overdueUnassigned: `${base}/inbox?${new URLSearchParams({ assignee: NO_VALUE, due: 'overdue' })}`,
    automation: `${base}/automation`,
    policy: `${base}/policy`,
    finding: (id) => `${base}/findings/${encodeURIComponent(id)}`,
    review: (id) => `${base}/changes/${encodeURIComponent(id)}`,
  };
}
