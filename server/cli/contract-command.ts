import type { Command } from 'commander';
import { withChangeOptions } from './change-options';
import type { ContractOptions } from './commands/contract';
import { format, from } from './options';
import { deliver } from './outcome';

export function addContractCommand(program: Command): void {
  const command = program
    .command('contract')
    .description('draft the contract that would have caught a change, as ODCS and for dbt')
    .addOption(from());
  withChangeOptions(command)
    .option('--out <folder>', 'write the two files here')
    .addOption(format('odcs', 'dbt'))
    .action(async (options: ContractOptions) => {
      const { contract } = await import('./commands/contract');
      await deliver(await contract(options));
    });
}
