import { ClientError, GraphQLClient } from 'graphql-request';
import * as z from 'zod';
import { type ErrorCode, LineamentError } from '@/engine/base/errors';
import { truncate } from '@/engine/base/prose';
import { MUTATIONS, type MutationName } from '@/engine/writeback/change';
import type { ChangeRecord } from '@/engine/writeback/records';
import { candidateBases, normalizeAddress, webAddressOf } from './address';
import { CONTRACT_OF, WHO_AM_I } from './operations';
import { parseJson, type Reply, type RetryOptions, Transport } from './transport';

export interface Connection {
  url: string;
  token?: string | null;
  retry?: Partial<RetryOptions>;
  signal?: AbortSignal;
  /** Where GMS was found before, so that it need not be looked for. */
  base?: string;
}

// The frontend serves a `/config` of its own, which has no `noCode`.
const configSchema = z.object({
  noCode: z.unknown().refine(Boolean),
  versions: z.record(z.string(), z.object({ version: z.string().nullish() })).nullish(),
});
const pageSchema = z.object({
  scrollId: z.string().nullish(),
  totalCount: z.number().nullish(),
  entities: z.array(z.unknown()),
});
const whoAmISchema = z.object({ me: z.object({ corpUser: z.object({ username: z.string() }) }) });
const contractSchema = z.object({ dataset: z.object({ contract: z.object({ urn: z.string() }) }) });
/** A resolver's own failure, or from 1.7 a clash of transactions. */
const transientSchema = z.object({
  errors: z.tuple([z.object({ extensions: z.object({ code: z.literal([500, 503]) }) })], z.unknown()),
});
const GRAPHQL_CODES = new Map<unknown, ErrorCode>([
  [400, 'bad-input'],
  [403, 'missing-privilege'],
  [404, 'not-found'],
  [409, 'conflict'],
]);

export type Page = z.output<typeof pageSchema>;

export interface ScrollRequest {
  /** Not every version of DataHub knows these types. */
  isOptional?: boolean;
  entities: readonly string[];
  aspects: readonly string[];
  count: number;
  scrollId?: string | null;
}

export class DataHubClient {
  private constructor(
    private readonly transport: Transport,
    /** Where GMS answers, directly or through the frontend. */
    readonly base: string,
    /** Null when no `/config` answered: a gateway may hide it, so that alone is no failure. */
    readonly server: { version: string | null } | null,
  ) {}

  /** Finds GMS behind a GMS, frontend or Cloud address. */
  static async connect({ url, token, retry, signal, base: known }: Connection): Promise<DataHubClient> {
    const transport = new Transport(token, retry, signal);
    if (known) return new DataHubClient(transport, known, { version: null });
    const address = normalizeAddress(url);
    for (const base of candidateBases(address)) {
      const reply = await transport.send(`${base}/config`, undefined, {
        attempts: Math.min(3, retry?.attempts ?? 3),
      });
      const config = configSchema.safeParse(parseJson(reply.text));
      if (reply.status === 200 && config.success) {
        return new DataHubClient(transport, base, {
          version: config.data.versions?.['acryldata/datahub']?.version ?? null,
        });
      }
    }
    return new DataHubClient(transport, address, null);
  }

  get webAddress(): string | null {
    return webAddressOf(this.base);
  }

  async scroll({ entities, aspects, count, scrollId, isOptional }: ScrollRequest): Promise<Page> {
    // Soft-deleted entities are wanted: lineage that still names one is broken.
    const query = new URLSearchParams({ count: String(count), includeSoftDelete: 'true', skipCache: 'true' });
    if (scrollId) query.set('scrollId', scrollId);
    const reply = await this.transport.send(
      `${this.base}/openapi/v3/entity/scroll?${query}`,
      JSON.stringify({ entities, aspects }),
    );
    // A DataHub from before a type of entity was added holds none of that type.
    if (isOptional && reply.status === 400 && /EntityRegistry/.test(reply.text)) return { entities: [] };
    this.refuseFailure(reply, `read ${entities.join(', ')}`);
    const page = pageSchema.safeParse(parseJson(reply.text));
    if (!page.success) throw this.notDataHub('its reply is not a page of entities');
    return page.data;
  }

  /** Some aspects of each entity. Unknown URNs are left out. */
  async batchGet(
    entityType: string,
    urns: readonly string[],
    aspects: readonly string[],
  ): Promise<unknown[]> {
    const wanted = Object.fromEntries(aspects.map((name) => [name, {}]));
    const body = JSON.stringify(urns.map((urn) => ({ urn, ...wanted })));
    const reply = await this.transport.send(`${this.base}/openapi/v3/entity/${entityType}/batchGet`, body);
    this.refuseFailure(reply, `read ${entityType}`);
    const entities = parseJson(reply.text);
    if (!Array.isArray(entities)) throw this.notDataHub('its reply is not a list of entities');
    return entities;
  }

