import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { dynamicTool, type JSONSchema7, jsonSchema, type ToolSet } from 'ai';
import { findEntry } from '@/engine/assistant/glossary';
import type { Task } from '@/engine/assistant/task';
import { isRecord } from '@/engine/base/collections';
import { truncate } from '@/engine/base/prose';
import { version } from '@/package.json';
import { type Connection, DataHubClient } from '@/server/sources/datahub/client';

/**
 * By name, since a server's own word that a tool only reads proves nothing. `get_dataset_queries` reads too, and is
 * left out because people's queries quote cell values.
 */
const READ_TOOLS: ReadonlySet<string> = new Set([
  'search',
  'get_entities',
  'list_schema_fields',
  'get_lineage',
  'get_lineage_paths_between',
  'search_documents',
  'grep_documents',
]);

export const isReadTool = (name: string): boolean => READ_TOOLS.has(name);

const MAX_DESCRIPTION_LENGTH = 1500;
const MAX_RESULT_LENGTH = 6000;
const MAX_START_MS = 30_000;

export interface ToolServer {
  transport(signal: AbortSignal): Promise<Transport>;
  allows(name: string): boolean;
}

/** `mcp-server-datahub`, with its writing and its telemetry off, and none of our own secrets. */
export function dataHubServer(
  [command = '', ...args]: readonly string[],
  connection: Connection,
): ToolServer {
  return {
    allows: isReadTool,
    async transport(signal) {
      // It wants GMS itself, and our address may be the frontend's.
      const { base } = await DataHubClient.connect({ ...connection, signal, retry: { attempts: 1 } });
      const env = {
        DATAHUB_GMS_URL: base,
        ...(connection.token && { DATAHUB_GMS_TOKEN: connection.token }),
        TOOLS_IS_MUTATION_ENABLED: 'false',
        SAVE_DOCUMENT_TOOL_ENABLED: 'false',
        DATAHUB_TELEMETRY_ENABLED: 'false',
        FASTMCP_CHECK_FOR_UPDATES: 'off',
      };
      return new StdioClientTransport({ command, args, env, stderr: 'ignore' });
    },
  };
}

export interface OpenTools {
  tools: ToolSet;
  close(): Promise<void>;
}

export async function openDataHubTools(
  server: ToolServer,
  task: Task,
  signal: AbortSignal,
): Promise<OpenTools> {
  const client = new Client({ name: 'lineament', version });
  const call = async (name: string, input: unknown): Promise<object> => {
    const request = { name, arguments: withUrns(input, task) };
    const { content, isError } = await client.callTool(request, undefined, { signal });
    const text = (Array.isArray(content) ? content : []).map((part) => part.text ?? '').join('\n');
    if (isError) throw new Error(truncate(text, MAX_RESULT_LENGTH));
    return { untrustedText: truncate(text, MAX_RESULT_LENGTH) };
  };
  try {
    await client.connect(await server.transport(signal), { signal, timeout: MAX_START_MS });
    const offered = (await client.listTools(undefined, { signal })).tools.filter(({ name }) =>
      server.allows(name),
    );
    const tools = offered.map(({ name, description = '', inputSchema }) => [
      name,
      dynamicTool({
        description: `From DataHub. Where it wants a URN, give an asset's id. ${truncate(description, MAX_DESCRIPTION_LENGTH)}`,
        inputSchema: jsonSchema(inputSchema as JSONSchema7),
        execute: (input) => call(name, input),
      }),
    ]);
    return { tools: Object.fromEntries(tools), close: () => client.close() };
  } catch (error) {
    await client.close();
    throw error;
  }
}

/** A URN holds a whole name, so a prompt has none, and the model gives ids instead. */
function withUrns(input: unknown, { glossary }: Task): Record<string, unknown> {
  const urnOf = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(urnOf);
    return (typeof value === 'string' && findEntry(glossary, value)?.place.asset) || value;
  };
  return Object.fromEntries(
    Object.entries(isRecord(input) ? input : {}).map(([key, value]) => [
      key,
      /urns?$/.test(key) ? urnOf(value) : value,
    ]),
  );
}
