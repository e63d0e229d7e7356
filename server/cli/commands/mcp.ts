import { join } from 'node:path';
import { Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createMcpServer } from '@/server/mcp/create-server';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import { openSources } from '@/server/sources/open-sources';
import { loadPolicy } from '../load-policy';
import { loadScan, type ScanSource } from '../load-scan';
import { warn, writeOut } from '../terminal';

const demo = (variant: string): string[] => [join(PACKAGE_ROOT, 'demo', 'catalogs', variant)];

/** Standard output carries the protocol, so everything else goes to standard error. */
export async function runMcp(options: Partial<ScanSource>): Promise<void> {
  const { from } = options;
  const given = from ? { ...options, from } : { baseline: demo('healthy'), ...options, from: demo('faulty') };
  const source = from?.join(', ') ?? "Lineament's made-up demo, since the server was started without --from";
  // A wrong path should stop the server now, and not fail each question later.
  await loadPolicy(given.policy);
  await openSources([...given.from, ...(given.baseline ?? [])], process.env.DATAHUB_GMS_TOKEN);

  const server = createMcpServer(async () => ({
    ...(await loadScan(given)),
    source,
    readAt: new Date().toISOString(),
    now: options.now?.getTime() ?? Date.now(),
  }));
  const output = new Writable({
    decodeStrings: false,
    write: (message: string, _, done) => void writeOut([message]).then(() => done(), done),
  });
  await server.connect(new StdioServerTransport(process.stdin, output));
  warn(`Serving MCP tools for ${source}.`);
}
