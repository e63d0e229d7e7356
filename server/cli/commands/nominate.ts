import { nominationTask } from '@/engine/assistant/shortlist';
import { listOf } from '@/engine/base/prose';
import { createViewContext } from '@/engine/reports/views/view-context';
import { subjectOf } from '@/engine/risk/warehouse/question';
import { parseAddress } from '@/server/warehouse/address';
import { Assistant, type AssistantOptions } from '../assistant';
import { loadCatalogAndPolicy } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { proveCases } from '../prove-case';
import { modelLines } from '../reporters/assistant-text';
import { printLines } from '../reporters/change-text';
import { jsonReport } from '../reporters/json';
import { proveText } from '../reporters/prove-text';

type NominateOptions = AssistantOptions & { policy?: string; warehouse?: string };

const NOTHING = {
  receipt: null,
  note: 'No table is known to hold a quasi-identifier, so nothing was asked.',
};

export async function runNominate(options: NominateOptions): Promise<Outcome> {
  const assistant = new Assistant(options);
  const address = options.warehouse ? parseAddress(options.warehouse) : null;
  const { catalog, policy } = await loadCatalogAndPolicy(options);
  const context = createViewContext(catalog, policy);
  const task = nominationTask(context, []);
  const consultation = task ? await assistant.ask(task, context) : NOTHING;

  const { receipt } = consultation;
  const chosen = receipt?.outcome === 'accepted' && receipt.result.job === 'nominate' ? receipt.result : null;
  const tables = task?.shortlist ?? [];
  const table = tables.find(({ urn }) => urn === chosen?.asset);
  const subject = chosen && table && subjectOf(table, chosen.question);
  // A model chose the table, so it is not looked for in a warehouse of another kind.
  const isElsewhere = address !== null && address.grammar !== subject?.grammar;
  const cases = subject ? [{ subject, finding: undefined, isElsewhere }] : [];
  const [proof = null] = await proveCases(cases, address, { policy, wantsFix: false });

  const shortlist = tables.map(({ urn, title, columns }) => ({
    ...{ asset: urn, title },
    quasiIdentifiers: columns.filter(({ family }) => family).map(({ name }) => name),
  }));
  const assets = tables.flatMap(({ urn }) => catalog.byUrn.get(urn) ?? []).map(context.summarize);
  const listed = shortlist.map(({ title, quasiIdentifiers }) => `  ${title}: ${listOf(quasiIdentifiers, 8)}`);
  const text = printLines([...(task ? ['Shortlist', ...listed, ''] : []), ...modelLines(consultation)]);
  return {
    output:
      options.format === 'json'
        ? jsonReport({ shortlist, ...consultation, proof, assets })
        : [...text, ...(proof ? ['\n', ...proveText([proof])] : [])],
    exitCode: address && proof && !proof.measured ? EXIT.couldNotRun : EXIT.ok,
  };
}
