import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';

export interface Contender {
  label: string;
  command: string[];
  /** Runs before each round, outside the timing. */
  prepare?(): void;
  /** What it should exit with, if not 0. */
  exitCode?: number;
  /** Where to keep what it prints. */
  outputPath?: string;
}

export interface Measurement {
  seconds: number;
  /** Null where the program does not report it. */
  peakMegabytes: number | null;
}

// The child reports its own peak memory on a descriptor that its output does not use.
const REPORT_PEAK = `data:text/javascript,import{writeSync}from'node:fs';import{isMainThread}from'node:worker_threads';if(isMainThread)process.on('exit',()=>writeSync(3,String(process.resourceUsage().maxRSS)))`;

export function node(...args: string[]): string[] {
  return [process.execPath, '--import', REPORT_PEAK, ...args];
}

/** The peak memory of a running process, in megabytes. Only Linux tells it. */
export function peakOf(pid: number | undefined): number | null {
  if (process.platform !== 'linux') return null;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** Times a whole process, from start to exit. */
function measure({
  command: [program = '', ...args],
  prepare,
  exitCode = 0,
  outputPath,
}: Contender): Measurement {
  prepare?.();
  const stdout = outputPath === undefined ? 'ignore' : openSync(outputPath, 'w');
  const start = performance.now();
  const { status, output } = spawnSync(program, args, { stdio: ['ignore', stdout, 'inherit', 'pipe'] });
  if (stdout !== 'ignore') closeSync(stdout);
  if (status !== exitCode) throw new Error(`${program} exited with ${status}`);
  return {
    seconds: (performance.now() - start) / 1000,
    peakMegabytes: Number(String(output[3])) / 1024 || null,
  };
}

/** Runs the contenders in turn, round after round, so that a busy moment hits all alike. Prints and returns each one's median time. */
export function compare(contenders: Contender[], rounds: number): number[] {
  const results = Array.from({ length: rounds }, () => contenders.map(measure));
  return contenders.map(({ label }, at) =>
    summarise(
      label,
      results.flatMap((round) => round[at] ?? []),
    ),
  );
}

/** Prints the median time and the highest peak, and returns that time. */
export function summarise(label: string, rounds: readonly Measurement[]): number {
  const seconds =
    rounds.map((round) => round.seconds).sort((a, b) => a - b)[Math.floor(rounds.length / 2)] ?? 0;
  const peak = Math.max(...rounds.map(({ peakMegabytes }) => peakMegabytes ?? 0));
  console.log(
    `  ${label.padEnd(32)}${seconds.toFixed(2).padStart(7)} s${peak > 0 ? `${peak.toFixed(0).padStart(7)} MB` : ''}`,
  );
  return seconds;
}
