import type { ReactElement } from "react";
import { Pager } from "#components/data-table/pager.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { FilterBar } from "#components/ui/filter-bar.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import { Segmented } from "#components/ui/segmented.tsx";
import { SelectControl } from "#components/ui/select-control.tsx";
import { isAdmin } from "#lib/auth/viewer.ts";
import { getDiscrepancies } from "#lib/queries/links/get-discrepancies.ts";
import { DISCREPANCY_KINDS } from "#lib/queries/links/match-records.ts";
import { type OpenSide, openLinks, selectLink } from "#lib/queries/links/open-links.ts";
import { clampPage, PAGE_SIZE } from "#lib/queries/paging.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { DiscrepancyTable } from "./discrepancy-table.tsx";
import { getKindLabels } from "./labels.ts";
import { buildDiscrepancyFilter, buildReconcilePath, type ReconcileParams, resolveKind } from "./params.ts";

const DISCREPANCIES = { one: "discrepancy", many: "discrepancies" };

function formatKey({ keyField }: OpenSide): string {
  return keyField ? formatFieldLabel(keyField) : "id";
}

function renderUnlinked({ collection, viewer }: QueryContext): ReactElement {
  const actions = isAdmin(viewer) && (
    <ButtonLink href={buildAdminCollectionPath(collection.name, "links")}>Link a source</ButtonLink>
  );
  return (
    <PageFrame title="Reconcile">
      <Empty title="No linked source" actions={actions}>
        When an admin links {collection.name} to another source, this page shows who is in only one of them,
        who has left one and is still active in the other, and which values disagree.
      </Empty>
    </PageFrame>
  );
}

export async function renderReconcile(
  context: QueryContext,
  params: ReconcileParams,
  services: QueryServices,
): Promise<ReactElement> {
  const links = await openLinks(services, context);
  const link = selectLink(links, params.with);
  if (!link) return renderUnlinked(context);
  const [name, otherName] = [context.collection.name, link.other.context.collection.name];
  const currentKind = resolveKind(link, params);
  const { counts, total, getRows } = await getDiscrepancies(link, buildDiscrepancyFilter(link, params));
  const { page, offset } = clampPage(params.page, total);
  const labels = { ...getKindLabels(link), all: ["All", "Every discrepancy"] as const };
  const segments = [...DISCREPANCY_KINDS, "all" as const]
    .filter((kind) => kind !== "duplicate_key" || counts[kind])
    .map((kind) => ({
      label: labels[kind][0],
      count: kind === "all" ? undefined : counts[kind],
      current: kind === currentKind,
      href: buildReconcilePath(name, { ...params, with: otherName, kind, field: null, page: 1 }),
    }));
  const fieldOptions = new Map(link.pairs.map(({ own }) => [own.name, formatFieldLabel(own)]));
  const sourceOptions = links.map(
    ({ other }) => [other.context.collection.name, other.context.collection.name] as const,
  );
  const actions = (
    <>
      {isAdmin(context.viewer) && (
        <ButtonLink
          href={`${buildAdminCollectionPath(name, "links")}?${new URLSearchParams({ with: otherName })}`}
        >
          Edit link
        </ButtonLink>
      )}
      <ExportMenu view="discrepancies" collection={name} params={{ with: otherName, kind: currentKind }} />
    </>
  );
  return (
    <PageFrame
      title={`Reconcile with ${otherName}`}
      description={`${labels[currentKind][1]} · matched by ${[...new Set([link.own, link.other].map(formatKey))].join(" = ")}`}
      actions={actions}
    >
      <FilterBar>
        {links.length > 1 && (
          <SelectControl
            label="With"
            param="with"
            options={sourceOptions}
            fallback={otherName}
            dependentParams={["field"]}
          />
        )}
        <Segmented label="Discrepancy" segments={segments} />
        {currentKind === "different" && (
          <SelectControl label="Field" param="field" options={[["", "All"], ...fieldOptions]} />
        )}
      </FilterBar>
      {[link.own, link.other].some((side) => side.context.unscoped) && (
        <Callout>A record that you may not see, in either source, counts as absent.</Callout>
      )}
      <DiscrepancyTable
        link={link}
        kind={currentKind}
        counts={counts}
        rows={await getRows(offset, PAGE_SIZE)}
        footer={<Pager page={page} pageSize={PAGE_SIZE} total={total} noun={DISCREPANCIES} />}
      />
    </PageFrame>
  );
}
