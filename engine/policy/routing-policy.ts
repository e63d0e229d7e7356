import * as z from 'zod';
import { addressIn } from '@/engine/catalog/addresses';
import { describePlace } from './places';

const text = z.string().trim().min(1).max(500);
const anyText = z.string().trim().toLowerCase();
const isAddress = (value: string): boolean => addressIn(value) === value;
const NOT_AN_ADDRESS = "Give a member's email address.";

export const ROUTING_KEYS = ['detector', 'domain', 'platform', 'owner'] as const;
export type RoutingKey = (typeof ROUTING_KEYS)[number];

const routingRuleSchema = z
  .strictObject({
    detector: text.optional(),
    domain: text.optional(),
    platform: text.optional(),
    owner: text.optional(),
    to: anyText.refine(isAddress, NOT_AN_ADDRESS),
  })
  .refine(
    (rule) => ROUTING_KEYS.some((key) => rule[key] !== undefined),
    `Give at least one of ${ROUTING_KEYS.join(', ')}.`,
  );

export type RoutingRule = z.output<typeof routingRuleSchema>;

export const routingPolicy = z
  .strictObject({
    rules: z.array(routingRuleSchema).max(500).default([]),
    toOwners: z.boolean().default(true).meta({ title: 'Route to owners' }),
    fallback: anyText
      .refine((value) => value === '' || isAddress(value), NOT_AN_ADDRESS)
      .default('')
      .meta({ title: 'Who gets the rest' }),
  })
  .prefault({})
  .meta({ title: 'Routing' });

/** "pii-regression findings within the Finance domain". */
export function describeRoutingRule({ detector, domain, platform, owner }: RoutingRule): string {
  const place = describePlace({ domain, platform, owner });
  return [detector && `${detector} findings`, place].filter(Boolean).join(' within ');
}
