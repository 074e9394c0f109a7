import type { ReactNode } from "react";
import type { z } from "zod";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Section } from "#components/ui/section.tsx";
import type { Endpoint } from "#lib/api/endpoints.ts";
import { listParameters, type Parameter } from "#lib/api/parameters.ts";

const COLUMNS = [
  { id: "name", header: "Parameter", className: "font-mono text-xs" },
  { id: "type", header: "Values", className: "text-muted max-sm:whitespace-normal!" },
  { id: "description", header: "Meaning", className: "w-full whitespace-normal! sm:min-w-64" },
];

function describeType(schema: Parameter["schema"]): string {
  if (schema.type === "array") return `${describeType(schema.items as Parameter["schema"])}, repeatable`;
  return schema.enum?.join(" | ") ?? schema.format ?? `${schema.type}`;
}

export function EndpointReference({
  endpoint: { path, summary, input, response },
}: {
  endpoint: Endpoint;
}): ReactNode {
  const rowKeys = Object.keys((response.shape.data as z.ZodArray<z.ZodObject>).element.shape);
  const rows = listParameters(input).map(({ name, required, schema }) => ({
    id: name,
    cells: {
      name,
      type: `${describeType(schema)}${required ? ", required" : ""}${typeof schema.default === "number" ? `, default ${schema.default}` : ""}`,
      description: schema.description?.replaceAll("`", ""),
    },
  }));
  return (
    <Section title={summary} description={`GET /api/v1/collections/NAME/${path}`}>
      <DataTable embedded stacked label={`Parameters of ${path}`} columns={COLUMNS} rows={rows} />
      <p className="text-muted">Each row of “data” has {rowKeys.join(", ")}.</p>
    </Section>
  );
}
