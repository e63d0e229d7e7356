import type { Command } from 'commander';

export function addContractCommand(_program: Command): void {}
