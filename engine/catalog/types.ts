import type { Expr } from '@/engine/sql/syntax';
import type { Adjacency } from './adjacency';
import type { SchemaVersion } from './aspects/schema-history';
import type { Aspect, AspectName } from './aspects/schemas';
import type { AssetSummary } from './asset-summary';
import type { Contract } from './contracts/contract';
import type { Damage } from './damage';
import type { ColumnList } from './dbt/column-lists/column-list';
import type { ProjectTable } from './dbt/site-scripts';
import type { OwnerRole } from './owner-roles';
import type { BlindSpot, SqlFacts } from './sql-facts';

export type AssetKind = AssetSummary['kind'];
export type Presence = AssetSummary['presence'];

export interface Label {
  urn: string;
  kind: 'tag' | 'term';
  name: string;
  /** The names of the glossary groups that hold a term, and of the terms that it is a kind of. */
  broader: readonly string[];
}

export interface Owner {
  urn: string;
  name: string;
  /** `unknown` is an owner that the catalog has no record of. */
  standing: 'active' | 'removed' | 'suspended' | 'unknown';
  /** In lower case, the likeliest first. */
  emails: readonly string[];
  /** Null for one who only follows the asset, as a consumer does. */
  role: OwnerRole | null;
  /** For one who only stands in: "technical owner of the domain Finance". */
  standsInAs?: string;
}

/** A schema, folder, workbook, flow or feature table. */
export interface Container {
  urn: string;
  /** Names from the outermost container down to this one. */
  path: readonly string[];
  type: string;
  /** Itself and the containers above it, nearest first. */
  chain: readonly Described[];
}

/** What an asset and a container can both say of themselves. */
export type Described = Pick<
  Asset,
  'name' | 'externalUrl' | 'labels' | 'domains' | 'broaderDomains' | 'properties' | 'customPropertySets'
>;

/** Times are in milliseconds since 1970. */
export interface DataChange {
  at: number;
  /** When this was still the last change, which is when its source was taken. Null if the source does not say. */
  observedAt: number | null;
}

export interface MonthOfQueries {
  total: number;
  /** A field may be listed once for each day. */
  fields: NonNullable<Aspect<'monthUsage'>['fieldCounts']>;
  end: number;
  /** The counts span enough of the month for a zero to mean something. */
  spansWeeks: boolean;
  /** A single account is known to have run them all. */
  isOneAccount: boolean;
}

/** What states a schema: the table itself, a dbt or SQLMesh node that describes it, or only its SQL. */
export type SchemaOrigin = 'table' | 'model' | 'sql';

export interface Asset {
  /** Its index in `Catalog.assets`. */
  id: number;
  urn: string;
  aliases: readonly string[];
  kind: AssetKind;
  presence: Presence;
  name: string;
  /** The name in its URN, such as `database.schema.table`. */
  qualifiedName: string;
  platform: string;
  environment: string | null;
  subtype: string | null;
  container: Container | null;
  /** From every alias, those that people edited first. */
  descriptions: readonly string[];
  externalUrl: string | null;
  labels: readonly Label[];
  owners: readonly Owner[];
  /**
   * The owners of the flow, dashboard, workbook, feature table or model that it is a part of. Where none of those
   * or of its own can answer, also those of its data product or domain.
   */
  inheritedOwners: readonly Owner[];
  domains: readonly string[];
  /** The domains that those lie in. */
  broaderDomains: readonly string[];
  /** Structured properties. `text` has the values as people read them, with names for URNs. */
  properties: readonly { urn: string; name: string; values: readonly (string | number)[]; text: string }[];
  customProperties: Readonly<Record<string, unknown>>;
  /** Those of each alias apart, for where they disagree. */
  customPropertySets: readonly Readonly<Record<string, unknown>>[];
  /** It holds no data of its own. */
  isView: boolean;
  deprecation: { note: string | null; replacement: string | null } | null;
  /** Queries or views in the last month, where the source counts them. */
  usage: number | null;
  queries: MonthOfQueries | null;
  /** The token may not see its usage, so having no `queries` says nothing. */
  hidesQueries: boolean;
  /** The latest profile of each alias that has one. */
  profiles: readonly (Aspect<'datasetProfile'> & { urn: string })[];
  /** The known versions of its schema, the newest first, each with the name of who wrote it. */
  schemaVersions: readonly SchemaVersion[];
  lastChange: DataChange | null;
  /** A schema may be inferred from its SQL. Without one, `columns` holds only those that lineage names. */
  hasSchema: boolean;
  schemaOrigin: SchemaOrigin | null;
  /** The SQL of its dbt model gave all its columns, and outranked catalog.json. */
  hasSelectedColumns?: boolean;
  columns: Column[];
  unreadable: readonly AspectName[];
}

