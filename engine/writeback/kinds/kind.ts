import * as z from 'zod';
import type { Destination, EntityView } from '@/engine/writeback/entity-view';
import type { Need } from '@/engine/writeback/privileges';

/** Everything that one kind of fact does. `want` is whether the catalog should come to hold it, or cease to. */
export interface Kind<Fact, Name extends string> {
  /** What tells two such facts on one entity apart. It is stored, so it must never change. */
  key?(fact: Fact): (string | null)[];
  /** "Add the tag PII", to be read beside its subject. */
  describe(fact: Fact, want: boolean): string;
  /** A text for the approver to read. */
  body?(fact: Fact): string;
  /** The entities that `state` and `obstacle` look at, if more than the fact's own. */
  reads?(fact: Fact): string[];
  state(fact: Fact, view: EntityView): FactState;

  /** Its entity is an asset, and not one of ours. */
  editsAnAsset?: true;
  isIrreversible?: true;
  /** Other facts use it. It is never undone, and is exported only while one does. */
  isDefinition?: true;
  /** The definition that it uses. */
  definition?(fact: Fact): string;
  /** What must exist in a DataHub for the write to succeed, and cannot be created here. */
  reference?(fact: Fact): string | null;
  /** Why it must not be added as things now stand. */
  obstacle?(fact: Fact, view: EntityView): string | null;
  /** Why this sort of catalog never takes it. */
  refusal?(fact: Fact, destination: Destination): string | null;
  /** The facts to write on a step's target, or why there can be none. Null leaves that to the preview. */
  place?(fact: Fact, want: boolean, target: LiveTarget, view: EntityView): Fact[] | string | null;
  /** The fact to take back when its finding resolves. */
  resolve?(fact: Fact, resolution: string): Fact;

  /** For a local catalog and its export. Lists are patched by key, so that what others add survives an ingest. */
  aspects(fact: Fact, want: boolean, view: EntityView, stamp: Stamp): AspectWrite[];
  /** Whether a local catalog leaves the change out, now that its source or other changes have moved on. */
  isObsolete?(fact: Fact, view: EntityView, isMet: boolean): boolean;
  /** GraphQL documents. */
  mutations?: { [Key in Name]?: string };
  /** What DataHub asks of the token's user, where the request is one of those. */
  need?(fact: Fact, want: boolean, view: EntityView): Need;
  /** How it is sent to a DataHub, by default as its aspects. It may be sent twice, and must do no harm then. */
  request?(fact: Fact, want: boolean, view: EntityView): Call<NoInfer<Name>> | 'aspects' | 'whole-aspects';
}

export interface FactState {
  /** Everything that stands where the fact would, over all aliases: a column's labels, an asset's owners. */
  neighbours: string[];
  /** How the fact itself appears among them. */
  entry: string;
  /** The neighbours that writing it would take the place of. */
  displaces?: string[];
  /** Whether it stands in any form, so that writing it is needless. */
  isHeld: boolean;
  /** Whether it stands just as we write it, so that removing it would touch nobody else's work. */
  isHeldAsOurs: boolean;
}

/** `urns` are those of the asset that the catalog still holds. */
type LiveTarget = { urns: [string, ...string[]]; nextEntity?: string };
type Stamp = { time: number; actor: string };
export type AspectWrite = [changeType: 'UPSERT' | 'CREATE' | 'PATCH', aspectName: string, json: unknown];
export type Call<Name extends string> = { operation: Name; variables: object };

export function defineKind<Schema extends z.ZodType, Name extends string = never>(
  kind: { schema: Schema } & Kind<z.output<Schema>, Name>,
): typeof kind {
  return kind;
}

/** `entity` is what the write goes to. Released data must keep opening, so only add optional fields. */
export function factSchema<Name extends string, Shape extends z.ZodRawShape>(
  kind: Name,
  shape: Shape,
): z.ZodObject<{ kind: z.ZodLiteral<Name>; entity: z.ZodString } & Shape> {
  return z.object({ kind: z.literal(kind), entity: z.string(), ...shape });
}

export function among(neighbours: string[], entry: string): FactState {
  const isHeld = neighbours.includes(entry);
  return { neighbours, entry, isHeld, isHeldAsOurs: isHeld };
}

export function alone(entry: string, isHeld: boolean): FactState {
  return among(isHeld ? [entry] : [], entry);
}

/** Adds the value at a keyed path or, given false, removes what is there. */
export function patch(segments: readonly string[], value: object | string | false): object[] {
  const path = segments.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
  return [value ? { op: 'add', path, value } : { op: 'remove', path, value: {} }];
}

export function mutation(field: string, inputType: string, selection = ''): string {
  return `mutation Lineament_${field}($input: ${inputType}!) { ${field}(input: $input) ${selection} }`;
}

export function call<Name extends string>(operation: Name, input: object): Call<Name> {
  return { operation, variables: { input } };
}
