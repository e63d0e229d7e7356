// Speaks Thrift over HTTPS to Databricks's client, with that client's own generated code, and passes each statement
// on to real Spark. Written from the client's source. Databricks sends rows as Arrow, and this sends them as
// columns, which the client also reads.
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { freePort } from '@/scripts/free-port';
import { pythonEnvironment } from '@/scripts/python-environment';
import { QUICK_JAVA, startServer } from '@/scripts/warehouses/server-process';
import { installTrino } from '@/scripts/warehouses/trino-cluster';
import { listen } from '../listen';

const load = createRequire(createRequire(import.meta.url).resolve('@databricks/sql'));
const { TBinaryProtocol, TBufferedTransport } = load('thrift');
const { TCLIService, TCLIService_types: types } = load('@databricks/sql').thrift;

export const HTTP_PATH = '/sql/1.0/warehouses/a1b2';
export const TOKEN = 'dapi-0123';
export const PRINCIPAL = { clientId: 'counter', clientSecret: 'dose-4567' };
/** The client reads from it when it expires. */
const OAUTH_TOKEN = `header.${Buffer.from('{"exp":9999999999}').toString('base64')}.signature`;
const PAGE_ROWS = 500;
const status = { statusCode: types.TStatusCode.SUCCESS_STATUS };

export const installSpark = () => pythonEnvironment('pyspark', join(import.meta.dirname, 'requirements.txt'));

async function startSpark(folder) {
  const [python, java, port] = [await installSpark(), await installTrino(), await freePort()];
  const server = startServer(
    folder,
    [join(python, 'python'), join(import.meta.dirname, 'serve.py'), String(port)],
    {
      JAVA_HOME: join(java, '..', 'lib', 'jvm'),
      JAVA_TOOL_OPTIONS: QUICK_JAVA.join(' '),
      PYSPARK_PYTHON: join(python, 'python'),
      SPARK_LOCAL_IP: '127.0.0.1',
      SPARK_LOCAL_DIRS: folder,
    },
  );
  const ask = async (path, body?) =>
    (
      await fetch(`http://127.0.0.1:${port}/${path}`, body === undefined ? {} : { method: 'POST', body })
    ).json();
  await server.until(async () => (await ask('')) === 0);
  return { ask, stop: server.stop };
}

function thriftService(spark, state) {
  const operations = new Map();
  const newHandle = () => ({
    guid: Buffer.from(randomUUID().replaceAll('-', ''), 'hex'),
    secret: Buffer.alloc(16),
  });
  const operationOf = ({ operationHandle }) =>
    operations.get(operationHandle.operationId.guid.toString('hex'));
  const isWhole = ({ type }) => /int$/.test(type);
  return {
    OpenSession: (_) =>
      new types.TOpenSessionResp({
        status,
        serverProtocolVersion: types.TProtocolVersion.SPARK_CLI_SERVICE_PROTOCOL_V8,
        sessionHandle: { sessionId: newHandle() },
      }),
    CloseSession: (_) => new types.TCloseSessionResp({ status }),
    ExecuteStatement(request) {
      const operationId = newHandle();
      const operation = { id: operationId.guid.toString('hex') };
      operations.set(operation.id, operation);
      state.statements.push(request);
      // This setting is Databricks's own.
      if (/^SET STATEMENT_TIMEOUT = \d+$/.test(request.statement))
        operation.result = { columns: [], rows: [] };
      else
        spark.ask(`run/${operation.id}`, request.statement).then(
          (result) => Object.assign(operation, { result }),
          () => {},
        );
      return new types.TExecuteStatementResp({
        status,
        operationHandle: {
          operationId,
          operationType: types.TOperationType.EXECUTE_STATEMENT,
          hasResultSet: false,
        },
      });
    },
    GetOperationStatus(request) {
      const { result } = operationOf(request);
      const { message, sqlState } = result?.error ?? {};
      return new types.TGetOperationStatusResp({
        status,
        operationState: types.TOperationState[`${message ? 'ERROR' : result ? 'FINISHED' : 'RUNNING'}_STATE`],
        hasResultSet: result?.columns?.length > 0,
        displayMessage: message,
        sqlState,
      });
    },
    GetResultSetMetadata: (request) =>
      new types.TGetResultSetMetadataResp({
        status,
        resultFormat: types.TSparkRowSetType.COLUMN_BASED_SET,
        schema: {
          columns: operationOf(request).result.columns.map((column, at) => ({
            columnName: column.name,
            position: at + 1,
            typeDesc: {
              types: [
                { primitiveEntry: { type: types.TTypeId[isWhole(column) ? 'BIGINT_TYPE' : 'STRING_TYPE'] } },
              ],
            },
          })),
        },
      }),
    FetchResults(request) {
      const { columns, rows } = operationOf(request).result;
      const page = rows.splice(0, PAGE_ROWS);
      const columnOf = (column, at) => ({
        [isWhole(column) ? 'i64Val' : 'stringVal']: {
          values: page.map((row) => (isWhole(column) ? row[at] : String(row[at]))),
          nulls: Buffer.alloc(PAGE_ROWS),
        },
      });
      const results = { startRowOffset: 0, rows: [], columns: columns.map(columnOf) };
      return new types.TFetchResultsResp({ status, hasMoreRows: rows.length > 0, results });
    },
    async CancelOperation(request) {
      await spark.ask(`cancel/${operationOf(request).id}`, '');
      return new types.TCancelOperationResp({ status });
    },
    CloseOperation: (_) => new types.TCloseOperationResp({ status }),
  };
}

export async function startDatabricks(folder, certificate) {
  const spark = await startSpark(folder);
  const state = {
    /** The path of each request, and each request to run a statement. */
    paths: [],
    statements: [],
    /** It answers this many requests with 503, as a warehouse does while it starts. */
    starting: 0,
    /** The answer to a statement that holds this text is lost on its way back. */
    losesAnswerTo: null,
  };
  const processor = new TCLIService.Processor(thriftService(spark, state));
  const process = (body) =>
    new Promise((resolve) => {
      const output = new TBinaryProtocol(new TBufferedTransport(undefined, resolve));
      TBufferedTransport.receiver((input) => processor.process(new TBinaryProtocol(input), output))(body);
    });

  const front = await listen(async ({ url, headers: { host, authorization } }, body) => {
    state.paths.push(url);
    if (url === '/oidc/.well-known/oauth-authorization-server')
      return [200, { issuer: `https://${host}/oidc`, token_endpoint: `https://${host}/oidc/v1/token` }];
    if (url === '/oidc/v1/token')
      return authorization === `Basic ${btoa(`${PRINCIPAL.clientId}:${PRINCIPAL.clientSecret}`)}`
        ? [200, { access_token: OAUTH_TOKEN, token_type: 'Bearer', expires_in: 3600 }]
        : [401, { error: 'invalid_client' }];
    if (![`Bearer ${TOKEN}`, `Bearer ${OAUTH_TOKEN}`].includes(authorization)) return [403, {}];
    if (url !== HTTP_PATH) return [404, {}];
    if (state.starting > 0) {
      state.starting -= 1;
      return [503, {}];
    }
    const answer = await process(body);
    return state.losesAnswerTo && body.includes(state.losesAnswerTo) ? null : [200, answer];
  }, certificate);

  return {
    state,
    port: front.port,
    async run(sql) {
      const { rows, error } = await spark.ask(`run/${randomUUID()}`, sql);
      if (error) throw new Error(error.message);
      return rows;
    },
    running: () => spark.ask(''),
    async stop() {
      front.stop();
      await spark.stop();
    },
  };
}
