import { capitalize } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';

const SPELLINGS = new Map([
  ['abs', 'Azure Blob'],
  ['bigquery', 'BigQuery'],
  ['clickhouse', 'ClickHouse'],
  ['dbt', 'dbt'],
  ['duckdb', 'DuckDB'],
  ['dynamodb', 'DynamoDB'],
  ['feature-store', 'Feature store'],
  ['gcs', 'GCS'],
  ['hdfs', 'HDFS'],
  ['mariadb', 'MariaDB'],
  ['mlflow', 'MLflow'],
  ['mongodb', 'MongoDB'],
  ['mssql', 'SQL Server'],
  ['mysql', 'MySQL'],
  ['powerbi', 'Power BI'],
  ['quicksight', 'QuickSight'],
  ['sagemaker', 'SageMaker'],
  ['sqlite', 'SQLite'],
  ['sqlmesh', 'SQLMesh'],
]);

export function platformName(platform: string): string {
  // Tableau names its web connectors like `webdata-direct:marketo-marketo`.
  const connector = /^[^:]+:(.+)-\1$/.exec(platform)?.[1];
  return SPELLINGS.get(platform) ?? capitalize(connector ?? platform);
}

const BY_SPELLING = new Map([...SPELLINGS].map(([platform, name]) => [squash(name), squash(platform)]));

/** The same for DataHub's id of a platform and for its name: `Power BI` is `powerbi`, and `SQL Server` is `mssql`. */
export function platformKey(name: string): string {
  const key = squash(name);
  return BY_SPELLING.get(key) ?? key;
}
