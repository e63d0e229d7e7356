import type { Command } from 'commander';

export function addMeasureCommands(_program: Command): void {}
