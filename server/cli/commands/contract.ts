import { isPresent } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { printable } from '@/engine/base/untrusted-text';
import { createSummarizer } from '@/engine/catalog/asset-summary';
import {
  CATCH_TITLES,
  type CatchPrediction,
  type ContractDraft,
  type ContractFile,
} from '@/engine/contracts/draft';
import { caseOf, draftContract } from '@/engine/contracts/draft-contract';
import { type ChangeOptions, changeIn } from '../change-options';
import { loadCatalog } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { warn } from '../terminal';
import { writeFiles } from '../write-files';

export interface ContractOptions extends ChangeOptions {
  from: string[];
  out?: string;
  format: 'text' | 'json' | 'odcs' | 'dbt';
}

export async function contract(options: ContractOptions): Promise<Outcome> {
  const { asset, column, out, format } = options;
  const change = changeIn(options);
  const { catalog } = await loadCatalog(options.from);
  const subject = caseOf(catalog, { asset, column, change });
  const draft = draftContract(catalog, subject);
  const written =
    out === undefined ? [] : await writeFiles(out, [draft.odcs, draft.dbt.file].filter(isPresent));
  const output = {
    text: () => textOf(draft, written),
    json: () => jsonReport({ ...draft, written, assets: [createSummarizer(catalog)(subject.table)] }),
    odcs: () => fileAlone(draft.odcs, draft.scan),
    dbt: () => fileAlone(draft.dbt.file, draft.dbt),
  }[format]();
  return { output, exitCode: EXIT.ok };
}

const verdictOf = ({ catches, reason }: CatchPrediction): string => `${CATCH_TITLES[catches]}. ${reason}`;

/** What a reader must know goes to standard error, so that the file can be redirected. */
function fileAlone(file: ContractFile | null, outlook: CatchPrediction): string[] {
  if (!file) throw new LineamentError('bad-input', outlook.reason);
  for (const line of [verdictOf(outlook), ...file.notes]) warn(line);
  return [file.text];
}

function textOf({ summary, scan, odcs, dbt }: ContractDraft, written: readonly string[]): string[] {
  const form = (title: string, outlook: CatchPrediction, file: ContractFile | null): string[] => [
    '',
    title,
    ...[verdictOf(outlook), ...(file?.notes ?? [])].map((line) => `  ${line}`),
    ...(file && written.length === 0
      ? [
          '',
          ...file.text
            .trimEnd()
            .split('\n')
            .map((line) => `    ${line}`),
        ]
      : []),
  ];
  return [
    summary,
    ...form('ODCS contract, which scans enforce once it is approved in the console', scan, odcs),
    ...form('dbt contract', dbt, dbt.file),
    ...(written.length > 0 ? ['', ...written.map((path) => `Wrote ${path}`)] : []),
  ].map((line) => `${printable(line)}\n`);
}