export type ColumnType = 'string' | 'number' | 'boolean' | 'date' | 'nested' | 'bytes' | 'unknown';

export interface Column {
  /** Its index in `Catalog.columns`. */
  id: number;
  asset: Asset;
  /** As its schema spells it, without v2 brackets. */
  name: string;
  /** The exact field path, which DataHub requires for a write. */
  path: string;
  type: ColumnType;
  nativeType: string | null;
  description: string | null;
  isKey: boolean;
  /** An alias lists it, such as a dbt node, but the table's own schema does not. */
  isOnlyInAlias: boolean;
  /** catalog.json lists it, and the newer SQL of its dbt model does not select it. */
  isUnselected?: boolean;
  labels: readonly Label[];
  /** The structured properties of its schemaField entity. */
  properties?: Asset['properties'];
}

/** A column, or a whole asset. */
export type Vertex = Column | Asset;

export const EDGE_KINDS = ['copy', 'transform', 'indirect', 'unknown'] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

export interface Edge {
  from: Column;
  to: Vertex;
  kind: EdgeKind;
  origin: 'catalog' | 'sql';
  expression: string | null;
  /** An expression that the catalog states, parsed. Only edges beneath a feature or a model have it. */
  formula?: Expr;
  /** A transform that keeps the fact and changes only its form, as a cast or a trim does. */
  isReformatted?: boolean;
  confidence: number;
  /** The job that declares it. */
  via: Asset | null;
}

/** Table-level lineage. */
export interface Dependency {
  from: Asset;
  to: Asset;
}

export interface DanglingEnd {
  asset: Asset;
  column: string | null;
  isMissing: boolean;
}

/** An edge that names a column absent from a known schema. It is never a proof. */
export interface DanglingEdge {
  from: DanglingEnd;
  to: DanglingEnd;
}

export interface Catalog {
  assets: readonly Asset[];
  columns: readonly Column[];
  edges: readonly Edge[];
  dependencies: readonly Dependency[];
  dangling: readonly DanglingEdge[];
  /** SQL whose lineage could not be read, or only in part. */
  unparsed: readonly BlindSpot[];
  damage: readonly Damage[];
  /** How many malformed records of the source do not say what they were about. */
  lostRecords: number;
  /** The parts of a dbt model's compiled SQL that its Jinja writes from the columns that the warehouse has. */
  columnListsOf(model: Asset): readonly ColumnList[];
  sqlFacts: ReadonlyMap<Asset, readonly SqlFacts[]>;
  /** Each declared foreign key, with the column that it refers to. */
  foreignKeys: readonly [Column, Column][];
  contracts: ReadonlyMap<Asset, readonly Contract[]>;
  /** The nodes of the dbt projects that were read directly. */
  project: ReadonlyMap<Asset, ProjectTable>;
  /** With such a project, the catalog that changes are judged in. See `asWritten`. */
  buildAsWritten?(): Catalog;
  /** Finds an asset by its URN or any alias. */
  byUrn: ReadonlyMap<string, Asset>;
  edgesOutOf: Adjacency<Column, Edge>;
  edgesInto: Adjacency<Column, Edge>;
  /** Edges that end at a whole asset, such as a chart. */
  edgesIntoAsset: Adjacency<Asset, Edge>;
  readersOf: Adjacency<Asset, Asset>;
  sourcesOf: Adjacency<Asset, Asset>;
  /** Live datasets and their schema fields as the source has them, before aliases merge. */
  size: { datasets: number; columns: number };
  /** When the source was in this state, in milliseconds since 1970, if it says. */
  takenAt: number | null;
}
