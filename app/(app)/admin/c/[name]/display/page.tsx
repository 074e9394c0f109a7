import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getPageContext } from "#app/_server/page-context.ts";
import { requireAdminSession } from "#app/_server/session.ts";
import { DepartmentMappingForm, TerminationTypeForm } from "#components/admin/display/event-forms.tsx";
import { FieldsForm, NounForm, StatusForm, TimeZoneForm } from "#components/admin/display/forms.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import type { CollectionPageProps } from "#components/ui/url-params.ts";

export const metadata: Metadata = { title: "Display" };

export default async function DisplayPage({ params }: CollectionPageProps): Promise<ReactNode> {
  await requireAdminSession();
  const context = await getPageContext(params);
  const { status, department, terminationReason } = context.roles;
  return (
    <PageFrame
      title={`Display of ${context.collection.name}`}
      description={`How ${context.collection.noun.many} are named, grouped and counted. History itself does not change.`}
    >
      <div className="grid max-w-4xl grid-cols-1 gap-4">
        <Panel title="Records" description="What pages call them.">
          <NounForm context={context} />
        </Panel>
        <Panel title="Days and times" description="Where a day starts and ends. Calendar dates never shift.">
          <TimeZoneForm context={context} />
        </Panel>
        <Panel
          title="Field roles"
          description="What each field means. A result that needs a restricted field is hidden from analysts without its grant."
        >
          <FieldsForm context={context} />
        </Panel>
        {context.collection.isStaff && (
          <Panel
            title="Who counts as employed"
            description="For headcount and the directory. A new status is classified by its wording. If it is empty or not understood, the hire and termination dates decide."
          >
            {status ? (
              <StatusForm key={status.id} context={context} status={status} />
            ) : (
              <p className="text-muted">Without a status field, the hire and termination dates decide.</p>
            )}
          </Panel>
        )}
        {terminationReason && (
          <Panel
            title="Voluntary and involuntary terminations"
            description="Proposed from the wording of each reason."
          >
            <TerminationTypeForm context={context} field={terminationReason} />
          </Panel>
        )}
        {department && context.collection.isStaff && (
          <div id="departments">
            <Panel
              title="Renamed and merged departments"
              description="Events and the bridge count the old name as the new one, so a reorganization is not a transfer."
            >
              <DepartmentMappingForm context={context} field={department} />
            </Panel>
          </div>
        )}
      </div>
    </PageFrame>
  );
}
