/**
 * Incremental syncs from the HubSpot simulator. `BENCH_SCALE=20` syncs 2,000,000 contacts in the memory cases.
 */
import { pMapIterable } from "p-map";
import { findBuiltInObject } from "#lib/connectors/hubspot/objects.ts";
import { type BenchmarkCase, measureSync } from "../hubspot/measure.ts";
import { formatCount, formatDuration, formatMebibytes, printTable } from "../report.ts";

const scaleRecordCount = (records: number): number =>
  Math.round(records * Number(process.env.BENCH_SCALE ?? 1));
const formatPercent = (ratio: number): string => `${(ratio * 100).toFixed(1)}%`;

export async function runHubspotSuite(): Promise<void> {
  await benchmarkMemory();
  await benchmarkRateLimits();
}

async function benchmarkMemory(): Promise<void> {
  const printRow = printTable(
    "HubSpot: incremental sync without rate limits, in a 256 MiB heap",
    ...["Changed contacts", "Pipeline", "First rows", "Time", "Records a second"],
    ...["Peak live heap", "Against the smaller", "Peak process memory"],
  );
  for (const collect of [false, true]) {
    let previousHeapBytes: number | undefined;
    for (const records of [25_000, 100_000].map(scaleRecordCount)) {
      const benchmarkCase = { records, type: "contacts", collect, searchRate: 100_000, sampleHeap: true };
      const result = await measureSync(benchmarkCase);
      const name = [formatCount(records), collect ? "collect, then fetch" : "streamed"];
      if (!result) {
        printRow(...name, "", "out of heap", "", "", "", "");
        continue;
      }
      const { firstRowsMs, durationMs: ms, heapBytes, residentBytes } = result;
      printRow(
        ...name,
        ...[formatDuration(firstRowsMs), formatDuration(ms), formatCount((records / ms) * 1000)],
        ...[
          formatMebibytes(heapBytes),
          previousHeapBytes ? formatPercent(heapBytes / previousHeapBytes) : "",
          formatMebibytes(residentBytes),
        ],
      );
      previousHeapBytes = heapBytes;
    }
  }
}

const WINDOW_MS = 10_000;
const SEARCHES_PER_SECOND = 5;

/**
 * Each case takes about 30 seconds. The search rate limit bounds the products case; the general rate limit
 * bounds the others.
 */
const RATE_LIMITED_CASES = [
  { type: "contacts", max: 100, records: 15_000, backfill: false },
  { type: "deals", max: 190, records: 28_000, backfill: false },
  { type: "products", max: 190, records: 30_000, backfill: false },
  { type: "deals", max: 190, records: 19_000, backfill: true },
];

/**
 * Returns the minimum duration in which the rate limits allow the requests needed to read `records` records.
 */
function getMinDurationMs({ type, records, backfill }: BenchmarkCase, max: number): number {
  const associationTypeCount = findBuiltInObject(type)?.associations.length ?? 0;
  const requests = records / 50 + (associationTypeCount * records) / 1000 + (backfill ? records / 100 : 0);
  const searches = backfill ? 0 : records / 200;
  return Math.max(
    Math.floor((requests - 1) / max) * WINDOW_MS,
    Math.floor((searches - 1) / SEARCHES_PER_SECOND) * 1000,
  );
}

async function benchmarkRateLimits(): Promise<void> {
  const printRow = printTable(
    "HubSpot: with rate limits and 100 ms of latency",
    ...["Work", "Requests in 10 s", "Records", "Minimum time under the limits", "Time", "Throughput", "429s"],
  );
  const runCase = async ({ max, ...rest }: (typeof RATE_LIMITED_CASES)[number]): Promise<string[]> => {
    const benchmarkCase = { ...rest, searchRate: SEARCHES_PER_SECOND };
    const result = await measureSync(benchmarkCase, {
      limit: { max, windowMs: WINDOW_MS },
      searchLimit: { max: SEARCHES_PER_SECOND, windowMs: 1000 },
      latencyMs: 100,
    });
    if (!result) throw new Error("The sync ran out of heap.");
    const minDurationMs = getMinDurationMs(benchmarkCase, max);
    return [
      `${benchmarkCase.backfill ? "Backfill of" : "Changed"} ${benchmarkCase.type}`,
      ...[
        formatCount(max),
        formatCount(benchmarkCase.records),
        formatDuration(minDurationMs),
        formatDuration(result.durationMs),
      ],
      ...[formatPercent(minDurationMs / result.durationMs), formatCount(result.rateLimitedCount)],
    ];
  };
  // The cases are bound by rate limits, not CPU, so two run concurrently, each against its own simulator.
  for await (const cells of pMapIterable(RATE_LIMITED_CASES, runCase, { concurrency: 2 })) printRow(...cells);
}
