import { gather, NONE, unique } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import type { SqlTable } from '@/engine/sql/term';
import type { Aspect } from './aspects/schemas';
import { ColumnLookup, reduceFieldPath } from './column-lookup';
import type { ColumnSources } from './column-sources';
import { columnTypeOf } from './column-type';
import type { Directory } from './directory';
import { sqlTableOf, TableShape } from './table-shape';
import type { Asset, Column, Label } from './types';

/** What linking does to an asset with no schema: it names one more column, or gives them all. */
export type ColumnChange = { asset: Asset } & ({ path: string } | { schema: readonly string[] });

/** One asset's part of the table. */
export interface AssetColumns {
  asset: Asset;
  sources: ColumnSources;
  /** As the sources state it, before any change. */
  shape: TableShape;
  lookup: ColumnLookup;
  /** In the order of their making, which an inferred schema does not alter. */
  made: Column[];
  /** Of all its columns. Only an asset that is kept from an earlier build has them listed. */
  keptLabels?: readonly Label[];
}

type Unshaped = Omit<AssetColumns, 'shape'>;

/** Creates the catalog's columns, and resolves the field paths that refer to them. */
export class ColumnTable {
  readonly columns: Column[] = [];
  /** By id, each column's place among those that were made for its asset. */
  readonly ordinals: number[] = [];
  readonly changes: ColumnChange[] = [];
  /** Columns of dbt models that only their SQL gives. */
  inferredCount = 0;
  /** Both by the asset's id. */
  readonly parts: AssetColumns[] = [];
  private readonly shapes: TableShape[] = [];
  private readonly assetsOfTables = new Map<SqlTable, Asset>();

  constructor(private readonly directory: Directory) {}

  /**
   * Takes in an asset that has just been described, and returns the one that the catalog is to hold. That is the
   * `earlier` one, with its columns, if it would come out the same, ids and all.
   */
  addAsset(asset: Asset, sources: ColumnSources, earlier?: AssetColumns): Asset {
    const part = (earlier && this.keep(earlier, asset, sources)) ?? this.make(asset, sources, earlier?.shape);
    this.parts[asset.id] = part;
    this.setShape(part.asset, part.shape);
    return part.asset;
  }

  shapeOf({ id }: Asset): TableShape {
    return this.shapes[id] as TableShape;
  }

  /** An asset as SQL now sees it. */
  tableOf(asset: Asset): SqlTable {
    return this.shapeOf(asset).table;
  }

  assetOf(table: SqlTable): Asset | undefined {
    return this.assetsOfTables.get(table);
  }

  madeAt({ id }: Asset, ordinal: number): Column {
    return this.parts[id]?.made[ordinal] as Column;
  }

  change(change: ColumnChange): void {
    const { asset } = change;
    const shape = this.shapeOf(asset);
    this.changes.push(change);
    if ('path' in change) {
      this.create(this.partOf(asset), change.path);
      this.setShape(asset, shape.after(change.path));
    } else {
      this.inferSchema(asset, change.schema);
      this.setShape(asset, shape.after(change.schema, sqlTableOf(asset)));
    }
  }

  /** Has SQL find just these columns in an asset from now on. */
  restate(asset: Asset, columns: readonly string[]): void {
    this.setShape(asset, this.shapeOf(asset).after({ columns }, { name: asset.name, columns }));
  }

  /** Adds those of the names that an asset's schema lacks. */
  extendSchema(asset: Asset, names: readonly string[]): void {
    for (const name of names) if (!this.find(asset, name)) this.change({ asset, path: name });
  }

  /** Adds what people wrote about columns in DataHub's UI. */
  addEdits(): void {
    for (const { asset, sources } of this.newParts()) {
      for (const edit of sources.edits.flatMap((aspect) => aspect.editableSchemaFieldInfo ?? [])) {
        const column = this.resolve(asset, edit.fieldPath);
        if (!column) continue;
        column.description = edit.description || column.description;
        addLabels(column, this.directory.labelsOn(edit));
      }
    }
  }

  addFieldEntities(): void {
    for (const { sources, lookup } of this.newParts()) {
      for (const { path, description, labels, properties } of sources.fieldEntities) {
        const column = lookup.find(path);
        if (!column) continue;
        column.description ||= description;
        addLabels(column, labels);
        if (properties) column.properties = properties;
      }
    }
  }

