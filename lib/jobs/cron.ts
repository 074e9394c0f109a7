import { Cron } from "croner";
import { FieldtrailError } from "#lib/errors.ts";
import { parseTimeZone } from "#lib/time.ts";

export interface CronSchedule {
  cron: string;
  timeZone: string;
}

/** Returns the first scheduled time after `after`, if any. */
export function getNextRunTime({ cron, timeZone }: CronSchedule, after: number): number | undefined {
  return new Cron(cron, { timezone: timeZone }).nextRun(new Date(after))?.getTime();
}

/** Validates and normalizes a user-entered schedule. */
export function parseCronSchedule(input: CronSchedule, now: number): CronSchedule {
  const cron = input.cron.trim().split(/\s+/).join(" ");
  const timeZone = parseTimeZone(input.timeZone);
  if (!isCronExpression(cron, now))
    throw new FieldtrailError(
      "input",
      'That schedule never runs. Give a minute, hour, day, month and weekday: "0 6 * * *" is 06:00 every day.',
    );
  return { cron, timeZone };
}

/** Whether `cron` has five fields, or is a name such as `@daily`, and has a time after `now`. */
export function isCronExpression(cron: string, now: number = Date.now()): boolean {
  try {
    return (
      /^(@\w+|[^\s:]+( \S+){4})$/.test(cron) && getNextRunTime({ cron, timeZone: "UTC" }, now) !== undefined
    );
  } catch {
    return false;
  }
}
