import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { rebuildCollection, syncSource, verifyCollection } from "#app/(app)/admin/actions.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { formatQuantity, formatUtcTime } from "#components/ui/format.ts";
import { ButtonLink, Link } from "#components/ui/link.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath, buildAdminSourcePath, buildCollectionPath } from "#components/ui/paths.ts";
import { isActive, type Run } from "#lib/jobs/run.ts";
import type { CollectionStatus, SourceStatus } from "#lib/sources/status.ts";
import { listCollectionPages } from "../collection-pages.ts";
import { filterRecentRuns } from "../latest-run.tsx";
import { RunItem } from "../run-list.tsx";

/** A source's collections, with buttons to sync, verify and rebuild them, and the progress of those runs. */
export function SourcePanel({
  source,
  runs,
  now,
  hasSettingsLink,
}: {
  source: SourceStatus;
  /** The latest runs of any source, newest first. */
  runs: readonly Run[];
  now: number;
  hasSettingsLink?: boolean;
}): ReactNode {
  const currentRuns = filterRecentRuns(runs, now)
    .filter((run) => run.source === source.name)
    .filter((run, index) => index === 0 || isActive(run));
  const actions = (
    <>
      {hasSettingsLink && (
        <ButtonLink href={buildAdminSourcePath(source.name)} tone="ghost">
          Settings
        </ButtonLink>
      )}
      {source.canSync ? (
        <ActionButton tone="primary" action={syncSource.bind(null, source.name)}>
          <RefreshCw aria-hidden /> Sync now
        </ActionButton>
      ) : (
        <ButtonLink href={`/admin/import?source=${encodeURIComponent(source.name)}`}>Import files</ButtonLink>
      )}
    </>
  );
  return (
    <Panel flush title={source.name} description={source.title} actions={actions}>
      <ul className="row-list">
        {source.collections.map((collection) => (
          <CollectionItem key={collection.id} collection={collection} sourceKind={source.kind} />
        ))}
      </ul>
      {currentRuns.length > 0 && (
        <ol aria-label="Current activity" className="divide-y border-t bg-canvas/60">
          {/* The list of runs on the same page has the notices. */}
          {currentRuns.map((run) => (
            <RunItem key={run.id} run={{ ...run, notices: [] }} now={now} />
          ))}
        </ol>
      )}
    </Panel>
  );
}

function CollectionItem({
  collection,
  sourceKind,
}: {
  collection: CollectionStatus;
  sourceKind: string;
}): ReactNode {
  const { name, noun, fields, snapshots, latestSnapshotAt, capturedAt, pendingFields, held, isBehind } =
    collection;
  const timeZone = collection.display?.timeZone ?? "UTC";
  const facts = [
    fields > 0 && formatQuantity(fields, "field"),
    latestSnapshotAt !== undefined &&
      `${formatQuantity(snapshots, "snapshot")}, the latest dated ${formatUtcTime(latestSnapshotAt, timeZone)}`,
    latestSnapshotAt === undefined &&
      (capturedAt ? `last stored ${formatUtcTime(capturedAt, timeZone)}` : "nothing stored yet"),
  ];
  return (
    <li>
      <Link href={buildCollectionPath(name)} className="link font-medium first-letter:uppercase">
        {noun.many}
      </Link>
      <span className="text-muted">{facts.filter(Boolean).join(" · ")}</span>
      {held > 0 && (
        <Link href={buildAdminCollectionPath(name, "snapshots")}>
          <Badge tone="warn">{held} held for review</Badge>
        </Link>
      )}
      {pendingFields > 0 && (
        <Link href={buildAdminCollectionPath(name, "fields")}>
          <Badge tone="warn">{formatQuantity(pendingFields, "field")} to approve</Badge>
        </Link>
      )}
      {isBehind && <Badge tone="warn">History is behind</Badge>}
      <span className="ml-auto flex flex-wrap items-center gap-1">
        {listCollectionPages(name, sourceKind).map(({ href, label }) => (
          <ButtonLink key={href} href={href} tone="ghost">
            {label}
          </ButtonLink>
        ))}
        <ActionButton action={verifyCollection.bind(null, name)}>Verify</ActionButton>
        <ActionButton action={rebuildCollection.bind(null, name)}>Rebuild</ActionButton>
      </span>
    </li>
  );
}
