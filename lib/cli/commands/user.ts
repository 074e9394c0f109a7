import { text } from "node:stream/consumers";
import { Option } from "commander";
import {
  addUser,
  describeGrants,
  LINK_DAYS,
  listAccounts,
  removeUser,
  resetUser,
  setGrants,
} from "#lib/auth/accounts.ts";
import type { Grants } from "#lib/auth/grants.ts";
import { formatScopeInput, toScopeInputs } from "#lib/auth/scopes.ts";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { commandLine, listGrantedSources, listRowScopes } from "#lib/auth/viewer.ts";
import { FieldtrailError, formatList } from "#lib/errors.ts";
import { createRecordStream } from "#lib/exports/row-stream.ts";
import { type AccountLinkKind, emailAccountLink } from "#lib/notifications/account-email.ts";
import { listEntities } from "#lib/queries/entities/list-entities.ts";
import { listReadableCollections, openQueryContext } from "#lib/queries/query-context.ts";
import type { Cli, RegisterCommands } from "../cli.ts";
import {
  combineScopes,
  createFieldScopeOption,
  createReportingLineOption,
  createRestrictedOption,
  createRoleOption,
  createSourcesOption,
  type ScopeOptions,
} from "../grant-options.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";

interface PasswordOption {
  passwordStdin?: boolean;
}

const createPasswordOption = (): Option =>
  new Option("--password-stdin", "read the password from stdin, instead of printing a link to choose one");

/** Reports the two likely mistakes of a scope: a misspelled field or value, and a collection that it does not limit. */
async function printScopeNotices(cli: Cli, email: string): Promise<void> {
  const app = await cli.openApp();
  const viewer = toViewer(getUser(app, email));
  const names = listReadableCollections(app, viewer).map(({ name }) => name);
  const scopedNames = names.filter((name) => listRowScopes(viewer, name).length > 0);
  for (const name of scopedNames) {
    const context = await openQueryContext(app, viewer, name);
    const { rows } = await listEntities(context, { population: "all" }).fetchPage({ limit: 1 });
    if (rows.length === 0) cli.printMessage(`The scope matches nobody in ${name}. Check its spelling.`);
  }
  const unscopedNames = names.filter((name) => !scopedNames.includes(name));
  if (scopedNames.length > 0 && unscopedNames.length > 0)
    cli.printMessage(
      `They see everyone in ${formatList(unscopedNames)}. Limit that with --sources or a scope.`,
    );
}

export const registerUser: RegisterCommands = (program, cli) => {
  const user = program.command("user").description("manage who can sign in");

  const readPassword = async ({ passwordStdin }: PasswordOption): Promise<string | undefined> =>
    passwordStdin ? (await text(cli.read("-"))).replace(/\r?\n$/, "") : undefined;
  const printResult = async (
    kind: AccountLinkKind,
    email: string,
    linkPath: string | undefined,
  ): Promise<void> => {
    const message = `${kind === "reset" ? "Reset" : "Added"} ${email}.`;
    if (!linkPath) return cli.printMessage(message);
    const app = await cli.openApp();
    const link = `${app.dashboard.url ?? "http://127.0.0.1:3000"}${linkPath}`;
    const emailResult = await emailAccountLink(app, kind, email, link);
    const request = emailResult ? `${emailResult} You can also send` : "Send";
    cli.printMessage(`${message} ${request} them this link, which works once, for ${LINK_DAYS} days:`);
    cli.stdout.write(`${link}\n`);
  };

  user
    .command("add <email>")
    .description("add a user")
    .addOption(createRoleOption().makeOptionMandatory())
    .addOption(createSourcesOption().default("all"))
    .addOption(createRestrictedOption().default(false))
    .addOption(createFieldScopeOption())
    .addOption(createReportingLineOption())
    .addOption(createPasswordOption())
    .action(async (email: string, options: Grants & PasswordOption & ScopeOptions) => {
      const password = await readPassword(options);
      await printResult(
        "invitation",
        email,
        await addUser(await cli.openApp(), commandLine, {
          ...options,
          email,
          password,
          scopes: combineScopes(options),
        }),
      );
      await printScopeNotices(cli, email);
    });

  user
    .command("list")
    .description("list the users and their grants")
    .addOption(createFormatOption())
    .action(async ({ format }: { format: Format }) => {
      const app = await cli.openApp();
      const records = await Array.fromAsync(
        listAccounts(app, commandLine),
        async ({ signedInAt, scopes, ...account }) => ({
          ...account,
          sources: listGrantedSources({ ...account, scopes }),
          restricted: account.role === "admin" || account.restricted,
          signed_in_at: signedInAt ? new Date(signedInAt).toISOString() : "",
          scopes: (await toScopeInputs(app, scopes)).map(formatScopeInput),
        }),
      );
      const header = ["email", "role", "sources", "restricted", "status", "signed_in_at", "scopes"] as const;
      await printRows(cli, createRecordStream(header, records), format);
    });

  user
    .command("set <email>")
    .description("change a user's role, grants or scopes; new scopes replace all earlier ones")
    .addOption(createRoleOption())
    .addOption(createSourcesOption())
    .addOption(createRestrictedOption())
    .option("--no-restricted", "revoke that grant")
    .addOption(createFieldScopeOption())
    .addOption(createReportingLineOption())
    .option("--no-scope", "remove every limit on people")
    .action(async (email: string, options: Partial<Grants> & ScopeOptions) => {
      if (Object.keys(options).length === 0)
        throw new FieldtrailError("input", "Give at least one option. See `user set --help`.");
      await setGrants(await cli.openApp(), commandLine, email, {
        ...options,
        scopes: combineScopes(options),
      });
      const changed = getUser(await cli.openApp(), email);
      cli.printMessage(`Changed ${email}. They are now ${describeGrants(changed, changed.scopes)}.`);
      await printScopeNotices(cli, email);
    });

  user
    .command("reset <email>")
    .description("sign a user out everywhere, unlock them and replace their password")
    .addOption(createPasswordOption())
    .action(async (email: string, options: PasswordOption) => {
      const password = await readPassword(options);
      await printResult("reset", email, await resetUser(await cli.openApp(), commandLine, email, password));
    });

  user
    .command("remove <email>")
    .description("remove a user, who is signed out at once")
    .action(async (email: string) => {
      await removeUser(await cli.openApp(), commandLine, email);
      cli.printMessage(`Removed ${email}.`);
    });
};
