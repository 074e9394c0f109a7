import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { setClassPolicy } from "#app/(app)/admin/sources/[source]/actions.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import { formatList } from "#lib/errors.ts";
import { type BulkEnabledClass, listSensitiveClasses } from "#lib/sources/sensitive-classes.ts";

const TITLES: Record<BulkEnabledClass, string> = {
  pay: "Pay",
  demographics: "Demographics",
  contact: "Personal contact",
};

function Labels({ labels, badge }: { labels: string[]; badge: ReactNode }): ReactNode {
  if (labels.length === 0) return null;
  return (
    <p className="text-muted">
      {badge} {formatList(labels)}
    </p>
  );
}

export async function SensitivePanel({ source }: { source: string }): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const classes = (await listSensitiveClasses(app, viewer, source)).filter(
    ({ blocked, enabled }) => blocked.length + enabled.length > 0,
  );
  if (classes.length === 0) return null;
  const allFields = (
    <ButtonLink href={buildAdminCollectionPath(source, "fields")} tone="ghost">
      Field by field
    </ButtonLink>
  );
  return (
    <Panel
      flush
      title="Sensitive fields"
      description="Blocked fields are never requested. Restricted ones are tracked, and shown only to admins and analysts who are granted them."
      actions={allFields}
    >
      <ul className="row-list">
        {classes.map(({ name, blocked, enabled }) => (
          <li key={name} aria-label={TITLES[name]}>
            <span className="w-32 font-medium">{TITLES[name]}</span>
            <div className="grid min-w-48 flex-1 gap-1">
              <Labels labels={enabled} badge={<Badge tone="accent">Enabled</Badge>} />
              <Labels labels={blocked} badge={<Badge>Blocked</Badge>} />
            </div>
            {enabled.length > 0 && (
              <ActionButton action={setClassPolicy.bind(null, { source, name, policy: "blocked" })}>
                Block
              </ActionButton>
            )}
            {blocked.length > 0 && (
              <ActionButton action={setClassPolicy.bind(null, { source, name, policy: "restricted" })}>
                Enable as restricted
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
