import { gather, groupBy, isPresent, memoize, NONE, unique, uniqueBy } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import { addressesOf } from './addresses';
import { type Aspects, valueOfPrimitive } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { decodePart, entityTypeOf, factsOf, idOf } from './aspects/urn';
import { firstRoleOf } from './owner-roles';
import type { Asset, Container, Described, Label, Owner } from './types';

type Labelled = { [Name in 'globalTags' | 'glossaryTerms']?: Aspects[Name] | null };

/** Names the things that assets point at: labels, owners, domains and containers. */
export class Directory {
  /** Each label that it has given, by URN. */
  readonly labels = new Map<string, Label>();

  /** A label is one object throughout a catalog, which may keep assets of the build that gave `earlierLabels`. */
  constructor(
    private readonly store: AspectStore,
    private readonly earlierLabels?: ReadonlyMap<string, Label>,
  ) {}

  labelsOn({ globalTags, glossaryTerms }: Labelled): readonly Label[] {
    if (!globalTags && !glossaryTerms) return NONE;
    return [
      ...(globalTags?.tags ?? []).map(({ tag }) => this.label(tag)),
      ...(glossaryTerms?.terms ?? []).map(({ urn }) => this.label(urn)),
    ];
  }

  domainsOn(members: readonly Aspects[]): string[] {
    return gather(members, ({ domains }) => domains?.domains).map((domain) => this.nameOf(domain));
  }

  broaderDomainsOn(members: readonly Aspects[]): readonly string[] {
    return gather(members, ({ domains }) => domains?.domains?.flatMap(this.domainsAbove));
  }

  propertiesOn(members: readonly Aspects[]): Asset['properties'] {
    const properties = gather(members, (member) => member.structuredProperties?.properties).map(
      ({ propertyUrn, values }) => ({
        urn: propertyUrn,
        name: this.nameOf(propertyUrn),
        values: (values ?? []).map(valueOfPrimitive).filter(isPresent),
      }),
    );
    if (properties.length === 0) return NONE;
    return uniqueBy(properties, ({ urn, values }) => JSON.stringify([urn, values])).map((property) => ({
      ...property,
      text: property.values
        .map((value) => (entityTypeOf(String(value)) ? this.nameOf(String(value)) : value))
        .join(', '),
    }));
  }

  /** Each owner once, in the first of their roles. */
  ownersOf(urns: readonly string[]): readonly Owner[] {
    const entries = gather(urns, (urn) => this.store.get(urn).ownership?.owners);
    if (entries.length === 0) return NONE;
    return [...groupBy(entries, ({ owner }) => owner)].map(([urn, own]) => this.owner(firstRoleOf(own))(urn));
  }

  nameOf(urn: string): string {
    const aspects = this.store.get(urn);
    const named =
      aspects.tagProperties ??
      aspects.glossaryTermInfo ??
      aspects.glossaryNodeInfo ??
      aspects.domainProperties ??
      aspects.dataProductProperties ??
      aspects.containerProperties ??
      aspects.dataFlowInfo;
    return (
      named?.name ||
      aspects.propertyDefinition?.displayName ||
      aspects.corpUserEditableInfo?.displayName ||
      aspects.corpUserInfo?.displayName ||
      aspects.corpUserInfo?.fullName ||
      aspects.corpGroupInfo?.displayName ||
      (urn.endsWith(')') ? factsOf(urn).name : decodePart(idOf(urn)))
    );
  }

  readonly platformOf = memoize((urn: string): string => factsOf(urn).platform);

  readonly container = memoize((urn: string): Container => {
    const chain = this.climb(urn, (aspects) => [aspects.container?.container]);
    const fallback = CONTAINER_TYPES[entityTypeOf(urn) ?? ''] ?? 'container';
    return {
      urn,
      // A container that was never ingested has only a hash for a name.
      path: chain
        .filter((link) => entityTypeOf(link) !== 'container' || this.store.get(link).containerProperties)
        .map((link) => this.nameOf(link))
        .reverse(),
      type: this.store.get(urn).subTypes?.typeNames?.[0]?.toLowerCase() ?? fallback,
      chain: chain.map(this.described),
    };
  });

  private readonly described = memoize((urn: string): Described => {
    const aspects = this.store.get(urn);
    const info = aspects.containerProperties ?? aspects.dataFlowInfo ?? aspects.mlFeatureTableProperties;
    return {
      name: this.nameOf(urn),
      externalUrl: info?.externalUrl ?? null,
      labels: this.labelsOn(aspects),
      domains: this.domainsOn([aspects]),
      broaderDomains: this.broaderDomainsOn([aspects]),
      properties: this.propertiesOn([aspects]),
      customPropertySets: info?.customProperties ? [info.customProperties] : NONE,
    };
  });

  private readonly domainsAbove = memoize((urn: string): string[] =>
    this.climb(urn, ({ domainProperties }) => [domainProperties?.parentDomain])
      .slice(1)
      .map((parent) => this.nameOf(parent)),
  );

  readonly label = memoize((urn: string): Label => {
    const chain = this.climb(urn, (aspects) => [
      aspects.glossaryTermInfo?.parentNode,
      aspects.glossaryNodeInfo?.parentNode,
      ...(aspects.glossaryRelatedTerms?.isRelatedTerms ?? []),
    ]);
    const label: Label = {
      urn,
      kind: entityTypeOf(urn) === 'tag' ? 'tag' : 'term',
      name: this.nameOf(urn),
      broader: unique(chain.slice(1).map((link) => this.nameOf(link))),
    };
    const earlier = this.earlierLabels?.get(urn);
    return earlier && isSameJson(earlier, label) ? earlier : label;
  }, this.labels);

  readonly owner = memoize((role: Owner['role']) =>
    memoize(
      (urn: string): Owner => ({
        urn,
        name: this.nameOf(urn),
        standing: this.standingOf(urn),
        emails: addressesOf(this.store, urn),
        role,
      }),
    ),
  );

  private standingOf(urn: string): Owner['standing'] {
    const aspects = this.store.entities.get(urn);
    if (!aspects) return 'unknown';
    if (aspects.status?.removed) return 'removed';
    return aspects.corpUserStatus?.status === 'SUSPENDED' ? 'suspended' : 'active';
  }

  /** The URN and everything above it, nearest first. Iterating a Set as it grows is safe from cycles. */
  private climb(urn: string, parentsOf: (aspects: Aspects) => (string | null | undefined)[]): string[] {
    const chain = new Set([urn]);
    for (const link of chain) {
      for (const parent of parentsOf(this.store.get(link)).filter(isPresent)) chain.add(parent);
    }
    return [...chain];
  }
}

const CONTAINER_TYPES: Record<string, string> = { dataFlow: 'flow', mlFeatureTable: 'feature table' };
