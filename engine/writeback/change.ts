import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import type { EntityView } from './entity-view';
import * as kinds from './kinds';
import type { FactState, Kind } from './kinds/kind';

const KINDS = Object.values(kinds);

type ListedKind = (typeof KINDS)[number];
type MutationsOf<One> = One extends { mutations?: infer All } ? keyof All & string : never;
export type MutationName = MutationsOf<ListedKind>;

/**
 * Something that a catalog either holds or does not. Writing one twice is the same as writing it once,
 * which is what makes a retry safe after a lost reply or a crash.
 */
export type Fact = z.output<ListedKind['schema']>;
export type FactOf<Name extends Fact['kind']> = Extract<Fact, { kind: Name }>;

const schemas = KINDS.map(({ schema }) => schema) as [ListedKind['schema']];

export const changeSchema = z.object({
  fact: z.discriminatedUnion('kind', schemas),
  /** Whether the catalog should come to hold the fact, or cease to. */
  want: z.boolean(),
  /** Where it happens, as people read it: "Snowflake orders.email". */
  subject: z.string(),
  /** It only says that its finding is open, so it is taken back when the finding resolves. */
  lapses: z.boolean().optional(),
});

export type Change<Of extends Fact = Fact> = Omit<z.output<typeof changeSchema>, 'fact'> & { fact: Of };

export const MUTATIONS: Record<MutationName, string> = Object.assign(
  {},
  ...KINDS.map(({ mutations }) => mutations),
);

const BY_NAME = Object.fromEntries(KINDS.map((kind) => [kind.schema.shape.kind.value, kind]));

export function kindOf({ kind }: Fact): Kind<Fact, MutationName> {
  return BY_NAME[kind] as ListedKind;
}

/** Equal for changes to the same fact, whichever way they go. */
export function keyOf({ fact }: Change): string {
  return JSON.stringify([fact.kind, fact.entity, ...(kindOf(fact).key?.(fact) ?? [])]);
}

export function urnsToRead({ fact }: Change): string[] {
  return kindOf(fact).reads?.(fact) ?? [fact.entity];
}

export function stateOf(fact: Fact, view: EntityView): FactState {
  return kindOf(fact).state(fact, view);
}

export function isMet({ fact, want }: Change, view: EntityView): boolean {
  const { isHeld, isHeldAsOurs } = stateOf(fact, view);
  return want ? isHeld : !isHeldAsOurs;
}

export function obstacleTo({ fact, want }: Change, view: EntityView): string | null {
  return (want && kindOf(fact).obstacle?.(fact, view)) || null;
}

/** Others may have come to use a definition, and DataHub cannot create a deleted property again. */
export function isReversible({ fact }: Change): boolean {
  return !kindOf(fact).isIrreversible && !kindOf(fact).isDefinition;
}

export function reversed({ fact, want, subject }: Change, resolution?: string): Change {
  return { fact: (resolution && kindOf(fact).resolve?.(fact, resolution)) || fact, want: !want, subject };
}

export function describeChange({ fact, want }: Change): string {
  return kindOf(fact).describe(fact, want);
}

/** "Remove the tag PII and remove the term PII", with each action once. */
export function describeChanges(changes: readonly Change[]): string {
  return listActions(changes.map(describeChange));
}

export function listActions(actions: readonly string[]): string {
  const [first = '', ...others] = unique(actions);
  return listOf([first, ...others.map((action) => action.charAt(0).toLowerCase() + action.slice(1))], 1);
}
