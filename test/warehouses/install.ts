// Installs every engine into `.venvs/`, so that a missing tool fails before any test, and CI can fetch them early.
import { installTrino } from '@/scripts/warehouses/trino-cluster';
import { installBigQueryEmulator } from './bigquery/stand-in';
import { installMysql } from './mysql-server';
import { installSpark } from './spark/databricks-stand-in';

for (const install of [installMysql, installTrino, installBigQueryEmulator, installSpark]) await install();
