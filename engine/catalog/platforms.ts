import { capitalize } from '@/engine/base/prose';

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
