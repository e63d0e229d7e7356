import airflow from '@iconify-icons/logos/airflow-icon';
import superset from '@iconify-icons/logos/apache-superset-icon';
import athena from '@iconify-icons/logos/aws-athena';
import dynamodb from '@iconify-icons/logos/aws-dynamodb';
import glue from '@iconify-icons/logos/aws-glue';
import kinesis from '@iconify-icons/logos/aws-kinesis';
import quicksight from '@iconify-icons/logos/aws-quicksight';
import redshift from '@iconify-icons/logos/aws-redshift';
import s3 from '@iconify-icons/logos/aws-s3';
import dbt from '@iconify-icons/logos/dbt-icon';
import looker from '@iconify-icons/logos/looker-icon';
import azure from '@iconify-icons/logos/microsoft-azure';
import powerbi from '@iconify-icons/logos/microsoft-power-bi';
import mysql from '@iconify-icons/logos/mysql-icon';
import postgres from '@iconify-icons/logos/postgresql';
import salesforce from '@iconify-icons/logos/salesforce';
import tableau from '@iconify-icons/logos/tableau-icon';
import {
  type SimpleIcon,
  siAirbyte,
  siApachecassandra,
  siApachedruid,
  siApachekafka,
  siApachespark,
  siClickhouse,
  siDatabricks,
  siDuckdb,
  siElasticsearch,
  siGooglebigquery,
  siGooglecloudstorage,
  siGrafana,
  siMariadb,
  siMetabase,
  siMlflow,
  siMongodb,
  siPrefect,
  siPresto,
  siRedash,
  siSnowflake,
  siSqlite,
  siTeradata,
  siTrino,
} from 'simple-icons';

interface Drawing {
  body: string;
  width?: number;
  height?: number;
}

/** SVG Logos has the ones that Simple Icons lacks, and those that need more than one colour. */
const DRAWINGS: Record<string, Drawing> = {
  ...{ airflow, athena, dbt, dynamodb, glue, kinesis, looker, mysql, postgres, powerbi, quicksight },
  ...{ redshift, s3, salesforce, superset, tableau, abs: azure, adlsGen2: azure },
  airbyte: filled(siAirbyte),
  bigquery: filled(siGooglebigquery),
  cassandra: filled(siApachecassandra),
  // Their own colours are yellows, which vanish on white.
  clickhouse: filled({ ...siClickhouse, hex: '161616' }),
  duckdb: filled({ ...siDuckdb, hex: '161616' }),
  databricks: filled(siDatabricks),
  druid: filled(siApachedruid),
  elasticsearch: filled(siElasticsearch),
  gcs: filled(siGooglecloudstorage),
  grafana: filled(siGrafana),
  kafka: filled(siApachekafka),
  mariadb: filled(siMariadb),
  metabase: filled(siMetabase),
  mlflow: filled(siMlflow),
  mongodb: filled(siMongodb),
  prefect: filled(siPrefect),
  presto: filled(siPresto),
  redash: filled(siRedash),
  snowflake: filled(siSnowflake),
  spark: filled(siApachespark),
  sqlite: filled(siSqlite),
  teradata: filled(siTeradata),
  trino: filled(siTrino),
};

/** Images by DataHub's name for the platform. Each is a data URL, so nothing is fetched. */
export const PLATFORM_LOGOS: ReadonlyMap<string, string> = new Map(
  Object.entries(DRAWINGS).map(([platform, { body, width, height }]) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}">${body}</svg>`;
    return [platform, `data:image/svg+xml,${encodeURIComponent(svg)}`];
  }),
);

function filled({ path, hex }: SimpleIcon): Drawing {
  return { body: `<path fill="#${hex}" d="${path}"/>`, width: 24, height: 24 };
}
