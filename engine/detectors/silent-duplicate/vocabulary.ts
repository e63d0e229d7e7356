import { wordSet } from '@/engine/base/words';

// Words of table names, in the singular.

/** They say that a table is a copy, and nothing about which rows it holds. */
export const COPY_WORDS = wordSet(`
  copy copied clone cloned dup dupe duplicate backup bak bkp bk old new final fixed legacy orig original
  tmp temp export extract v ver version
`);

export const NEUTRAL_WORDS = wordSet(`
  dim fact fct tbl table t data dataset master main list info record report summary detail all the of by per prod production csv parquet json
`);

export const SYNONYMS = new Map([
  ['client', 'customer'],
  ['cust', 'customer'],
  ['vendor', 'supplier'],
  ['txn', 'transaction'],
  ['hourly', 'hour'],
  ['daily', 'day'],
  ['weekly', 'week'],
  ['monthly', 'month'],
  ['quarterly', 'quarter'],
  ['yearly', 'year'],
  ['annual', 'year'],
]);

/** In the name of a table or of what holds it, these mark another environment, region or age of the same data. */
export const PLACE_WORDS = wordSet(`
  dev development test testing qa uat sbx ci pr preprod nonprod stage staging stg bronze silver gold
  history historical hist archive archived snapshot audit
  us usa uk eu emea apac amer latam europe asia africa america east west north south
`);

/** In the name of a table, these mark another grain, measure or subset. */
export const VARIANT_WORDS = wordSet(`
  intraday biweekly fortnightly cumulative rolling minute hour day week month quarter year ytd mtd qtd
  country state county city region province prefecture district postal zip national global domestic international
  de fr jp cn br au ca nl mx
  click impression view open bounce conversion install refund return cost expense income profit
  import arrival departure credit debit buy sell inflow outflow inbound outbound sent received min max avg median gross net
  forecast actual budget target plan predicted
  current latest previous delta change changelog cdc log scd incremental
  active inactive pending closed cancelled canceled deleted failed rejected error invalid quarantine sample
  train training validation holdout online offline masked anonymized anonymised redacted
`);

/** Nearly any table has these, so sharing them shows nothing. */
export const GENERIC_COLUMNS = wordSet(`
  id uuid key code name label title description value type status state kind category comment note notes
  date time timestamp ts dt created createdat createdon createdby createddate updated updatedat updatedon updatedby
  modified modifiedat modifiedby lastupdate lastupdated lastmodified deleted deletedat isdeleted isactive active
  enabled version sortorder position parentid validfrom validto loadedat insertedat
`);

/** Their datasets describe, stream or cache data that lives elsewhere, and repeat a schema by design. */
export const PLATFORMS_WITHOUT_TABLES = wordSet(`
  looker tableau powerbi superset preset metabase mode sigma qlik-sense quicksight redash thoughtspot hex grafana
  kafka kinesis pubsub pulsar openapi
`);
