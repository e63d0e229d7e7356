import * as z from 'zod';
import { policySchema } from './policy';

export interface PolicyField {
  key: string;
  title: string;
  description: string | undefined;
  kind: 'phrases' | 'choices' | 'number' | 'boolean' | 'text';
  choices: string[];
}

export interface PolicySection {
  key: string;
  title: string;
  fields: PolicyField[];
}

type Schema = z.core.JSONSchema.JSONSchema;

/** The policy's sections as a form. It comes from the schema, so a new key needs no change to the page. */
export function policySections(): PolicySection[] {
  const root = z.toJSONSchema(policySchema, { io: 'input', unrepresentable: 'any' });
  return membersOf(root)
    .filter(([, section]) => section.type === 'object')
    .map(([key, section]) => ({
      key,
      title: section.title ?? key,
      fields: membersOf(section).filter(isPlain).map(fieldOf),
    }));
}

function membersOf({ properties = {} }: Schema): [string, Schema][] {
  return Object.entries(properties) as [string, Schema][];
}

/** A list of records, such as the declared labels, has an editor of its own. */
function isPlain([, { items }]: [string, Schema]): boolean {
  return (items as Schema | undefined)?.type !== 'object';
}

function fieldOf([key, { type, items, title = key, description }]: [string, Schema]): PolicyField {
  const choices = ((items as Schema | undefined)?.enum ?? []).map(String);
  const kinds: Record<string, PolicyField['kind']> = {
    array: choices.length > 0 ? 'choices' : 'phrases',
    boolean: 'boolean',
    integer: 'number',
    number: 'number',
  };
  return { key, title, description, choices, kind: kinds[String(type)] ?? 'text' };
}

/** Names the field as the form does. */
export function describeFault({ path, message }: z.core.$ZodIssue): string {
  const section = policySections().find(({ key }) => key === path[0]);
  const field = section?.fields.find(({ key }) => key === path[1]);
  const fallback = path.map((part) => (typeof part === 'number' ? part + 1 : String(part))).join(' › ');
  return `${field?.title ?? fallback}: ${message}`;
}
