import { memoize } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { decodePart, idOf } from '@/engine/catalog/aspects/urn';
import { platformName } from '@/engine/catalog/platforms';
import type { Policy } from '@/engine/policy/policy';
import { describeRoutingRule, ROUTING_KEYS, type RoutingKey } from '@/engine/policy/routing-policy';
import { createTextTest } from '@/engine/privacy/places';
import type { RootAsset } from './root-asset';

export interface Routable {
  detector: string;
  asset: string;
  root: RootAsset;
}

export interface Route<Member> {
  member: Member;
  /** Completes "Routed to Ann, …". */
  why: string;
}

/** Each way in which a rule may name what a finding is under a key. */
const SPELLINGS_OF: Record<RoutingKey, (finding: Routable) => string[]> = {
  detector: ({ detector }) => [detector],
  domain: ({ root }) => root.domains,
  platform: ({ root }) => [...root.platforms, ...root.platforms.map(platformName)],
  owner: ({ root }) =>
    root.owners.flatMap(({ urn, name, emails }) => [name, urn, decodePart(idOf(urn)), ...emails]),
};

/**
 * Returns a function that says who should get a finding: by the first rule that matches, or else by its root
 * asset's owners, or else the fallback. Whoever is not among `members` is passed over.
 */
export function createRouter<Member extends { email: string }>(
  { rules, toOwners, fallback }: Policy['routing'],
  members: readonly Member[],
  groups: Readonly<Record<string, readonly string[]>>,
): (finding: Routable) => Route<Member> | null {
  const byEmail = new Map(members.map((member) => [member.email.toLowerCase(), member]));
  const among = (emails: readonly string[]): Member[] => emails.flatMap((email) => byEmail.get(email) ?? []);
  const membersOf = memoize((group: string) => among(groups[group] ?? []));

  const usable = rules.flatMap((rule) =>
    among([rule.to]).map((member) => ({
      route: { member, why: `by the policy's rule for ${describeRoutingRule(rule)}` },
      tests: ROUTING_KEYS.flatMap((key) => {
        const wanted = rule[key];
        return wanted === undefined ? [] : [{ key, isWanted: createTextTest(wanted) }];
      }),
    })),
  );
  const byRule = (finding: Routable): Route<Member> | undefined => {
    const spellingsOf = memoize((key: RoutingKey) => SPELLINGS_OF[key](finding));
    return usable.find(({ tests }) => tests.every(({ key, isWanted }) => spellingsOf(key).some(isWanted)))
      ?.route;
  };

  const byOwner = ({ asset, root }: Routable): Route<Member> | undefined => {
    for (const { urn, name, emails, capacity } of root.owners) {
      const [owner] = among(emails);
      if (owner) return { member: owner, why: `as ${capacity}` };
      const member = shareOut(asset, membersOf(urn));
      if (member) return { member, why: `as a member of ${name}, which is ${capacity}` };
    }
    return undefined;
  };

  const [last] = among([fallback]).map((member) => ({ member, why: 'who gets what no rule or owner takes' }));
  return (finding) => byRule(finding) ?? (toOwners ? byOwner(finding) : undefined) ?? last ?? null;
}

/** Spreads a group's assets over its members, and keeps all the findings of one asset with one of them. */
function shareOut<Member>(asset: string, members: readonly Member[]): Member | undefined {
  if (members.length < 2) return members[0];
  return members[Number.parseInt(digestOf(asset).slice(0, 8), 16) % members.length];
}
