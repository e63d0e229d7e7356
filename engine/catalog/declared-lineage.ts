import { type Aspects, type FineGrainedLineage, valueOfPrimitive } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { entityTypeOf } from './aspects/urn';

/** The lineage that one entity's aspects state, still as URNs. */
export interface DeclaredLineage {
  /** What it reads: assets, or single columns as schemaField URNs. */
  inputs: string[];
  outputs: string[];
  columnLineage: readonly FineGrainedLineage[];
}

type Links = readonly (string | { destinationUrn: string })[] | null | undefined;

/** DataHub keeps most relations twice: as an older list of URNs and as a newer list of edges. */
export function urnsIn(...lists: Links[]): string[] {
  const urns: string[] = [];
  for (const list of lists)
    if (list) for (const link of list) urns.push(typeof link === 'string' ? link : link.destinationUrn);
  return urns;
}

export function declaredLineageOf(aspects: Aspects, store: AspectStore): DeclaredLineage {
  const {
    upstreamLineage,
    dataJobInputOutput: job,
    chartInfo,
    dashboardInfo,
    metricUpstreams: metric,
    mlModelProperties: model,
  } = aspects;
  return {
    inputs: urnsIn(
      upstreamLineage?.upstreams?.map(({ dataset }) => dataset),
      job && urnsIn(job.inputDatasets, job.inputDatasetEdges, job.inputDatajobs, job.inputDatajobEdges),
      chartInfo && urnsIn(chartInfo.inputs?.map(valueOfPrimitive).map(String), chartInfo.inputEdges),
      dashboardInfo && contentsOf(dashboardInfo),
      // A field with no URN is damage, and must not leave the rest to pass for the whole list.
      aspects.inputFields?.fields?.map(({ schemaFieldUrn }) => schemaFieldUrn ?? '?'),
      metric && urnsIn(metric.datasetUpstreams, metric.fieldUpstreams),
      aspects.metricRelationships?.derivedFrom,
      (aspects.mlFeatureProperties ?? aspects.mlPrimaryKeyProperties)?.sources,
      model &&
        urnsIn(
          model.mlFeatures,
          model.trainingJobs?.flatMap((run) => inputsOfRun(run, store)),
        ),
      aspects.mlModelTrainingData?.trainingData?.map(({ dataset }) => dataset),
    ),
    outputs: urnsIn(job?.outputDatasets, job?.outputDatasetEdges, model?.deployments, model?.downstreamJobs),
    columnLineage: (upstreamLineage ?? job)?.fineGrainedLineages ?? [],
  };
}

function contentsOf(dashboard: NonNullable<Aspects['dashboardInfo']>): string[] {
  const { charts, chartEdges, datasets, datasetEdges, dashboards } = dashboard;
  return urnsIn(charts, chartEdges, datasets, datasetEdges, dashboards);
}

/** A training run is no asset, so a model reads the run's inputs directly. A training job is one. */
function inputsOfRun(urn: string, store: AspectStore): string[] {
  if (entityTypeOf(urn) !== 'dataProcessInstance') return [urn];
  const run = store.get(urn).dataProcessInstanceInput;
  return urnsIn(run?.inputs, run?.inputEdges);
}
