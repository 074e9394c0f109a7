import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { AccountMenu, InviteButton } from "#components/admin/users/controls.tsx";
import { ACTIONS_COLUMN, buildTimeColumn } from "#components/data-table/columns.tsx";
import { DataTable, type TableColumn } from "#components/data-table/data-table.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatTime } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Value } from "#components/ui/value.tsx";
import { type Account, LINK_DAYS, listAccounts } from "#lib/auth/accounts.ts";
import { listCategories } from "#lib/auth/grants.ts";
import { type ScopeInput, toScopeInputs } from "#lib/auth/scopes.ts";
import { canReadCollection, listGrantedSources } from "#lib/auth/viewer.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { sortFieldsByRole } from "#lib/queries/field-order.ts";
import { openQueryContext, type QueryContext } from "#lib/queries/query-context.ts";
import { findScopeField } from "#lib/queries/row-scope.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { listCollections, listSources } from "#lib/sources/registry.ts";

export const metadata: Metadata = { title: "Users" };

const TONES = { active: "good", invited: "accent", "link expired": "warn" } as const;

const COLUMNS: TableColumn[] = [
  { id: "email", header: "Email", className: "max-w-64" },
  { id: "role", header: "Role" },
  {
    id: "sources",
    header: "Sources",
    stackedLabel: "Sources",
    className: "wrap-anywhere whitespace-normal!",
  },
  { id: "people", header: "People", stackedLabel: "People", className: "wrap-anywhere whitespace-normal!" },
  { id: "restricted", header: "Restricted fields", stackedLabel: "Restricted fields" },
  { id: "status", header: "Status" },
  buildTimeColumn("signedIn", "Last sign-in"),
  ACTIONS_COLUMN,
];

function formatSources(account: Account): string {
  const sources = listGrantedSources(account);
  return sources === "all" ? "All" : sources.join(", ") || "None";
}

function formatCategories({ role, restricted }: Account): string {
  return role === "admin" || restricted === true
    ? "All"
    : capitalize(listCategories(restricted).join(", ")) || "None";
}

async function formatScope(
  services: QueryServices,
  { collection, field, value }: ScopeInput,
  contexts: readonly QueryContext[],
): Promise<string> {
  const context = contexts.find((other) => other.collection.name === collection);
  if (!context) return `${collection}: nobody, because it was removed`;
  if (field) {
    const { catalog } = await services.getCollection(context.collection.id).getState();
    const knownField = findScopeField(context.fields, catalog, field);
    return `${collection}: ${knownField ? `${formatFieldLabel(knownField)} is ${value}` : `nobody, because it has no field “${field}”`}`;
  }
  const manager = value ? await findEntity(context, value) : undefined;
  return `${collection}: reporting line of ${manager?.name ?? "a removed manager"}`;
}

/** A scope limits one collection, so this also names those in which the user sees everyone. */
async function formatPeople(
  services: QueryServices,
  account: Account,
  scopes: readonly ScopeInput[],
  contexts: readonly QueryContext[],
): Promise<string> {
  if (account.role === "admin" || scopes.length === 0) return "Everyone";
  const unlimited = contexts
    .map(({ collection }) => collection)
    .filter((collection) => canReadCollection(account, collection))
    .filter(({ name }) => !scopes.some(({ collection }) => collection === name));
  const limits = await Array.fromAsync(scopes, (scope) => formatScope(services, scope, contexts));
  return [...limits, ...unlimited.map(({ name }) => `${name}: everyone`)].join("; ");
}

export default async function UsersPage(): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const contexts = await Array.fromAsync(listCollections(app), ({ name }) =>
    openQueryContext(app, viewer, name),
  );
  const scopeFields = contexts.map(
    (context) =>
      [
        context.collection.name,
        sortFieldsByRole(context).map((field) => ({
          id: field.id,
          name: field.name,
          label: formatFieldLabel(field),
          isManager: field === context.roles.manager,
        })),
      ] as const,
  );
  const choices = {
    sources: listSources(app).map(({ name }) => name),
    scopeChoices: Object.fromEntries(scopeFields),
    linkDays: LINK_DAYS,
  };
  const accounts = await Array.fromAsync(listAccounts(app, viewer), async (account) => {
    const scopes = await toScopeInputs(app, account.scopes);
    return { account, scopes, people: await formatPeople(app, account, scopes, contexts) };
  });
  const rows = accounts.map(({ account, scopes, people }) => ({
    id: account.email,
    cells: {
      email: (
        <Link
          href={`/admin/audit?actor=${encodeURIComponent(account.email)}`}
          className="font-medium hover:underline"
        >
          <Value line value={account.email} />
        </Link>
      ),
      role: capitalize(account.role),
      sources: formatSources(account),
      people,
      restricted: formatCategories(account),
      status: <Badge tone={TONES[account.status]}>{capitalize(account.status)}</Badge>,
      signedIn: account.signedInAt ? formatTime(account.signedInAt) : "Never",
      actions:
        account.email === viewer.name ? (
          <Badge>You</Badge>
        ) : (
          <AccountMenu account={account} scopes={scopes} {...choices} />
        ),
    },
  }));
  return (
    <PageFrame
      title="Users"
      description="Who can sign in, and what they can see. A change takes effect at once."
      actions={<InviteButton {...choices} />}
    >
      <DataTable embedded stacked label="Users" columns={COLUMNS} rows={rows} />
    </PageFrame>
  );
}
