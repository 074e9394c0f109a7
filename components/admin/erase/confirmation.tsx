import type { ReactNode } from "react";
import { eraseEntity } from "#app/(app)/admin/c/[name]/erase/actions.ts";
import { ActionForm } from "#components/ui/action-form.tsx";
import { getButtonClass } from "#components/ui/button.tsx";
import { EntityLink } from "#components/ui/entity-link.tsx";
import { CheckField, TextField } from "#components/ui/form-field.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { listLinkedEntities } from "#lib/queries/links/link-keys.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";

interface Props {
  services: QueryServices;
  context: QueryContext;
  id: string;
}

export async function Confirmation({ services, context, id }: Props): Promise<ReactNode> {
  const { name: collection, noun } = context.collection;
  const entity = await findEntity(context, id);
  const linkedEntities = entity ? await listLinkedEntities(services, context, entity) : [];
  return (
    <Panel
      title={
        entity ? (
          <EntityLink collection={collection} id={id} name={entity.name} />
        ) : (
          `No ${noun.one} in history has this id`
        )
      }
      actions={
        entity && (
          <a
            href={`${buildAdminCollectionPath(collection, "erase")}/subject-access?${new URLSearchParams({ id })}`}
            className={getButtonClass()}
          >
            Download their data
          </a>
        )
      }
      description={
        entity ? `Id ${id}` : "If a held snapshot or a run's notice has it, you can still erase it."
      }
    >
      <ActionForm
        key={id}
        action={eraseEntity}
        hidden={{ collection, id }}
        className="grid gap-3"
        submitLabel="Erase permanently"
        tone="danger"
      >
        <ul className="grid list-disc gap-1 pl-5">
          <li>Every value and change of theirs is deleted, from held snapshots and the disk too.</li>
          <li>Later syncs and imports leave this id out.</li>
          <li>The audit log keeps that it happened, and not who they were.</li>
          <li>Their name, email and id become “(erased)” where others have them as a manager or author.</li>
          <li>It does not reach the source itself, or earlier backups and exports.</li>
        </ul>
        {linkedEntities.map(({ context, entity: linked }) => {
          const target = JSON.stringify([context.collection.name, linked.id]);
          const label = `Also erase ${linked.name} (id ${linked.id}) from ${context.collection.name}`;
          return <CheckField key={target} name="linked" value={target} label={label} />;
        })}
        <div className="max-w-xs">
          <TextField name="typed" label="Type their id to confirm" autoComplete="off" required />
        </div>
      </ActionForm>
    </Panel>
  );
}
