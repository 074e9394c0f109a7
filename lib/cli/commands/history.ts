import { Option } from "commander";
import { findField } from "#lib/catalog/catalog.ts";
import { type Column, createPagedStream, createRowStream, type RowStream } from "#lib/exports/row-stream.ts";
import { listChanges } from "#lib/queries/changes/list-changes.ts";
import { POPULATIONS, type Population } from "#lib/queries/entities/entity-filter.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { type EntityRow, listEntities } from "#lib/queries/entities/list-entities.ts";
import { sortFieldsByKey } from "#lib/queries/field-order.ts";
import { resolveTimeRange } from "#lib/queries/inputs.ts";
import type { Listing } from "#lib/queries/listing.ts";
import {
  MOVEMENT_POPULATIONS,
  type MovementPopulation,
} from "#lib/queries/movements/count-movements-by-day.ts";
import { listMovements } from "#lib/queries/movements/list-movements.ts";
import type { RegisterCommands } from "../cli.ts";
import { createKnownOnOption, createTimeOption } from "../date-options.ts";
import { openCollection } from "../open-collection.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";

function createPopulationOption(choices: readonly string[]): Option {
  return new Option("--population <population>", "who counts; pages show the employed")
    .choices(choices)
    .default("listed");
}

/** Returns the stream of a listing's public records, with one column per key. */
function toRecordStream<Row>(
  { record, toRecord }: { record: { shape: object }; toRecord(row: Row): Record<string, unknown> },
  listing: Listing<Row>,
): RowStream {
  return createPagedStream(Object.keys(record.shape), async function* () {
    for await (const rows of listing.stream()) yield rows.map(toRecord);
  });
}

type ListingOptions = { knownOn?: string; format: Format };
type HistoryOptions = ListingOptions & { entity?: string; field?: string; since?: string; until?: string };
type MovementOptions = ListingOptions & { population: MovementPopulation };
type RosterOptions = ListingOptions & { asOf?: string; population: Population };

export const registerHistory: RegisterCommands = (program, cli) => {
  program
    .command("history <name>")
    .description("list a collection's changes, oldest first")
    .option("--entity <id>", "only the changes of this entity")
    .option("--field <field>", "only the changes to this field")
    .addOption(createTimeOption("--since", "from the start of this day"))
    .addOption(createTimeOption("--until", "to the end of this day"))
    .addOption(createKnownOnOption())
    .addOption(createFormatOption())
    .action(async (name: string, { entity, field, since, until, knownOn, format }: HistoryOptions) => {
      const context = await openCollection(cli, name, knownOn);
      if (entity !== undefined && !(await findEntity(context, entity.trim())))
        cli.printMessage(`${name} has no entity with the id "${entity}".`);
      const range = resolveTimeRange(context, { from: since, to: until });
      if (since && until && range.since > range.until)
        cli.printMessage(`--since (${since}) is after --until (${until}).`);
      const changes = listChanges(context, {
        entityId: entity === undefined ? [] : [entity.trim()],
        field: field === undefined ? [] : [findField(context.fields, field).name],
        from: since,
        to: until,
        openings: true,
        order: "id",
      });
      await printRows(cli, toRecordStream(listChanges, changes), format);
    });

  program
    .command("movements <name>")
    .description("list who joined, left and returned")
    .addOption(createPopulationOption(MOVEMENT_POPULATIONS))
    .addOption(createKnownOnOption())
    .addOption(createFormatOption())
    .action(async (name: string, { population, knownOn, format }: MovementOptions) => {
      const movements = listMovements(await openCollection(cli, name, knownOn), {
        population,
        order: "id",
      });
      await printRows(cli, toRecordStream(listMovements, movements), format);
    });

  program
    .command("roster <name>")
    .description("list each entity's values, now or on a date")
    .addOption(createTimeOption("--as-of", "at the end of this day"))
    .addOption(createPopulationOption(POPULATIONS))
    .addOption(createKnownOnOption())
    .addOption(createFormatOption())
    .action(async (name: string, { knownOn, format, ...filter }: RosterOptions) => {
      const context = await openCollection(cli, name, knownOn);
      const columns: Column<EntityRow>[] = [
        { header: "entity_id", getValue: ({ id }) => id },
        ...sortFieldsByKey(context).map((field, index) => ({
          header: field.name,
          getValue: ({ values }: EntityRow) => values[index] ?? "",
        })),
      ];
      await printRows(
        cli,
        createRowStream(columns, listEntities(context, filter).stream, listEntities.toRecord),
        format,
      );
    });
};
