import { Check as CheckIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { setDismissed } from "#app/(app)/c/[name]/quality/actions.ts";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage } from "#components/data-table/sort-rows.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { capitalize, formatCount, formatQuantity } from "#components/ui/format.ts";
import { Link, TextLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import { Segmented } from "#components/ui/segmented.tsx";
import { isAdmin } from "#lib/auth/viewer.ts";
import { canDismiss } from "#lib/quality/dismiss-findings.ts";
import type { Check } from "#lib/quality/finding.ts";
import { countFindings, listFindings, resolveFindings } from "#lib/quality/list-findings.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { CHECK_LABELS } from "./labels.ts";
import { buildQualityPath, type QualityParams } from "./params.ts";
import { buildFindingRow } from "./rows.tsx";

const TITLE = "Data quality";

export async function renderQuality(
  context: QueryContext,
  params: QualityParams,
  services: QueryServices,
): Promise<ReactElement> {
  if (context.isEmpty) {
    return (
      <PageFrame title={TITLE}>
        <EmptyCollection context={context} />
      </PageFrame>
    );
  }
  const { name } = context.collection;
  const { dismissed } = params;
  const counts = await countFindings(services, context);
  const sumCounts = (state: "open" | "dismissed"): number =>
    counts.values().reduce((sum, count) => sum + count[state], 0);
  const getCount = (check: Check): number => counts.get(check)?.[dismissed ? "dismissed" : "open"] ?? 0;
  const checks = [...counts.keys()];
  const selectedCheck =
    checks.find((check) => check === params.check) ?? checks.find((check) => getCount(check) > 0);
  const segments = (["open", "dismissed"] as const).map((state) => ({
    label: capitalize(state),
    count: sumCounts(state),
    href: buildQualityPath(name, { dismissed: state === "dismissed" }),
    current: dismissed === (state === "dismissed"),
  }));
  return (
    <PageFrame
      title={TITLE}
      description="Likely mistakes in the latest data. Correct one in the source, or dismiss it if it is right."
      actions={
        <>
          <Segmented label="Findings" segments={segments} />
          <ExportMenu view="quality" collection={name} />
        </>
      }
    >
      <div className="grid items-start gap-4 lg:grid-cols-[14rem_minmax(0,1fr)]">
        <nav
          aria-label="Checks"
          className="grid gap-0.5 rounded-lg border bg-surface p-1 sm:max-lg:grid-cols-2"
        >
          {checks.map((check) => (
            <Link
              key={check}
              href={buildQualityPath(name, { check, dismissed })}
              scroll={false}
              aria-current={check === selectedCheck ? "page" : undefined}
              className="nav-item justify-between"
            >
              {CHECK_LABELS[check].title} <CountBadge count={getCount(check)} dismissed={dismissed} />
            </Link>
          ))}
        </nav>
        {selectedCheck ? (
          await renderCheck(services, context, selectedCheck, params)
        ) : (
          <div className="rounded-lg border bg-surface">
            <Empty title={dismissed ? "No dismissed findings" : "No findings"}>
              {dismissed
                ? "A dismissed finding is listed here for as long as its values stay the same."
                : "Every check has passed. They run again whenever new data arrives."}
            </Empty>
          </div>
        )}
      </div>
    </PageFrame>
  );
}

function CountBadge({ count, dismissed }: { count: number; dismissed: boolean }): ReactNode {
  if (count === 0 && !dismissed)
    return <CheckIcon role="img" aria-label="passed" className="mr-0.5 text-good" />;
  return <Badge tone={dismissed ? "neutral" : "warn"}>{formatCount(count)}</Badge>;
}

async function renderCheck(
  services: QueryServices,
  context: QueryContext,
  check: Check,
  { dismissed, page }: QualityParams,
): Promise<ReactElement> {
  const { name: collection, noun } = context.collection;
  const { title, description } = CHECK_LABELS[check];
  const findings = (await listFindings(services, context, [check])).filter(
    ({ dismissal }) => Boolean(dismissal) === dismissed,
  );
  const { rows, pager } = slicePage(findings, page);
  const ids = rows.filter((finding) => canDismiss(context, finding)).map(({ id }) => id);
  const actions = (
    <>
      {check === "duplicate" && rows.length > 0 && isAdmin(context.viewer) && (
        <TextLink href={buildAdminCollectionPath(collection, "merges")}>Merge two ids</TextLink>
      )}
      {ids.length > 1 && (
        <ActionButton action={setDismissed.bind(null, { collection, check, ids, isDismissed: !dismissed })}>
          {dismissed ? "Reopen" : "Dismiss"} these {formatQuantity(ids.length, "finding")}
        </ActionButton>
      )}
    </>
  );
  return (
    <Panel flush title={title} description={description} actions={actions}>
      <DataTable
        frameless
        stacked
        label={title}
        columns={[
          {
            id: "subject",
            header: rows[0]?.entities.length ? capitalize(noun.one) : "Field",
            className: "max-w-52",
          },
          { id: "problem", header: "Problem", className: "sm:min-w-56 whitespace-normal!" },
          { id: "details", header: "Details", className: "sm:min-w-56 whitespace-normal!" },
          ...(dismissed
            ? [
                {
                  id: "dismissal",
                  header: "Dismissed",
                  stackedLabel: "Dismissed",
                  className: "wrap-anywhere whitespace-normal! text-muted",
                },
              ]
            : []),
          { id: "action", header: <span className="sr-only">Action</span>, className: "sm:w-0" },
        ]}
        rows={(await resolveFindings(context, rows)).map((finding) => buildFindingRow(context, finding))}
        empty={<Empty title={dismissed ? "No dismissed findings" : "This check has no open findings"} />}
        footer={<Pager {...pager} noun="finding" />}
      />
    </Panel>
  );
}
