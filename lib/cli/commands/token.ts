import { createApiToken, DEFAULT_TOKEN_DAYS, listApiTokens, revokeApiToken } from "#lib/auth/api-tokens.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { createRecordStream } from "#lib/exports/row-stream.ts";
import { formatUtcTimestamp } from "#lib/time.ts";
import type { RegisterCommands } from "../cli.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";

export const registerToken: RegisterCommands = (program, cli) => {
  const token = program.command("token").description("manage API tokens");

  token
    .command("create <email>")
    .description("print a new API token that has this user's grants")
    .requiredOption("--name <label>", "what the token is for")
    .option("--days <count>", "expire after this many days", `${DEFAULT_TOKEN_DAYS}`)
    .action(async (email: string, options: { name: string; days: string }) => {
      cli.stdout.write(`${await createApiToken(await cli.openApp(), commandLine, email, options)}\n`);
    });

  token
    .command("list")
    .description("list the API tokens of all users")
    .addOption(createFormatOption())
    .action(async ({ format }: { format: Format }) => {
      const records = listApiTokens(await cli.openApp(), commandLine).map(
        ({ createdAt, expiresAt, ...rest }) => ({
          ...rest,
          created_at: formatUtcTimestamp(createdAt),
          expires_at: formatUtcTimestamp(expiresAt),
        }),
      );
      await printRows(
        cli,
        createRecordStream(["id", "email", "name", "created_at", "expires_at"], records),
        format,
      );
    });

  token
    .command("revoke <id>")
    .description("revoke an API token")
    .action(async (id: string) => {
      await revokeApiToken(await cli.openApp(), commandLine, id);
      cli.printMessage(`Revoked ${id}.`);
    });
};
