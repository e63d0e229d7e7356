import { Readable } from 'node:stream';
import type { Context } from 'hono';
import { fileName } from '@/engine/base/untrusted-text';
import type { ApiEnv } from '@/server/auth/route';
import { auditExportSchema, exportAudit } from '@/server/core/audit/export-audit';
import { storable } from '@/server/platform/db/storable';
import { parseInput } from '@/server/platform/input';

const TYPES = { csv: 'text/csv; charset=utf-8', json: 'application/json' };

/** Streamed, since a trail only grows. */
export async function downloadAudit(c: Context<ApiEnv, '/:catalogId'>): Promise<Response> {
  const catalogId = storable(c.req.param('catalogId'));
  const { search, format } = parseInput(auditExportSchema, c.req.query());
  const pieces = await exportAudit(c.var.caller, { catalogId, search, format });
  async function* bytes(): AsyncIterable<Buffer> {
    // The byte order mark makes Excel read the file as UTF-8.
    if (format === 'csv') yield Buffer.from('\ufeff');
    for await (const piece of pieces) yield Buffer.from(piece);
  }
  const name = fileName(['audit', catalogId, ...(search ? ['filtered'] : [])], format);
  return c.body(Readable.toWeb(Readable.from(bytes(), { objectMode: false })) as ReadableStream, 200, {
    'content-type': TYPES[format],
    'content-disposition': `attachment; filename="${name}"`,
  });
}
