import type { ReactElement } from "react";
import { DateControl } from "#components/ui/date-control.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { KnownOnControl, KnownOnNote } from "#components/ui/known-on.tsx";
import { isAdmin } from "#lib/auth/viewer.ts";
import { AdminMenu } from "./admin-menu.tsx";
import { ChangeList } from "./change-list.tsx";
import type { EntityPageData } from "./entity-page.ts";
import { Heading } from "./heading.tsx";
import { Timelines } from "./lanes.tsx";
import { PayChart } from "./pay-chart.tsx";
import { PrintButton } from "./print-button.tsx";
import { RecordTable } from "./record-table.tsx";
import { Toolbar } from "./toolbar.tsx";

export function renderEntityPage(
  entityPage: EntityPageData,
  linkedPages: readonly EntityPageData[],
): ReactElement {
  const { context, id, record } = entityPage;
  const actions = (
    <>
      <DateControl label="Record on" param="on" />
      <KnownOnControl />
      <PrintButton />
      <ExportMenu
        view={record ? "record" : "timeline"}
        collection={context.collection.name}
        params={{ id }}
      />
      {isAdmin(context.viewer) && <AdminMenu collection={context.collection.name} id={id} />}
    </>
  );
  return (
    <div className="page print:block print:space-y-4 print:p-0">
      <Heading entityPage={entityPage} actions={actions} />
      <KnownOnNote context={context} />
      <Timelines entityPage={entityPage} linkedPages={linkedPages} />
      <PayChart entityPage={entityPage} />
      <Toolbar entityPage={entityPage} />
      {record ? (
        <RecordTable entityPage={entityPage} record={record} />
      ) : (
        <ChangeList entityPage={entityPage} />
      )}
    </div>
  );
}
