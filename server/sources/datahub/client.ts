import { GraphQLClient } from 'graphql-request';
import * as z from 'zod';
import { type ErrorCode, LineamentError } from '@/engine/base/errors';
import { MUTATIONS, type MutationName } from '@/engine/writeback/change';
import type { ChangeRecord } from '@/engine/writeback/records';
import { candidateBases, normalizeAddress, webAddressOf } from './address';
import { CONTRACT_OF, WHO_AM_I } from './operations';
import { parseJson, type Reply, type RetryOptions, SlowRequest, Transport } from './transport';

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
  datahub: z.object({ serverEnv: z.string().nullish() }).nullish(),
});
const frontendConfigSchema = z.object({ config: z.object({ application: z.literal('datahub-frontend') }) });
const pageSchema = z.object({
  scrollId: z.string().nullish(),
  totalCount: z.number().nullish(),
  entities: z.array(z.unknown()),
});
const whoAmISchema = z.object({
  me: z.object({ corpUser: z.object({ urn: z.string(), username: z.string() }) }),
});
const contractSchema = z.object({
  dataset: z.object({ contract: z.object({ urn: z.string() }).nullable() }).nullable(),
});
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

/** Older versions refuse a conditional write with 400, not 412. */
const VERSION_MISMATCH = /Expected version -?\d+, actual version/;

export interface Server {
  version: string | null;
  /** DataHub Cloud numbers its versions apart from the open-source ones. */
  isCloud: boolean;
}

interface GraphqlOptions {
  /** It completes "DataHub would not". */
  action: string;
  /** What a mutation needs. */
  privilege?: string;
  /** For a request that is sent through a `pager`. */
  canShrink?: boolean;
}

interface GraphqlFailure {
  code: ErrorCode;
  message: string;
  path?: readonly (string | number)[];
}

export type Page = z.output<typeof pageSchema>;

export interface ScrollRequest {
  /** Not every version of DataHub knows these types. */
  isOptional?: boolean;
  entities: readonly string[];
  aspects: readonly string[];
  count: number;
  /** With each aspect's version, and who wrote it when. */
  withStamps?: boolean;
  scrollId?: string | null;
}

export class DataHubClient {
  private constructor(
    private readonly transport: Transport,
    /** Where GMS answers, directly or through the frontend. */
    readonly base: string,
    /** Null when no `/config` answered: a gateway may hide it, so that alone is no failure. */
    readonly server: Server | null,
  ) {}

  /** Finds GMS behind a GMS, frontend or Cloud address. */
  static async connect({ url, token, retry, signal, base: known }: Connection): Promise<DataHubClient> {
    const transport = new Transport(token, retry, signal);
    if (known) return new DataHubClient(transport, known, { version: null, isCloud: false });
    const address = normalizeAddress(url);
    let [isFrontend, isRefused] = [false, false];
    for (const base of candidateBases(address)) {
      const reply = await transport.send(`${base}/config`, undefined, {
        attempts: Math.min(3, retry?.attempts ?? 3),
      });
      const config = configSchema.safeParse(parseJson(reply.text));
      if (reply.status === 200 && config.success) {
        return new DataHubClient(transport, base, {
          version: config.data.versions?.['acryldata/datahub']?.version ?? null,
          isCloud: (config.data.datahub?.serverEnv || 'core') !== 'core',
        });
      }
      isRefused ||= reply.status === 401;
      isFrontend ||= frontendConfigSchema.safeParse(parseJson(reply.text)).success;
    }
    if (isFrontend && isRefused) throw closedFrontend(address, transport.hasToken);
    return new DataHubClient(transport, address, null);
  }

  get webAddress(): string | null {
    return webAddressOf(this.base);
  }

  /** Sends the requests of one long read. When one takes too long, it and all later ones ask for half as much. */
  pager(pageSize: number): <Result>(request: (count: number) => Promise<Result>) => Promise<Result> {
    let count = pageSize;
    return async (request) => {
      for (let attempt = 1; ; attempt++) {
        try {
          return await request(count);
        } catch (error) {
          if (!(error instanceof SlowRequest) || attempt >= this.transport.retry.attempts) throw error;
          count = Math.ceil(count / 2);
        }
      }
    };
  }

  /** Send it through a `pager`. A cursor holds a position and no size, so `count` may change along the way. */
  async scroll({ entities, aspects, count, scrollId, isOptional, withStamps }: ScrollRequest): Promise<Page> {
    // Soft-deleted entities are wanted: lineage that still names one is broken.
    const query = new URLSearchParams({ count: String(count), includeSoftDelete: 'true', skipCache: 'true' });
    if (scrollId) query.set('scrollId', scrollId);
    if (withStamps) query.set('systemMetadata', 'true');
    const reply = await this.transport.send(
      `${this.base}/openapi/v3/entity/scroll?${query}`,
      JSON.stringify({ entities, aspects }),
      { canShrink: true },
    );
    // A DataHub from before a type of entity was added holds none of that type.
    if (isOptional && reply.status === 400 && /EntityRegistry/.test(reply.text)) return { entities: [] };
    this.refuseFailure(reply, `read ${entities.join(', ')}`);
    const page = pageSchema.safeParse(parseJson(reply.text));
    if (!page.success) throw this.notDataHub('its reply is not a page of entities');
    return page.data;
  }

  /** Some aspects of each entity. Unknown URNs are left out. */
  batchGet(entityType: string, urns: readonly string[], aspects: readonly string[]): Promise<unknown[]> {
    const wanted = Object.fromEntries(aspects.map((name) => [name, {}]));
    return this.batchGetEach(
      entityType,
      urns.map((urn) => ({ urn, ...wanted })),
    );
  }

