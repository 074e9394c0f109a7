import { listLinkedEntities } from "#lib/queries/links/link-keys.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { type EntityPageData, loadEntityPage } from "./entity-page.ts";
import { loadEntityParams } from "./query.ts";

/** Loads the same person's records in linked sources, with the zoom of `entityPage`. */
export async function loadLinkedPages(
  services: QueryServices,
  entityPage: EntityPageData,
): Promise<EntityPageData[]> {
  const { since, until, known } = entityPage.params;
  const params = { ...loadEntityParams(new URLSearchParams()), since, until, known };
  const linkedEntities = await listLinkedEntities(services, entityPage.context, entityPage.history.entity);
  return Array.fromAsync(linkedEntities, async ({ context, entity, fields }) => {
    context.audit.begin({ action: "view", entityId: entity.id, entityKey: entity.key });
    const linkedPage = await loadEntityPage(context, entity, params);
    linkedPage.summary.unshift(...fields);
    await context.audit.finish();
    return linkedPage;
  });
}
