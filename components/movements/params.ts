import { createLoader, type inferParserType, parseAsBoolean, parseAsStringLiteral } from "nuqs/server";
import { createPathBuilder, parseAsDay, tableParams } from "#components/ui/url-params.ts";
import { MOVEMENT_KINDS } from "#lib/queries/movements/list-movements.ts";

const movementParams = {
  from: parseAsDay,
  to: parseAsDay,
  recordedFrom: parseAsDay,
  recordedTo: parseAsDay,
  kind: parseAsStringLiteral(MOVEMENT_KINDS),
  everyone: parseAsBoolean.withDefault(false),
  ...tableParams,
};
export type MovementParams = inferParserType<typeof movementParams>;

export const loadMovementParams = createLoader(movementParams);
export const buildMovementsPath = createPathBuilder(movementParams, "changes/movements");