  /** Each request is a URN and its aspects, which may name a version. Every aspect comes with its version and author. */
  async batchGetEach(entityType: string, requests: readonly { urn: string }[]): Promise<unknown[]> {
    const reply = await this.transport.send(
      `${this.base}/openapi/v3/entity/${entityType}/batchGet?systemMetadata=true`,
      JSON.stringify(requests),
    );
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

  /** Replaces aspects of one entity. If one is not at the version that its record expects, none is written. */
  async upsert(records: readonly ChangeRecord[], privilege = 'Edit Entity'): Promise<void> {
    const [{ entityType, entityUrn } = { entityType: '', entityUrn: '' }] = records;
    const aspects = Object.fromEntries(
      records.map(({ aspectName, aspect, headers }) => [aspectName, { value: aspect.json, headers }]),
    );
    // Without `async=false` DataHub only queues the write, and reports no failure.
    const reply = await this.transport.send(
      `${this.base}/openapi/v3/entity/${entityType}?async=false`,
      JSON.stringify([{ urn: entityUrn, ...aspects }]),
      { verb: 'write to' },
    );
    if (reply.status === 412 || (reply.status === 400 && VERSION_MISMATCH.test(reply.text))) {
      throw new LineamentError(
        'conflict',
        `Somebody else changed this at the same time: ${this.transport.describeReply(reply)}`,
      );
    }
    if (reply.status === 400 || reply.status === 422)
      throw new LineamentError('bad-input', `DataHub refused this: ${this.transport.describeReply(reply)}`);
    this.refuseFailure(reply, `write the ${entityType}`, privilege);
  }

  async mutate(name: MutationName, variables: object, privilege: string): Promise<void> {
    const options = { action: 'make this change', privilege };
    const [failure] = (await this.graphql(MUTATIONS[name], variables, options)).errors;
    if (failure) throw refusalOf(failure, options);
  }

  /** The URN of a dataset's data contract. It comes from an index, and so may miss a very new one. */
  async contractOf(urn: string): Promise<string | null> {
    const options = { action: 'name the data contract' };
    const { data, errors } = await this.query(CONTRACT_OF, { urn }, contractSchema, options);
    if (errors[0]) throw refusalOf(errors[0], options);
    return data.dataset?.contract?.urn ?? null;
  }

  /** The user behind the token. `/config` needs no token, so it cannot test one. */
  async whoAmI(): Promise<{ urn: string; username: string }> {
    const { data } = await this.query(WHO_AM_I, {}, whoAmISchema, { action: 'say whose token this is' });
    return data.me.corpUser;
  }

  /** A query whose fields may fail one by one. It throws only if what is left does not fit the schema. */
  async query<Data>(
    document: string,
    variables: object,
    schema: z.ZodType<Data>,
    options: GraphqlOptions,
  ): Promise<{ data: Data; errors: GraphqlFailure[] }> {
    const { data, errors } = await this.graphql(document, variables, options);
    const parsed = schema.safeParse(data);
    if (parsed.success) return { data: parsed.data, errors };
    throw errors[0]
      ? refusalOf(errors[0], options)
      : this.notDataHub(`its GraphQL API does not ${options.action}`);
  }

  private async graphql(
    document: string,
    variables: object,
    { action, privilege, canShrink }: GraphqlOptions,
  ): Promise<{ data: unknown; errors: GraphqlFailure[] }> {
    const graphql = new GraphQLClient(`${this.base}/api/graphql`, {
      // GraphQL reports its failures with HTTP 200, and may give data beside them.
      errorPolicy: 'all',
      fetch: async (url, init) => {
        const reply = await this.transport.send(String(url), String(init?.body), {
          isTransient: ({ text }) => transientSchema.safeParse(parseJson(text)).success,
          verb: privilege ? 'write to' : 'read from',
          canShrink,
        });
        this.refuseFailure(reply, privilege ? action : 'use the GraphQL API', privilege);
        return new Response(reply.text, { headers: { 'content-type': 'application/json' } });
      },
    });
    const { data, errors = [] } = await graphql.rawRequest(document, variables).catch((error: unknown) => {
      throw error instanceof LineamentError ? error : this.notDataHub('its reply is not GraphQL');
    });
    return {
      data,
      errors: errors.map(({ message, path, extensions }) => ({
        path,
        code: GRAPHQL_CODES.get(extensions?.code) ?? 'unreachable',
        message: this.transport.quote(String(message)),
      })),
    };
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
      const needed = privilege ?? 'the Reader role, or View Entity Page on everything';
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
      `${this.base} does not answer as DataHub: ${cause}. Give the address of its API server, GMS, which is often on port 8080.`,
    );
  }
}

function refusalOf({ code, message }: GraphqlFailure, { action, privilege }: GraphqlOptions): LineamentError {
  const advice = privilege && code === 'missing-privilege' ? ` The token's user needs ${privilege}.` : '';
  return new LineamentError(code, `DataHub would not ${action}: ${message}${advice}`);
}

/** Unless it is set up to forward tokens, as a quickstart's is not, the frontend takes only a browser's session. */
function closedFrontend(address: string, hasToken: boolean): LineamentError {
  const cause = hasToken
    ? 'accepts no token, however valid (HTTP 401). Give the address of GMS instead'
    : 'needs a sign-in (HTTP 401). Give a token, or the address of GMS';
  return new LineamentError(
    'wrong-url',
    `${address} is DataHub's frontend, and it ${cause}. On a quickstart that is port 8080, which needs no token.`,
  );
}
