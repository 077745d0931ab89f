// What processes and their children have used, from Linux's /proc.
import { readFileSync } from 'node:fs';

const microsPerTick = 10_000;

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It ended since it was listed, and its time is now in its parent's.
    return '';
  }
}

function withChildren(pids: number[]): number[] {
  return pids.flatMap((pid) => [
    pid,
    ...read(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number),
  ]);
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** User and system time, over every thread. */
export function cpuMicros(pids: number[]): number {
  const ticksOf = (pid: number) =>
    read(pid, 'stat').split(') ')[1]?.split(' ').slice(11, 15).map(Number) ?? [];
  return sum(withChildren(pids).flatMap(ticksOf)) * microsPerTick;
}

/** Pages that several processes share are counted once. */
export function memoryKb(pids: number[]): number {
  return sum(
    withChildren(pids).map((pid) => Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0)),
  );
}