  /** One request, for an endpoint whose failures have meanings of their own. Only a refused token is an error. */
  async get(path: string): Promise<Reply> {
    const reply = await this.transport.send(`${this.base}${path}`, undefined, { takesAnyReply: true });
    if (reply.status === 401) this.refuseFailure(reply, 'read');
    return reply;
  }

  /** Replaces aspects of one entity. */
  async upsert(records: readonly ChangeRecord[]): Promise<void> {
    const [{ entityType, entityUrn } = { entityType: '', entityUrn: '' }] = records;
    const aspects = Object.fromEntries(
      records.map(({ aspectName, aspect }) => [aspectName, { value: aspect.json }]),
    );
    // Without `async=false` DataHub only queues the write, and reports no failure.
    const reply = await this.transport.send(
      `${this.base}/openapi/v3/entity/${entityType}?async=false`,
      JSON.stringify([{ urn: entityUrn, ...aspects }]),
      { verb: 'write to' },
    );
    if (reply.status === 400 || reply.status === 422)
      throw new LineamentError('bad-input', `DataHub refused this: ${this.transport.describeReply(reply)}`);
    this.refuseFailure(reply, `write the ${entityType}`, 'Create Entity and Edit Entity');
  }

  async mutate(name: MutationName, variables: object): Promise<void> {
    const [document, privilege] = MUTATIONS[name];
    await this.graphql(document, variables, { action: 'make this change', privilege });
  }

  /** The URN of a dataset's data contract. It comes from an index, and so may miss a very new one. */
  async contractOf(urn: string): Promise<string | null> {
    const reply = await this.graphql(CONTRACT_OF, { urn }, { action: 'name the data contract' });
    return contractSchema.safeParse(reply).data?.dataset.contract.urn ?? null;
  }

  /** The user behind the token. `/config` needs no token, so it cannot test one. */
  async whoAmI(): Promise<string> {
    const parsed = whoAmISchema.safeParse(
      await this.graphql(WHO_AM_I, {}, { action: 'say whose token this is' }),
    );
    if (!parsed.success) throw this.notDataHub('its GraphQL API knows no current user');
    return parsed.data.me.corpUser.username;
  }

  private async graphql(
    document: string,
    variables: object,
    { action, privilege }: { action: string; privilege?: string },
  ): Promise<unknown> {
    const graphql = new GraphQLClient(`${this.base}/api/graphql`, {
      fetch: async (url, init) => {
        const reply = await this.transport.send(String(url), String(init?.body), {
          isTransient: ({ text }) => transientSchema.safeParse(parseJson(text)).success,
          verb: privilege ? 'write to' : 'read from',
        });
        this.refuseFailure(reply, privilege ? action : 'use the GraphQL API', privilege);
        if (parseJson(reply.text) === undefined) throw this.notDataHub('its reply is not GraphQL');
        return new Response(reply.text, { headers: { 'content-type': 'application/json' } });
      },
    });
    return graphql.request(document, variables).catch((error: unknown) => {
      if (error instanceof LineamentError) throw error;
      // GraphQL reports its failures with HTTP 200.
      const failure = error instanceof ClientError ? error.response.errors?.[0] : undefined;
      if (!failure) throw this.notDataHub('its reply is not GraphQL');
      const code = GRAPHQL_CODES.get(failure.extensions?.code) ?? 'unreachable';
      const advice = privilege && code === 'missing-privilege' ? ` The token's user needs ${privilege}.` : '';
      const words = truncate(this.transport.redact(failure.message), 400);
      throw new LineamentError(code, `DataHub would not ${action}: ${words}${advice}`);
    });
  }

  private refuseFailure(reply: Reply, action: string, privilege?: string): void {
    if (reply.status === 200) return;
    const words = this.transport.describeReply(reply);
    if (reply.status === 401) {
      throw new LineamentError(
        'bad-token',
        this.transport.hasToken
          ? 'DataHub refused the token (HTTP 401). It is mistyped, expired or revoked.'
          : 'DataHub needs an access token (HTTP 401), and none was given.',
      );
    }
    if (reply.status === 403) {
      const needed = privilege ?? 'the Reader role, or the Get Entity and Search privileges on everything';
      throw new LineamentError(
        'missing-privilege',
        `The token lacks the privilege to ${action}: ${words}. Give its user ${needed}.`,
      );
    }
    const target = reply.headers.get('location')?.split('?')[0];
    if (target) throw this.notDataHub(`it redirects to ${this.transport.redact(target)}`);
    if (!this.server) throw this.notDataHub(`it answers ${words}`);
    throw new LineamentError(
      'unreachable',
      `DataHub would not ${action}: ${words}. Lineament needs DataHub 1.5 or later.`,
    );
  }

  private notDataHub(cause: string): LineamentError {
    return new LineamentError(
      'wrong-url',
      `${this.base} does not answer as DataHub: ${cause}. Give the URL of GMS (often port 8080) or of the frontend (often port 9002).`,
    );
  }
}
