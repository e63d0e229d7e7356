import { Readable } from 'node:stream';
import { verifyExport } from '@/server/core/audit/verify-export';

/** What `lineament verify` makes of a trail's export. */
export async function verifyTrail(api, catalogId, { search, hash } = {}) {
  const exported = await api.audit.export({ catalogId, search, format: 'json' });
  return verifyExport(Readable.from([Buffer.from(exported)]), hash);
}
