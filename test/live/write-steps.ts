import { idOf } from '@/engine/catalog/aspects/urn';
import { describeChange, isMet, isReversible, kindOf, reversed, stateOf } from '@/engine/writeback/change';
import { recordsOf } from '@/engine/writeback/records';
import { aspects } from '../records';
import { schemaOf } from './assets';

const text = 'Written by the live test of Lineament.';

/** Every kind of fact, in an order in which each finds what it needs. `asset` takes the edits. */
export function factsFor(names, asset, now) {
  const entity = asset;
  const { tag, glossaryTerm, corpuser, structuredProperty: property, assertion } = names;
  const clause = { kind: 'column', column: { name: 'email', nativeType: 'text', type: 'string' } };
  return [
    { kind: 'tag-definition', entity: tag, name: 'live', text },
    { kind: 'property-definition', entity: property, name: 'live', text },
    ...[tag, glossaryTerm].flatMap((label) =>
      [null, 'email'].map((path) => ({
        kind: 'label',
        entity,
        path,
        label,
        name: path ? 'on a column' : 'on a dataset',
        aliases: [],
      })),
    ),
    { kind: 'label', entity: names.model, path: null, label: tag, name: 'on a model', aliases: [] },
    { kind: 'owner', entity, owner: corpuser, name: 'of a dataset', aliases: [] },
    { kind: 'property', entity, property, name: 'live', value: 'a:1' },
    { kind: 'link', entity, url: 'https://example.com/finding', text },
    { kind: 'deprecation', entity, note: text, replacement: names.copy, aliases: [] },
    { kind: 'incident', entity: names.incident, asset, title: 'Live test', text, priority: 3 },
    { kind: 'document', entity: names.document, title: 'Live test', text, assets: [asset] },
    { kind: 'clause', entity: assertion, asset, clause },
    { kind: 'contract-entry', entity: names.dataContract, asset, assertion },
    { kind: 'contract-result', entity: assertion, asset, outcome: 'kept', details: text, time: now },
    { kind: 'scan-record', entity: names.dataProcessInstance, name: 'Live test', time: now, properties: {} },
    { kind: 'stored-policy', entity: names.policy, properties: { live: '1' } },
  ];
}

const adding = (fact) => ({ fact, want: true, subject: '' });

async function stateAfter({ viewOf }, change) {
  const view = await viewOf(change);
  return { isMet: isMet(change, view), shows: stateOf(change.fact, view).neighbours.toSorted() };
}

/** Each write is sent twice from one read, as after a lost reply. The second may be a conflict, and no worse. */
function writeStep(change, name = describeChange(change)) {
  return {
    name,
    async act({ viewOf, send }) {
      const view = await viewOf(change);
      await send(change, view);
      await send(change, view).catch((error) => {
        if (error.code !== 'conflict') throw error;
      });
    },
    observe: (session) => stateAfter(session, change),
  };
}

/** The patches of the exported changes file, on a dataset where other people have entries. */
function exportStep(name, changes, { exported, exportedContract }) {
  return {
    name,
    async act({ viewOf, ingest, now }) {
      for (const change of changes)
        for (const record of recordsOf(change, await viewOf(change), now)) await ingest(record);
    },
    async observe({ target }) {
      const view = await target.read([exported, exportedContract]);
      const { ownership, institutionalMemory } = view.get(exported);
      return {
        unmet: changes
          .filter((change) => change.fact.entity === exported && !isMet(change, view))
          .map(describeChange),
        roles: ownership.owners.map(({ typeUrn }) => typeUrn).sort(),
        links: institutionalMemory.elements.map(({ description }) => description).sort(),
        assertions: view.get(exportedContract)?.dataContractProperties?.schema?.length,
      };
    },
  };
}

export function writeSteps(names, now) {
  const changes = factsFor(names, names.source, now).map(adding);
  const undoing = (all) =>
    all
      .filter(isReversible)
      .map((change) => reversed(change))
      .reverse();
  const patches = factsFor({ ...names, dataContract: names.exportedContract }, names.exported, now)
    .filter(
      (fact) => fact.entity === names.exported || fact.kind === 'contract-entry' || kindOf(fact).isDefinition,
    )
    .map(adding);
  const ofKind = (kind) => changes.find(({ fact }) => fact.kind === kind);
  const onPhone = adding({ ...ofKind('label').fact, path: 'phone', aliases: null });
  const widening = adding({
    ...ofKind('property-definition').fact,
    entity: names.narrowProperty,
    allowsMl: true,
  });
  const onModel = adding({ ...ofKind('incident').fact, entity: names.modelIncident, asset: names.model });

  return [
    ...changes.map((change) => writeStep(change)),
    {
      name: 'A property that exists is widened to models and features',
      async act({ client, send }) {
        const definition = {
          qualifiedName: idOf(names.narrowProperty),
          valueType: 'urn:li:dataType:datahub.string',
        };
        const entityTypes = ['urn:li:entityType:datahub.dataset'];
        await client.upsert(
          aspects(names.narrowProperty, { propertyDefinition: { ...definition, entityTypes } }),
        );
        await send(widening);
      },
      observe: (session) => stateAfter(session, widening),
    },
    { name: "A dataset's contract is found", observe: ({ client }) => client.contractOf(names.source) },
    {
      name: "The document is not in everybody's sidebar",
      observe: async ({ client }) =>
        (await client.batchGet('document', [names.document], ['documentSettings']))[0]?.documentSettings.value
          .showInGlobalContext,
    },
    {
      name: 'A write from a stale read is a conflict',
      async act({ client, viewOf, send }) {
        const change = adding({ ...ofKind('stored-policy').fact, properties: { live: '2' } });
        const stale = await viewOf(change);
        await client.upsert(aspects(names.policy, { datasetProperties: { description: 'Theirs' } }));
        return send(change, stale).then(
          () => 'written',
          ({ code }) => code,
        );
      },
      observe: (_session, outcome) => outcome,
    },
    {
      name: 'An incident on a model is taken where Lineament expects it to be',
      act: ({ send }) =>
        send(onModel).then(
          () => true,
          () => false,
        ),
      observe: ({ target }, isTaken) => ({ isAsExpected: isTaken === target.traits.takesMlIncidents }),
    },
    {
      name: 'A label is removed from a column that has left the schema',
      async act({ client, send }) {
        await send(onPhone);
        await client.upsert(aspects(names.source, schemaOf('id', 'email')));
        await send(reversed(onPhone));
      },
      observe: (session) => stateAfter(session, reversed(onPhone)),
    },
    exportStep('Exported changes are ingested', patches, names),
    exportStep('Exported undos are ingested', undoing(patches), names),
    ...undoing(changes).map((change) => writeStep(change)),
    ...['incident', 'document'].map((kind) => writeStep(ofKind(kind), `Bring back the ${kind}`)),
  ];
}
