import { pick } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import type { Catalog } from '@/engine/catalog/types';
import type { Finding } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import { POLICY, type ScanInput, type ScanResult, scan } from './scan';

const MAX_LISTED = 200;

export interface EffectList {
  count: number;
  findings: (Pick<Finding, 'id' | 'title' | 'severity'> & { note: string | null })[];
}

export interface PolicyEffect {
  added: EffectList;
  removed: EffectList;
  changed: EffectList;
  /** What the new policy leaves unchecked, or names in vain. */
  warnings: string[];
}

export type ScanHistory = Pick<ScanInput, 'earlier' | 'measurements'>;

export interface PolicyEdit extends ScanHistory {
  before: Policy;
  after: Policy;
}

export function policyEffect(
  { catalog }: { catalog: Catalog },
  { before, after, ...history }: PolicyEdit,
): PolicyEffect {
  const [old, now] = [scanUnder(catalog, before, history), scanUnder(catalog, after, history)];
  const { added, removed, changed } = compareFindings(old.findings, now.findings);
  return {
    added: listed(added),
    removed: listed(removed),
    changed: listed(changed),
    warnings: now.notChecked.filter(({ detector }) => detector === POLICY).map(({ reason }) => reason),
  };
}

/** As a rescan of an unchanged source would be. */
export function scanUnder(catalog: Catalog, policy: Policy, history: ScanHistory): ScanResult {
  return scan({ catalog, policy, baseline: catalog, ...history });
}

export function compareFindings(
  old: readonly Finding[],
  now: readonly Finding[],
): Record<'added' | 'removed' | 'changed', (Finding & { note?: string })[]> {
  const oldById = new Map(old.map((finding) => [finding.id, finding]));
  const nowIds = new Set(now.map(({ id }) => id));
  return {
    added: now.filter(({ id }) => !oldById.has(id)),
    removed: old.filter(({ id }) => !nowIds.has(id)),
    changed: now.flatMap((finding) => {
      const was = oldById.get(finding.id);
      const note = was && describeDifference(was, finding);
      return note ? [{ ...finding, note }] : [];
    }),
  };
}

function listed(findings: (Finding & { note?: string })[]): EffectList {
  return {
    count: findings.length,
    findings: findings
      .slice(0, MAX_LISTED)
      .map((finding) => ({ ...pick(finding, ['id', 'title', 'severity']), note: finding.note ?? null })),
  };
}

function describeDifference(was: Finding, now: Finding): string {
  const onlyIn = (own: Finding, other: Finding): string[] => {
    const theirs = new Set(other.extent);
    return own.extent.filter((name) => !theirs.has(name));
  };
  const [gained, lost] = [onlyIn(now, was), onlyIn(was, now)];
  const places = now.affected.length - was.affected.length;
  return [
    was.severity !== now.severity && `Goes from ${was.severity} to ${now.severity}.`,
    gained.length > 0 && `Gains ${listOf(gained)}.`,
    lost.length > 0 && `Loses ${listOf(lost)}.`,
    gained.length + lost.length === 0 &&
      places !== 0 &&
      `Affects ${Math.abs(places)} ${places > 0 ? 'more' : 'fewer'}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
