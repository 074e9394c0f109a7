/** Statistics, and Markdown tables for docs/benchmarks.md. */

export function getPercentile(values: readonly number[], fraction: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))] ?? NaN
  );
}

export const getMedian = (values: readonly number[]): number => getPercentile(values, 0.5);

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
}

export const formatCount = (n: number): string => Math.round(n).toLocaleString("en");
export const formatMebibytes = (bytes: number): string =>
  `${bytes < 10 * 2 ** 20 ? (bytes / 2 ** 20).toFixed(1) : formatCount(bytes / 2 ** 20)} MiB`;
export const formatRatio = (ratio: number): string => `${ratio.toFixed(ratio < 3 ? 2 : ratio < 30 ? 1 : 0)}×`;

/** Prints a table's header, and returns a function that prints one row. */
export function printTable(title: string, ...columns: string[]): (...cells: string[]) => void {
  const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  printRow(...columns);
  console.log(`|${"---|".repeat(columns.length)}`);
  return printRow;
}

export async function measureTime(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

interface GoalResult {
  work: string;
  goal: string;
  measured: string;
  isMet: boolean;
}

const goalResults: GoalResult[] = [];

/** Adds a row to the table of goals, which is printed after the last suite. */
export function recordGoal(result: GoalResult): void {
  goalResults.push(result);
}

export function printGoals(): void {
  const printRow = printTable("Goals", "Work", "Goal", "Measured", "Met");
  for (const { work, goal, measured, isMet } of goalResults)
    printRow(work, goal, measured, isMet ? "Yes" : "**No**");
}