  find(asset: Asset, path: string): Column | undefined {
    return this.partOf(asset).lookup.find(path);
  }

  /** Where an asset has no schema, a column exists because something names it. */
  resolve(asset: Asset, path: string): Column | undefined {
    const known = this.find(asset, path);
    if (known || asset.hasSchema) return known;
    this.change({ asset, path });
    return asset.columns.at(-1);
  }

  private make(asset: Asset, sources: ColumnSources, earlier: TableShape | undefined): AssetColumns {
    const part: Unshaped = { asset, sources, lookup: new ColumnLookup(), made: [] };
    for (const schema of sources.schemas) this.addSchema(part, schema);
    return { ...part, shape: TableShape.of(asset, earlier) };
  }

  /** Only an asset with a stated schema can be kept, since linking gives columns to any other. */
  private keep(earlier: AssetColumns, described: Asset, sources: ColumnSources): AssetColumns | undefined {
    const { asset, made } = earlier;
    const isAlike =
      described.hasSchema &&
      made[0]?.id === this.columns.length &&
      isSameJson({ ...described, columns: asset.columns }, asset) &&
      isSameJson(sources, earlier.sources);
    const keptLabels = isAlike && (earlier.keptLabels ?? gather(made, ({ labels }) => labels));
    if (!keptLabels || keptLabels.some((label) => this.directory.label(label.urn) !== label))
      return undefined;
    made.forEach((column, ordinal) => {
      this.columns.push(column);
      this.ordinals.push(ordinal);
    });
    return { ...earlier, sources, keptLabels };
  }

  /** Aliases disagree on letter case, but within one schema case matters. */
  private addSchema(part: Unshaped, { fields, primaryKeys }: Aspect<'schemaMetadata'>): void {
    const { asset, lookup } = part;
    const earlier = asset.columns.length > 0 ? new ColumnLookup(asset.columns) : null;
    const known = asset.columns.length;
    for (const field of fields) {
      const column =
        lookup.findExactly(field.fieldPath) ??
        earlier?.find(field.fieldPath) ??
        this.create(part, field.fieldPath);
      if (column.type === 'unknown') column.type = columnTypeOf(field.type);
      column.nativeType ||= field.nativeDataType || null;
      column.description ||= field.description || null;
      column.isKey ||= Boolean(field.isPartOfKey || primaryKeys?.includes(field.fieldPath));
      addLabels(column, this.directory.labelsOn(field));
    }
    if (earlier) for (const column of asset.columns.slice(known)) column.isOnlyInAlias = true;
  }

  /** Gives an asset with no schema the columns that its SQL yields, in their order. */
  private inferSchema(asset: Asset, names: readonly string[]): void {
    const part = this.partOf(asset);
    const earlier = new ColumnLookup(asset.columns);
    const inferred = names.map(
      (name) => part.lookup.findExactly(name) ?? earlier.find(name) ?? this.create(part, name),
    );
    asset.columns = unique([...inferred, ...asset.columns]);
    asset.hasSchema = true;
    asset.schemaOrigin = 'sql';
    this.inferredCount += asset.platform === 'dbt' ? inferred.length : 0;
  }

  private create({ asset, lookup, made }: Unshaped, path: string): Column {
    const column: Column = {
      id: this.columns.length,
      asset,
      name: reduceFieldPath(path),
      path,
      type: 'unknown',
      nativeType: null,
      description: null,
      isKey: false,
      isOnlyInAlias: false,
      labels: NONE,
    };
    this.columns.push(column);
    this.ordinals.push(made.length);
    made.push(column);
    asset.columns.push(column);
    lookup.add(column);
    return column;
  }

  private partOf({ id }: Asset): AssetColumns {
    return this.parts[id] as AssetColumns;
  }

  /** A kept asset belongs to the earlier catalog too, and must not be written to. */
  private newParts(): AssetColumns[] {
    return this.parts.filter(({ keptLabels }) => !keptLabels);
  }

  private setShape(asset: Asset, shape: TableShape): void {
    this.shapes[asset.id] = shape;
    this.assetsOfTables.set(shape.table, asset);
  }
}

function addLabels(column: Column, labels: readonly Label[]): void {
  if (labels.length > 0) column.labels = unique([...column.labels, ...labels]);
}
