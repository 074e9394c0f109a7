import { commandLine } from "#lib/auth/viewer.ts";
import { quoteShellArgument } from "#lib/errors.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { listLinkedEntities } from "#lib/queries/links/link-keys.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";

/** Returns the commands that erase the records which are linked to `id`. Call it before `id` is erased. */
export async function listLinkedCommands(
  services: QueryServices,
  name: string,
  id: string,
): Promise<string[]> {
  const context = await openQueryContext(services, commandLine, name);
  const entity = await findEntity(context, id.trim());
  return (entity ? await listLinkedEntities(services, context, entity) : []).map(
    (linked) =>
      `fieldtrail erase ${[linked.context.collection.name, linked.entity.id].map(quoteShellArgument).join(" ")} --yes`,
  );
}
