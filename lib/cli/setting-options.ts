import { type Command, Option } from "commander";
import type { SettingDetails } from "#lib/connectors/manifest.ts";

/** Adds one option per setting to `command`. The parsed options are keyed by setting name. */
export function addSettingOptions(command: Command, settings: readonly SettingDetails[]): Command {
  for (const { flag, argument, description, list, choices, isRequired, defaultValue } of settings) {
    const option = new Option(`${flag} <${argument}>`, description).makeOptionMandatory(isRequired);
    if (choices) option.choices(choices);
    if (defaultValue !== undefined) option.default(defaultValue);
    if (list) {
      option.argParser((text: string, previousValues: string[] = []) => [
        ...previousValues,
        ...(list === "repeated" ? [text] : text.split(",").flatMap((item) => item.trim() || [])),
      ]);
    }
    command.addOption(option);
  }
  return command;
}
