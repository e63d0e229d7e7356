import { createHash } from 'node:crypto';
import * as z from 'zod';
import { isRecord } from '@/engine/base/collections';

/** An entry as a whole export holds it. A field that no hash covers would be a place to put words in its mouth. */
export const chainedEntrySchema = z.strictObject({
  previousHash: z.string().nullable(),
  catalogId: z.string(),
  position: z.int(),
  id: z.int(),
  at: z.string(),
  actor: z.string(),
  action: z.string(),
  summary: z.string(),
  reason: z.string().nullable(),
  policyVersion: z.int(),
  findingId: z.string().nullable(),
  approvalId: z.int().nullable(),
  receipt: z.unknown(),
  hash: z.string(),
  /** The state of an approval when the export was made, which is no part of the entry. */
  writes: z.enum(['pending', 'confirmed', 'failed']).nullable(),
});

export type ChainedEntry = z.output<typeof chainedEntrySchema>;

/** The recipe of the trigger `chain_audit_entry`. Exports are kept for years, so neither may ever change. */
export function hashOfEntry(entry: ChainedEntry): string {
  const fields = [
    ...[entry.previousHash, entry.catalogId, entry.position, entry.id, entry.at],
    ...[entry.actor, entry.action, entry.summary, entry.reason, entry.policyVersion],
    ...[entry.findingId, entry.approvalId, entry.receipt],
  ];
  return createHash('sha256').update(jsonbText(fields)).digest('hex');
}

/** As Postgres writes jsonb: a space after each comma and colon, shorter keys first, and no exponents. */
function jsonbText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(jsonbText).join(', ')}]`;
  if (typeof value === 'number') return withoutExponent(value);
  if (!isRecord(value)) return JSON.stringify(value);
  const keys = Object.keys(value)
    .map((key) => ({ key, bytes: Buffer.from(key) }))
    .sort((a, b) => a.bytes.length - b.bytes.length || a.bytes.compare(b.bytes));
  return `{${keys.map(({ key }) => `${JSON.stringify(key)}: ${jsonbText(value[key])}`).join(', ')}}`;
}

function withoutExponent(value: number): string {
  const [, sign, whole, fraction = '', exponent] = /^(-?)(\d)(?:\.(\d+))?e(.+)$/.exec(String(value)) ?? [];
  if (exponent === undefined) return String(value);
  const digits = `${whole}${fraction}`;
  const power = Number(exponent);
  return power > 0
    ? `${sign}${digits.padEnd(power + 1, '0')}`
    : `${sign}0.${'0'.repeat(-power - 1)}${digits}`;
}
