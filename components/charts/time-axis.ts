import { formatDate } from "#components/ui/format.ts";
import { DAY_MS } from "#lib/time.ts";

/** The time axis shared by all timeline lanes. */
export interface Axis {
  /** Returns the position of a timestamp in percent, clamped to the axis. */
  getPosition(at: number): number;
  /** Returns the CSS insets of an interval. Without `to`, it extends to the end of the axis. */
  getInsets(from: number, to?: number): { left: string; right: string };
  ticks: { at: number; label: string }[];
}

const MAX_TICK_COUNT = 8;
const DAY_STEPS = [1, 2, 7, 14];
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 12_000];

/**
 * Creates an axis from `first` to `now`, extended to include `last`. Future time takes at most a quarter of
 * the width.
 */
export function createTimeAxis(first: number, last: number, now: number): Axis {
  const start = Math.min(first, now - DAY_MS);
  const past = now - start;
  const end = now + (last > now ? Math.min(past / 3, last - now + past / 8) : 0);
  const getPosition = (at: number): number =>
    Math.min(at > now ? 98 : 100, Math.max(0, (100 * (at - start)) / (end - start)));
  return {
    getPosition,
    getInsets: (from, to) => ({
      left: `${getPosition(from).toFixed(2)}%`,
      right: `${(to === undefined ? 0 : 100 - getPosition(to)).toFixed(2)}%`,
    }),
    ticks: buildTimeTicks(start, end),
  };
}

export function buildTimeTicks(start: number, end: number): Axis["ticks"] {
  const days = (end - start) / DAY_MS / MAX_TICK_COUNT;
  const ticks: Axis["ticks"] = [];
  const dayStep = DAY_STEPS.find((step) => step >= days);
  if (dayStep) {
    for (let at = Math.ceil(start / DAY_MS) * DAY_MS; at < end; at += dayStep * DAY_MS)
      ticks.push({ at, label: formatDate(at).replace(/ \d+$/, "") });
    return ticks;
  }
  const step = MONTH_STEPS.find((months) => months * 30.4 >= days) ?? 120_000;
  for (let month = Math.floor((new Date(start).getUTCFullYear() * 12) / step) * step; ; month += step) {
    const at = new Date(0).setUTCFullYear(0, month);
    if (!(at < end)) return ticks;
    if (at >= start)
      ticks.push({
        at,
        label: formatDate(at)
          .split(" ")
          .slice(step < 12 ? 1 : 2)
          .join(" "),
      });
  }
}
