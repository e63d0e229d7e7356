import { spawnSync } from 'node:child_process';

export interface Measurement {
  seconds: number;
  peakMegabytes: number;
}

// The child reports its own peak memory on a descriptor that its output does not use.
const REPORT_PEAK = `data:text/javascript,import{writeSync}from'node:fs';process.on('exit',()=>writeSync(3,String(process.resourceUsage().maxRSS)))`;

/** Times a whole Node.js process, from start to exit. */
export function measure(args: string[]): Measurement {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_PEAK, ...args], {
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  if (status !== 0) throw new Error(`node ${args.join(' ')} exited with ${status}`);
  return { seconds: (performance.now() - start) / 1000, peakMegabytes: Number(String(output[3])) / 1024 };
}

/** Runs the commands in turn, round after round, so that a busy moment hits all alike. Gives each one's median. */
export function compare(commands: string[][], rounds: number): Measurement[] {
  const results = Array.from({ length: rounds }, () => commands.map(measure));
  const median = (values: number[]): number =>
    values.sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
  return commands.map((_, at) => ({
    seconds: median(results.map((round) => round[at]?.seconds ?? 0)),
    peakMegabytes: Math.max(...results.map((round) => round[at]?.peakMegabytes ?? 0)),
  }));
}
