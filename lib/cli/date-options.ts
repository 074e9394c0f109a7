import { Option } from "commander";
import { FieldtrailError } from "#lib/errors.ts";
import { parseIsoTime, parseStartTime } from "#lib/time.ts";

/** Returns an option that takes a date or a time. The query resolves it in the collection's time zone. */
export function createTimeOption(name: string, description: string): Option {
  return new Option(`${name} <date>`, description).argParser((text) => {
    parseStartTime(text, name);
    return text;
  });
}

export function createDateOption(flag: string, description: string): Option {
  return new Option(`${flag} <date>`, description).argParser((text) => {
    if (!parseIsoTime(text)?.isDateOnly)
      throw new FieldtrailError("input", `${flag} must be a date such as 2024-03-09.`);
    return text.trim();
  });
}

export function createKnownOnOption(): Option {
  return createDateOption("--known-on", "omit what was recorded after this day");
}
