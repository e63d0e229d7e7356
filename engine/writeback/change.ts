import { unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { type Clause, describeClause, identityOf } from '@/engine/catalog/contracts/clause';
import type { Outcome } from '@/engine/catalog/contracts/contract';

// Changes are stored with approvals. Released data must keep opening, so only add optional fields.

/**
 * Something that a catalog either holds or does not. Writing one twice is the same as writing it once,
 * which is what makes a retry safe after a lost reply or a crash. `entity` is what the write goes to.
 */
export type Fact = { entity: string } & (
  | {
      kind: 'label';
      /** The column's exact field path, or null for the entity itself. */
      path: string | null;
      label: string;
      name: string;
      /** Other URNs of the asset, on which the label counts too. Null means this exact spot alone. */
      aliases: string[] | null;
    }
  | { kind: 'owner'; owner: string; name: string; aliases: string[] }
  | {
      /** One value of a structured property, beside any others. */
      kind: 'property';
      property: string;
      name: string;
      value: string;
      /** For a status, which has one value at a time. An `initial` one gives way to any that is there. */
      status?: 'initial' | 'latest';
    }
  | {
      kind: 'deprecation';
      note: string;
      replacement: string;
      replacementAliases?: string[];
      aliases: string[];
    }
  | { kind: 'link'; url: string; text: string }
  /** Held while it is active. `resolution` says why it is closed, where its finding has resolved. */
  | { kind: 'incident'; asset: string; title: string; text: string; priority: number; resolution?: string }
  /** Without a `subtype`, it is a Finding. */
  | { kind: 'document'; title: string; text: string; assets: string[]; subtype?: string }
  /** One promise in our schema assertion on `asset`. */
  | { kind: 'clause'; asset: string; clause: Clause }
  /** Our assertion's place in the data contract of `asset`. */
  | { kind: 'contract-entry'; asset: string; assertion: string }
  /** The latest run of our assertion. */
  | { kind: 'contract-result'; asset: string; outcome: Outcome; details: string; time: number }
  | { kind: 'tag-definition'; name: string; text: string }
  /** With `allowsMl`, one that cannot yet go on models and features is widened. */
  | { kind: 'property-definition'; name: string; text: string; allowsMl?: boolean }
  | { kind: 'scan-record'; name: string; time: number; properties: Record<string, string> }
  | { kind: 'stored-policy'; properties: Record<string, string> }
);

export type FactOf<Kind extends Fact['kind']> = Extract<Fact, { kind: Kind }>;

export interface Change<Of extends Fact = Fact> {
  fact: Of;
  /** Whether the catalog should come to hold the fact, or cease to. */
  want: boolean;
  /** Where it happens, as people read it: "Snowflake orders.email". */
  subject: string;
  /** It only says that its finding is open, so it is taken back when the finding resolves. */
  lapses?: boolean;
}

/** Equal for changes to the same fact, whichever way they go. */
export function keyOf({ fact }: Change): string {
  const parts = (): (string | null)[] => {
    switch (fact.kind) {
      case 'label':
        return [fact.path, fact.label];
      case 'owner':
        return [fact.owner];
      case 'property':
        return [fact.property, fact.status ? null : fact.value];
      case 'clause':
        return [identityOf(fact.clause)];
      case 'contract-entry':
        return [fact.assertion];
      case 'link':
        return [fact.url];
      case 'property-definition':
        return fact.allowsMl ? ['ml'] : [];
      default:
        return [];
    }
  };
  return JSON.stringify([fact.kind, fact.entity, ...parts()]);
}

const LASTING: ReadonlySet<Fact['kind']> = new Set([
  // Others may have come to use a definition, and DataHub cannot create a deleted property again.
  'tag-definition',
  'property-definition',
  'contract-result',
  'scan-record',
  'stored-policy',
]);

export function isReversible({ fact }: Change): boolean {
  return !LASTING.has(fact.kind);
}

export function reversed({ fact, want, subject }: Change, resolution?: string): Change {
  return {
    fact: fact.kind === 'incident' && resolution ? { ...fact, resolution } : fact,
    want: !want,
    subject,
  };
}

/** "Add the tag PII", to be read beside its subject. */
export function describeChange({ fact, want }: Change): string {
  const verb = want ? 'Add' : 'Remove';
  switch (fact.kind) {
    case 'label':
      return `${verb} the ${isTag(fact.label) ? 'tag' : 'term'} ${fact.name}`;
    case 'owner':
      return `${verb} the owner ${fact.name}`;
    case 'property':
      if (fact.status === 'initial' && want) return `Keep the property ${fact.name} up to date`;
      if (fact.status) return want ? `Set ${fact.name} to ${fact.value}` : `Clear ${fact.name}`;
      return `${verb} a value of the property ${fact.name}`;
    case 'deprecation':
      return want ? 'Deprecate' : 'Lift the deprecation';
    case 'link':
      return `${verb} ${want ? 'a' : 'the'} link to the finding`;
    case 'incident':
      return want ? 'Raise an incident with the proof' : 'Resolve the incident';
    case 'document':
      if (!want) return 'Remove the document';
      return fact.subtype ? `Publish a ${fact.subtype} document` : 'Publish a document with the proof';
    case 'clause':
      if (fact.clause.kind === 'meaning')
        return `${want ? 'Pin' : 'Unpin'} the meaning of ${fact.clause.name}`;
      return `${want ? 'Assert' : 'Stop asserting'} that ${describeClause(fact.clause)}`;
    case 'contract-entry':
      return `${verb} the assertion ${want ? 'to' : 'from'} the data contract`;
    case 'contract-result':
      return `Report that the contract ${fact.outcome === 'unknown' ? 'could not be checked' : `is ${fact.outcome}`}`;
    case 'tag-definition':
      return `Create the tag ${fact.name}`;
    case 'property-definition':
      return fact.allowsMl
        ? `Define the property ${fact.name} for models and features`
        : `Create the property ${fact.name}`;
    case 'scan-record':
      return 'Record the scan';
    case 'stored-policy':
      return want ? 'Store the policy and the track record' : 'Remove the stored policy';
  }
}

/** "Remove the tag PII and remove the term PII", with each action once. */
export function describeChanges(changes: readonly Change[]): string {
  return listActions(changes.map(describeChange));
}

export function listActions(actions: readonly string[]): string {
  const [first = '', ...others] = unique(actions);
  return listOf([first, ...others.map((action) => action.charAt(0).toLowerCase() + action.slice(1))], 1);
}

export function isTag(label: string): boolean {
  return label.startsWith('urn:li:tag:');
}
