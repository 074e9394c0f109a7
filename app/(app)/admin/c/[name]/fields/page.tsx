import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getPageContext } from "#app/_server/page-context.ts";
import { requireAdminSession } from "#app/_server/session.ts";
import { FieldTable } from "#components/admin/fields/field-table.tsx";
import { PendingFields } from "#components/admin/fields/pending-fields.tsx";
import { MAX_LISTED_PENDING_FIELDS } from "#components/admin/fields/policies.ts";
import { LatestRun } from "#components/admin/latest-run.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage } from "#components/data-table/sort-rows.ts";
import { loadFieldsParams } from "#components/fields/params.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import { formatUtcTime } from "#components/ui/format.ts";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import type { CollectionPageProps } from "#components/ui/url-params.ts";
import { isStored } from "#lib/catalog/catalog.ts";
import { listFields, listPendingFields, listSuggestedMerges } from "#lib/sources/fields.ts";
import { listRuns } from "#lib/sources/status.ts";
import { mergeField } from "./actions.ts";

export const metadata: Metadata = { title: "Fields" };

const FIELDS_PER_PAGE = 100;

export default async function FieldsPage({ params, searchParams }: CollectionPageProps): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const context = await getPageContext(params);
  const { name: collection, source } = context.collection;
  // Runs are read first: if one finishes between the two reads, the page still sees it as active and
  // refreshes.
  const runs = await listRuns(app, viewer, { source, kinds: ["fields", "erase"], limit: 2 });
  const [fields, pendingFields, renames] = await Promise.all([
    listFields(app, viewer, collection),
    listPendingFields(app, viewer, collection, MAX_LISTED_PENDING_FIELDS),
    listSuggestedMerges(app, viewer, collection),
  ]);
  const urlParams = await loadFieldsParams(searchParams);
  const text = urlParams.q.trim().toLowerCase();
  const matches = fields.filter(({ name, label, policy, type, isPending }) =>
    `${name} ${label} ${type} ${isPending ? "pending" : policy}`.toLowerCase().includes(text),
  );
  const { rows, pager } = slicePage(matches, urlParams.page, FIELDS_PER_PAGE);
  return (
    <PageFrame
      title={`Fields of ${collection}`}
      description="What each is called, whether it is stored, and who sees it."
    >
      <LatestRun runs={runs} now={app.now()} />
      <PendingFields collection={collection} {...pendingFields} />
      {renames.length > 0 && (
        <Panel
          flush
          title="Columns that seem to have been renamed"
          description="Merging shows both on one timeline. It can be reversed."
        >
          <ul className="row-list">
            {renames.map(({ from, into, at, agreement }) => (
              <li key={`${from.id} ${into.id}`}>
                <span className="wrap-anywhere font-medium">
                  {from.name} → {into.name}
                </span>
                <span className="mr-auto text-muted">
                  on {formatUtcTime(at, context.timeZone)}; {Math.floor(agreement * 100)}% of their values
                  agree
                </span>
                <ActionButton
                  aria-label={`Merge ${from.name} into ${into.name}`}
                  action={mergeField.bind(null, { collection, field: from.name, into: into.name })}
                >
                  Merge
                </ActionButton>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      <FieldTable
        collection={collection}
        fields={rows}
        mergeTargets={fields.filter((field) => isStored(field) && !field.mergedInto).map(({ name }) => name)}
        emptyTitle={fields.length > 0 ? "No field matches" : "No fields yet"}
        pager={<Pager {...pager} noun="field" />}
      />
    </PageFrame>
  );
}
