import { NONE, unique } from '@/engine/base/collections';
import type { Aspect, Aspects } from './aspects/schemas';
import { ColumnLookup, reduceFieldPath } from './column-lookup';
import { columnTypeOf } from './column-type';
import type { Directory } from './directory';
import type { Asset, Column, Label } from './types';

type Field = Aspect<'schemaMetadata'>['fields'][number];

/** Creates the catalog's columns, and resolves the field paths that refer to them. */
export class ColumnTable {
  readonly columns: Column[] = [];
  /** Columns of dbt models that only their SQL gives. */
  inferredCount = 0;
  private readonly lookups = new Map<Asset, ColumnLookup>();

  constructor(private readonly directory: Directory) {}

  /** Adds one alias's schema. Aliases disagree on letter case, but within one schema case matters. */
  addSchema(asset: Asset, { fields, primaryKeys }: Aspect<'schemaMetadata'>): void {
    const lookup = this.lookupOf(asset);
    const earlier = asset.columns.length > 0 ? new ColumnLookup(asset.columns) : null;
    const known = asset.columns.length;
    for (const field of fields) {
      const column =
        lookup.findExactly(field.fieldPath) ??
        earlier?.find(field.fieldPath) ??
        this.create(asset, field.fieldPath);
      if (column.type === 'unknown') column.type = columnTypeOf(field.type);
      column.nativeType ||= field.nativeDataType || null;
      column.description ||= field.description || null;
      column.isKey ||= Boolean(field.isPartOfKey || primaryKeys?.includes(field.fieldPath));
      addLabels(column, this.directory.labelsOn(field));
    }
    if (earlier) for (const column of asset.columns.slice(known)) column.isOnlyInAlias = true;
  }

  /** Gives an asset with no schema the columns that its SQL yields, in their order. */
  inferSchema(asset: Asset, names: readonly string[]): void {
    const lookup = this.lookupOf(asset);
    const earlier = new ColumnLookup(asset.columns);
    const inferred = names.map(
      (name) => lookup.findExactly(name) ?? earlier.find(name) ?? this.create(asset, name),
    );
    asset.columns = unique([...inferred, ...asset.columns]);
    asset.hasSchema = true;
    asset.schemaOrigin = 'sql';
    this.inferredCount += asset.platform === 'dbt' ? inferred.length : 0;
  }

  /** Adds those of the names that an asset's schema lacks. */
  extendSchema(asset: Asset, names: readonly string[]): void {
    for (const name of names) if (!this.find(asset, name)) this.create(asset, name);
  }

  /** Adds what people wrote about a column in DataHub's UI. */
  addEdits(
    asset: Asset,
    edit: Pick<Field, 'fieldPath' | 'description' | 'globalTags' | 'glossaryTerms'>,
  ): void {
    const column = this.resolve(asset, edit.fieldPath);
    if (!column) return;
    column.description = edit.description || column.description;
    addLabels(column, this.directory.labelsOn(edit));
  }

  /** Adds the aspects of the column's own schemaField entity. */
  addFieldEntity(asset: Asset, path: string, aspects: Aspects): void {
    const column = this.lookupOf(asset).find(path);
    if (!column) return;
    column.description ||= aspects.documentation?.documentations?.[0]?.documentation || null;
    addLabels(column, this.directory.labelsOn(aspects));
    if (aspects.structuredProperties) column.properties = this.directory.propertiesOn([aspects]);
  }

  find(asset: Asset, path: string): Column | undefined {
    return this.lookups.get(asset)?.find(path);
  }

  /** Where an asset has no schema, a column exists because something names it. */
  resolve(asset: Asset, path: string): Column | undefined {
    return this.lookupOf(asset).find(path) ?? (asset.hasSchema ? undefined : this.create(asset, path));
  }

  private create(asset: Asset, path: string): Column {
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
    asset.columns.push(column);
    this.lookupOf(asset).add(column);
    return column;
  }

  private lookupOf(asset: Asset): ColumnLookup {
    let lookup = this.lookups.get(asset);
    if (!lookup) {
      lookup = new ColumnLookup();
      this.lookups.set(asset, lookup);
    }
    return lookup;
  }
}

function addLabels(column: Column, labels: readonly Label[]): void {
  if (labels.length > 0) column.labels = unique([...column.labels, ...labels]);
}
