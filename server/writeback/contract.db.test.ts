import { describe, expect, test } from 'vitest';
import { fieldUrn } from '@/engine/catalog/aspects/urn';
import { essenceOf, ticked } from '@/test/approving';
import { broken, CUSTOMERS, columnLabels, MARGINS, OWNED, people, unlabelled } from '@/test/faulty-records';
import { aspects, table, tags, terms, urn, user } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog, TARGETS } from '@/test/write-back';

const app = useServices();
const everything = () => true;
const fixesOf = ({ steps }) => steps.filter(({ role }) => role === 'fix');
const statuses = async (catalog) => (await catalog.findings()).map(({ shelf }) => shelf);

describe.each(TARGETS)('on %s', (target) => {
  const open = (records) => openCatalog(app, target, records);

  test('three columns are tagged and verified, and an undo leaves the catalog as it was', async () => {
    const catalog = await open(unlabelled());
    const before = essenceOf(await catalog.entities());
    const preview = await catalog.preview('pii-regression');
    expect(fixesOf(preview).map((step) => [step.subject, step.before, step.after])).toEqual([
      ['Snowflake customers.email', ['Finance'], ['Finance', 'PII', 'Email Address']],
      ['Snowflake customers.phone', [], ['PII', 'Phone Number']],
      ['Snowflake customers.date_of_birth', [], ['PII', 'Date of Birth']],
    ]);
    expect(fixesOf(preview)[0].creates).toEqual(['Create the tag PII', 'Create the tag Email Address']);
    expect(essenceOf(await catalog.entities())).toEqual(before);

    const [{ approvalId }] = await catalog.approve(ticked(preview));
    const customers = await catalog.aspects(CUSTOMERS);
    expect(columnLabels(customers)).toEqual({
      email: ['Finance', 'PII', 'Email Address'],
      phone: ['PII', 'Phone Number'],
      date_of_birth: ['PII', 'Date of Birth'],
    });
    expect(customers.editableSchemaMetadata.editableSchemaFieldInfo[0].description).toBe(
      'Where invoices go.',
    );
    expect(await catalog.approvals()).toMatchObject([{ status: 'confirmed', verdict: 'verified' }]);
    expect(await statuses(catalog)).toEqual(['resolved']);

    await catalog.undo(approvalId);
    expect(essenceOf(await catalog.entities())).toEqual(before);
    // Taking a fix back is no failure of the fix.
    expect(await statuses(catalog)).toEqual(['open']);
    expect(await app.api.approvals.trackRecord(catalog)).toEqual([
      {
        detector: 'pii-regression',
        fix: 'label',
        applied: 1,
        verified: 1,
        regressed: 0,
        ineffective: 0,
        undone: 1,
        held: 0,
      },
    ]);
    expect((await app.api.approvals.queue(catalog)).proposals).toHaveLength(1);
  });

  test('an unticked column stays as it is, and the ticked ones are verified', async () => {
    const catalog = await open(unlabelled());
    await catalog.approve(
      ticked(await catalog.preview('pii-regression'), (step) => step.isTicked && !/phone/.test(step.subject)),
    );
    expect(Object.keys(columnLabels(await catalog.aspects(CUSTOMERS)))).toEqual(['email', 'date_of_birth']);
    expect(await catalog.approvals()).toMatchObject([{ verdict: 'verified' }]);
    expect(await catalog.findings()).toMatchObject([
      { shelf: 'open', summary: expect.stringMatching(/^phone in/) },
    ]);
  });

  test("the organisation's own term goes to the path that the schema spells, on the alias that lists it", async () => {
    const nested = '[version=2.0].[type=struct].contact.[type=string].Email';
    const catalog = await open([
      ...people(),
      aspects('urn:li:glossaryTerm:7f3a', { glossaryTermInfo: { name: 'PII' } }),
      aspects('urn:li:glossaryTerm:9c1e', { glossaryTermInfo: { name: 'E-mail Address' } }),
      table('dw.hr.staff', 'email @7f3a', OWNED),
      table('dw.crm.customers', ['customer_id:number', nested, 'phone (home), a/b~c phone'], OWNED),
      table('dbt:dw.crm.customers', 'customer_id:number, last_name', { sibling: 'dw.crm.customers' }),
    ]);
    const preview = await catalog.preview('pii-regression');
    expect(preview.summary).toBe('Label 3 columns as PII, with the kind of personal data');
    await catalog.approve(ticked(preview));
    expect(columnLabels(await catalog.aspects(CUSTOMERS))).toEqual({
      [nested]: ['7f3a', '9c1e'],
      'phone (home), a/b~c phone': ['Phone Number', '7f3a'],
    });
    expect(columnLabels(await catalog.aspects(urn('dbt:dw.crm.customers')))).toEqual({
      last_name: ['Name', '7f3a'],
    });
    expect(await statuses(catalog)).toEqual(['resolved']);
  });

  test('an approval is refused when what it would change has changed, and the new preview works', async () => {
    const catalog = await open(unlabelled());
    const preview = await catalog.preview('pii-regression');
    const edited = { editableSchemaFieldInfo: [{ fieldPath: 'phone', globalTags: tags(['Finance']) }] };
    await catalog.ingest([aspects(CUSTOMERS, { editableSchemaMetadata: edited })]);

    const [refusal] = await catalog.approve(ticked(preview));
    expect(refusal.outcome).toBe('changed');
    expect(fixesOf(refusal.preview).map(({ before }) => before)).toEqual([[], ['Finance'], []]);
    expect(await catalog.approvals()).toEqual([]);
    expect(await catalog.approve(ticked(refusal.preview))).toMatchObject([{ outcome: 'approved' }]);
  });

  test('a double click makes one incident, and so does approving again', async () => {
    const catalog = await open(broken());
    const item = ticked(await catalog.preview('lineage-break'));
    const click = () => app.api.approvals.approve({ catalogId: catalog.catalogId, items: [item] });
    const outcomes = (await Promise.all([click(), click()])).flat().map(({ outcome }) => outcome);
    expect(outcomes.sort()).toEqual(['already-approved', 'approved']);
    await catalog.settled();
    expect(await catalog.approve(item)).toMatchObject([{ outcome: 'already-approved' }]);
    expect(await catalog.approve(ticked(await catalog.preview('lineage-break')))).toMatchObject([
      { outcome: 'refused', reason: 'There is nothing to change.' },
    ]);

    const [{ incidentInfo }, ...others] = await catalog.ofType('incident');
    expect(others).toEqual([]);
    expect(incidentInfo).toMatchObject({ entities: [MARGINS], status: { state: 'ACTIVE' }, priority: 1 });
    expect(incidentInfo.description).toContain('Snowflake rates → Snowflake margins');
    // Recording a finding is not fixing it.
    expect(await app.api.approvals.trackRecord(catalog)).toMatchObject([
      { fix: 'record', applied: 1, verified: 0 },
    ]);
    expect(await statuses(catalog)).toEqual(['open']);
  });

  test('several findings on one asset all survive there, and each is undone alone', async () => {
    const catalog = await open(broken(['a', 'b', 'c']));
    const before = essenceOf(await catalog.entities());
    const { proposals } = await app.api.approvals.queue(catalog);
    const results = await catalog.approve(...proposals.map((preview) => ticked(preview, everything)));
    const recorded = async () => {
      const { structuredProperties, institutionalMemory } = await catalog.aspects(MARGINS);
      const active = (await catalog.ofType('incident')).filter(
        (one) => one.incidentInfo.status.state === 'ACTIVE',
      );
      const published = (await catalog.ofType('document')).filter((one) => !one.status?.removed);
      return {
        values: structuredProperties.properties[0].values.map(({ string }) => string.split(':')[1]).sort(),
        links: institutionalMemory.elements.map(({ url }) => url.split('/').at(-1)).sort(),
        counts: [active.length, published.length],
      };
    };
    const ids = proposals.map(({ id }) => id);
    expect(await recorded()).toEqual({ values: ids.toSorted(), links: ids.toSorted(), counts: [3, 3] });

    await catalog.undo(results[0].approvalId);
    const left = ids.slice(1).sort();
    expect(await recorded()).toEqual({ values: left, links: left, counts: [2, 2] });
    for (const { approvalId } of results.slice(1)) await catalog.undo(approvalId);
    expect(essenceOf(await catalog.entities())).toEqual(before);
  });

  test('a finding that resolves closes its incident, and gets a new one if it comes back', async () => {
    const catalog = await open(broken());
    await catalog.approve(ticked(await catalog.preview('lineage-break')));
    await catalog.ingest([table('dw.legacy.rates', 'rate:number', OWNED)]);
    const states = async () =>
      (await catalog.ofType('incident')).map(({ incidentInfo }) => incidentInfo.status);
    expect(await states()).toMatchObject([{ state: 'RESOLVED', message: 'Lineament no longer finds this.' }]);
    expect((await catalog.aspects(MARGINS)).structuredProperties?.properties ?? []).toEqual([]);

    await catalog.ingest([table('dw.legacy.rates', 'rate:number', { removed: true })]);
    await catalog.approve(ticked((await app.api.approvals.queue(catalog)).proposals[0]));
    expect(await states()).toMatchObject([{ state: 'RESOLVED' }, { state: 'ACTIVE' }]);
  });

  test('a duplicate is deprecated in favour of its original, and a note that a person wrote stays', async () => {
    const columns = 'order_ref, placed_on, channel, discount_rate, net_amount, warehouse_code';
    const copies = ['dw.sales.orders_copy', 'dw.sales.orders_backup'];
    const catalog = await open([
      ...people(),
      ...['dw.sales.orders', ...copies].map((name) => table(name, columns, OWNED)),
    ]);
    const before = essenceOf(await catalog.entities());
    const [{ approvalId }] = await catalog.approve(ticked(await catalog.preview('silent-duplicate')));
    for (const name of copies)
      expect((await catalog.aspects(urn(name))).deprecation).toMatchObject({
        deprecated: true,
        replacement: urn('dw.sales.orders'),
      });
    expect(await catalog.approvals()).toMatchObject([{ fix: 'deprecate', verdict: 'verified' }]);

    const deprecation = { deprecated: true, note: 'Goes in March.' };
    await catalog.ingest([aspects(urn(copies[0]), { deprecation })]);
    expect((await catalog.aspects(urn(copies[0]))).deprecation).toEqual(deprecation);
    await catalog.undo(approvalId);
    expect(essenceOf(await catalog.entities())).toEqual({
      ...before,
      [urn(copies[0])]: { ...before[urn(copies[0])], deprecation },
    });
  });

  test('a warning tag that two findings share goes with the last of them, and the repair is only a file', async () => {
    const catalog = await open([...people(), table('dw.crm.customers', 'id, region, segment', OWNED)]);
    const tagsNow = async () => (await catalog.aspects(CUSTOMERS)).globalTags.tags.map(({ tag }) => tag);
    await catalog.ingest([table('dw.crm.customers', 'id', { ...OWNED, labels: ['Finance'] })]);
    const { proposals } = await app.api.approvals.queue(catalog);
    expect(proposals.map(({ files }) => files.length)).toEqual([1, 1]);
    await catalog.approve(...proposals.map((preview) => ticked(preview)));
    expect(await tagsNow()).toEqual(['urn:li:tag:Finance', 'urn:li:tag:Schema drift']);

    await catalog.ingest([table('dw.crm.customers', 'id, region', OWNED)]);
    expect(await tagsNow()).toHaveLength(2);
    await catalog.ingest([table('dw.crm.customers', 'id, region, segment', OWNED)]);
    expect(await tagsNow()).toEqual(['urn:li:tag:Finance']);
  });

  test('an owner is suggested from evidence, or else picked, and an undo keeps those who were there', async () => {
    const catalog = await open([
      ...people(),
      aspects(user('left'), { status: { removed: true } }),
      table('dw.raw.orders', 'id', OWNED),
      table('dw.marts.sales', 'id', {
        reads: ['dw.raw.orders'],
        owners: ['left'],
        datasetProperties: { customProperties: { escalation_contact: 'finance@example.com' } },
      }),
      table('dw.scratch.notes', 'id'),
    ]);
    const before = essenceOf(await catalog.entities());
    const { proposals } = await app.api.approvals.queue(catalog);
    const [sales, notes] = ['sales', 'notes'].map((name) =>
      proposals.find(({ title }) => title.includes(name)),
    );
    expect(sales.owners.alternatives).toMatchObject([
      { name: 'Finance Team', evidence: ['Named as escalation_contact on Snowflake sales.'] },
      { name: 'Data Platform', evidence: ['Owns the upstream Snowflake orders.'] },
    ]);
    expect(fixesOf(sales)).toMatchObject([{ before: ['left'], after: ['left', 'Finance Team'] }]);
    expect([notes.owners.suggested, fixesOf(notes), notes.summary]).toEqual([
      [],
      [],
      'Pick an owner for Snowflake notes',
    ]);

    const [{ urn: owner }] = await app.api.approvals.people({ ...catalog, text: 'platf' });
    const picked = await app.api.approvals.preview({ ...catalog, id: notes.id, owner });
    const results = await catalog.approve(ticked(sales), ticked(picked, undefined, { owner }));
    expect(await catalog.approvals()).toMatchObject([{ verdict: 'verified' }, { verdict: 'verified' }]);
    for (const { approvalId } of results) await catalog.undo(approvalId);
    expect(essenceOf(await catalog.entities())).toEqual(before);
  });

  test('each asset of a group gets the owner that its own evidence points to, and the rest wait for a pick', async () => {
    const catalog = await open([
      ...people(),
      table('dw.raw.orders', 'id', OWNED),
      table('dw.marts.sales', 'id', { reads: ['dw.raw.orders'] }),
      table('dw.marts.totals', 'id', { reads: ['dw.marts.sales'] }),
      table('dw.marts.budget', 'id', { datasetProperties: { customProperties: { Steward: '@finance' } } }),
      table('dw.marts.notes', 'id'),
    ]);
    const preview = await catalog.preview('ownership-gap');
    expect(preview.summary).toBe('Give 3 of 4 assets the owners that the catalog points to');
    expect(fixesOf(preview).map(({ subject, after }) => `${subject}: ${after}`)).toEqual([
      'Snowflake budget: Finance Team',
      'Snowflake sales: Data Platform',
      'Snowflake totals: Data Platform',
    ]);
    await catalog.approve(ticked(preview));
    expect(await catalog.approvals()).toMatchObject([{ verdict: 'verified' }]);
    expect((await app.api.approvals.queue(catalog)).proposals).toMatchObject([
      { summary: 'Pick an owner for Snowflake notes' },
    ]);
  });

  test('"not personal data" is recorded, and takes the wrong label from every spot that holds it', async () => {
    const products = urn('dw.shop.products');
    const catalog = await open([
      ...people(),
      aspects('urn:li:tag:PII', { tagProperties: { name: 'PII' } }),
      aspects('urn:li:glossaryTerm:PII', { glossaryTermInfo: { name: 'PII' } }),
      table('dw.shop.products', 'product_id:number', {
        ...OWNED,
        editableSchemaMetadata: {
          editableSchemaFieldInfo: [{ fieldPath: 'product_id', globalTags: tags(['PII']) }],
        },
      }),
      aspects(fieldUrn(products, 'product_id'), { globalTags: tags(['PII']), glossaryTerms: terms(['PII']) }),
      table('dw.marts.stock', 'product_id:number', {
        ...OWNED,
        from: { product_id: 'dw.shop.products/product_id' },
      }),
    ]);
    const before = essenceOf(await catalog.entities());
    const { id, groups } = await catalog.preview('pii-regression');
    const choices = { id, group: groups[0].key, labels: 'unlabel' };
    const preview = await app.api.approvals.preview({ ...catalog, ...choices });
    expect(fixesOf(preview)).toMatchObject([{ before: ['PII', 'PII'], after: [] }]);
    const removal = ticked(preview);
    const { approvalId } = await app.api.approvals.notPersonal({
      ...catalog,
      ...choices,
      removal,
      reason: 'A product.',
    });
    await catalog.settled();

    expect(JSON.stringify(essenceOf(await catalog.entities()))).not.toMatch(/"(tag|urn)":"urn:li:\w+:PII"/);
    expect((await app.api.policy.get(catalog)).policy.exceptions).toEqual([
      {
        action: 'suppress',
        detector: 'pii-regression',
        asset: products,
        column: 'product_id',
        reason: 'A product.',
        by: 'tester',
      },
    ]);
    await catalog.undo(approvalId);
    expect(essenceOf(await catalog.entities())).toEqual(before);
    expect(await statuses(catalog)).toEqual(['dismissed']);
  });

  test('a label that ingestion sets with the schema is not offered for removal', async () => {
    const catalog = await open([
      ...people(),
      table('dw.shop.products', 'product_id:number #PII', OWNED),
      table('dw.marts.stock', 'product_id:number', {
        ...OWNED,
        from: { product_id: 'dw.shop.products/product_id' },
      }),
    ]);
    const { id, groups } = await catalog.preview('pii-regression');
    const choices = { ...catalog, id, group: groups[0].key };
    const preview = await app.api.approvals.preview({ ...choices, labels: 'unlabel' });
    const [step] = fixesOf(preview);
    expect(step.obstacle).toContain('removed at its source');
    const removal = { basis: preview.basis, digests: [step.digest] };
    expect(await app.api.approvals.notPersonal({ ...choices, removal, reason: 'A product.' })).toMatchObject({
      outcome: 'refused',
    });
  });

  test('chosen fixes apply by themselves only once the policy says so, and not again after an undo', async () => {
    const catalog = await open([...unlabelled(), ...broken()]);
    expect(await catalog.approvals()).toEqual([]);
    await catalog.editPolicy({ writeBack: { autoApply: ['label'] } });
    const [approval, ...others] = await catalog.approvals();
    expect([approval, others]).toMatchObject([{ actor: 'Lineament', fix: 'label', verdict: 'verified' }, []]);

    await catalog.undo(approval.id);
    await catalog.ingest([]);
    expect((await catalog.approvals()).map(({ kind }) => kind)).toEqual(['approval', 'undo']);
  });

  test('scans and the policy are recorded in the catalog where the policy asks for it', async () => {
    const catalog = await open(unlabelled());
    await catalog.editPolicy({ writeBack: { recordScans: true, storePolicy: true } });
    await catalog.approve(ticked(await catalog.preview('pii-regression')));
    const runs = await catalog.ofType('dataProcessInstance');
    expect(runs.at(-1).dataProcessInstanceProperties.customProperties).toMatchObject({
      datasets: '1',
      high: '0',
    });
    const { customProperties } = (await catalog.aspects(urn('lineament:policy'))).datasetProperties;
    expect(JSON.parse(customProperties['lineament.trackRecord'])).toMatchObject([
      { applied: 1, verified: 1 },
    ]);
    // The policy's own dataset is no asset, so it lacks no owner.
    await catalog.ingest([]);
    expect(await statuses(catalog)).toEqual(['resolved']);
  });

  test('the audit trail holds who, when, why, the policy version and each receipt', async () => {
    const catalog = await open(unlabelled());
    await catalog.editPolicy({ pii: { columnNames: ['badge'] } });
    const item = ticked(await catalog.preview('pii-regression'), ({ subject }) => subject.endsWith('email'));
    await app.api.approvals.approve({ ...catalog, items: [{ ...item, reason: '=Audit 2026' }] });
    await catalog.settled();

    const trail = JSON.parse(await app.api.audit.export({ ...catalog, format: 'json' })).filter(
      ({ receipt, action }) =>
        action === 'verified' || !(receipt?.scanId || action === 'tracked' || action === 'observed'),
    );
    expect(trail.map(({ action, actor, policyVersion }) => `${action} ${actor} ${policyVersion}`)).toEqual([
      'policy tester 1',
      'approved tester 1',
      ...Array(4).fill(['sent tester 1', 'confirmed tester 1']).flat(),
      'verified Lineament 1',
    ]);
    expect(trail[1].reason).toBe('=Audit 2026');
    expect(trail[7].receipt).toEqual({
      entity: CUSTOMERS,
      before: ['urn:li:tag:Finance'],
      readBack: ['urn:li:tag:Finance', 'urn:li:tag:PII'],
    });
    expect(await app.api.audit.export({ ...catalog, format: 'csv' })).toContain(",'=Audit 2026,1,");
    const found = async (search) =>
      (await app.api.audit.list({ ...catalog, search })).lines.map(({ action }) => action);
    expect([await found('customers.email'), await found('%')]).toEqual([['verified', 'approved'], []]);
  });
});
