import { expect, test } from "vitest";
import { createProgram } from "./program.ts";

const INTRODUCTION = `# Commands

\`fieldtrail\` is the package's program. In a checkout, run it as \`npm run -s fieldtrail -- COMMAND\`.

- \`<name>\` is a source, or one of its collections if it has several, as HubSpot does. \`source list\` shows both.
- Every command acts as an admin, restricted fields included, and works while the dashboard is running.
- Results go to stdout; notices and progress go to stderr.
- A date in \`--since\`, \`--until\` or \`--as-of\` includes that whole day, in the collection's time zone.

| Exit code | Meaning, in order of precedence |
|---|---|
| 1 | A run failed |
| 2 | Wrong usage or bad input |
| 3 | A snapshot is held for review |
| 0 | Done, even if some rows were set aside |

## Rows

With \`--format jsonl\`, rows have at least these keys. Empty is \`""\`, times are ISO 8601 in UTC, and a compound id is a
JSON array.

| Command | Keys |
|---|---|
| \`history\` | \`entity_id\`, \`field_name\`, \`kind\`, \`old_value\`, \`new_value\`, \`changed_at\`, \`time\`, \`recorded_at\`, \`changed_by\` |
| \`movements\` | \`entity_id\`, \`kind\`, \`changed_at\`, \`merged_into\` |
| \`roster\` | \`entity_id\`, \`fields\` (the non-empty values, by field name) |

<!-- Generated: change the command's help, then run \`npx vitest run lib/cli/reference --update\`. -->
`;

const listLeafCommands = (command) =>
  command.commands.length > 0 ? command.commands.flatMap(listLeafCommands) : [command];
const getCommandPath = (command) =>
  (command.parent?.parent ? `${getCommandPath(command.parent)} ` : "") + command.name();
const escapeCell = (text) => text.replaceAll("|", "\\|");

const commands = listLeafCommands(createProgram({}));

const listOptions = (command) => command.options.filter(({ hidden }) => !hidden);
const hasOption = (command, { flags, description }) =>
  command?.options.some((option) => option.flags === flags && option.description === description);

/** `source add` takes options of `import`, and `source set` those of `source add`. They are described once. */
function findBaseCommand(command) {
  const path = getCommandPath(command);
  const basePath = path.startsWith("source add") ? "import" : path.replace(/^source set/, "source add");
  return commands.find((other) => other !== command && getCommandPath(other) === basePath);
}

function formatSection(command) {
  const help = command.createHelp();
  const base = findBaseCommand(command);
  const rows = listOptions(command)
    .filter((option) => !hasOption(base, option))
    .map((option) => `| \`${escapeCell(option.flags)}\` | ${escapeCell(help.optionDescription(option))} |\n`);
  const sharedFlags = listOptions(command).flatMap((option) =>
    hasOption(base, option) ? `\`${option.long}\`` : [],
  );
  if (sharedFlags.length > 0)
    rows.push(`| ${sharedFlags.join(", ")} | as in \`${getCommandPath(base)}\` |\n`);
  const usage = [getCommandPath(command), command.usage().replace("[options]", "").trim()].join(" ").trim();
  const description = command.description().replace(/^./, (letter) => letter.toUpperCase());
  return `\n## \`${usage}\`\n\n${description}.\n${rows.length > 0 ? `\n| Option | Meaning |\n|---|---|\n${rows.join("")}` : ""}`;
}

test("every command and option has a description", () => {
  const parts = commands.flatMap((command) => [
    [getCommandPath(command), command.description()],
    ...command.options.map((option) => [`${getCommandPath(command)} ${option.flags}`, option.description]),
  ]);
  expect(parts.filter(([, description]) => !description)).toEqual([]);
});

test("docs/commands.md matches the command definitions", async () => {
  await expect(INTRODUCTION + commands.map(formatSection).join("")).toMatchFileSnapshot(
    "../../docs/commands.md",
  );
});
