import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { describePath, plainFault } from '@/engine/base/plain-faults';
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

/** What keeps a draft from being a policy, with each field named as the form names it. */
export function faultsOf(draft: unknown): string[] {
  const issues = policySchema.safeParse(draft, { error: plainFault }).error?.issues ?? [];
  return unique(issues.map(({ path, message }) => `${fieldTitle(path)}: ${message}`));
}

export function fieldTitle(path: readonly PropertyKey[]): string {
  const section = policySections().find(({ key }) => key === path[0]);
  const field = section?.fields.find(({ key }) => key === path[1]);
  return field?.title ?? (describePath(path) || 'The policy');
}
