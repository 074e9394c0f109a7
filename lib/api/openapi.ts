import { z } from "zod";
import packageJson from "../../package.json" with { type: "json" };
import { ENDPOINTS, type Endpoint } from "./endpoints.ts";
import { listParameters } from "./parameters.ts";

const problemSchema = z.object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() });

function toSchemaObject(schema: z.ZodType): object {
  const { $schema, ...schemaObject } = z.toJSONSchema(schema);
  return schemaObject;
}

function describePathParameter(name: string, description: string): object {
  return { name, in: "path", required: true, description, schema: { type: "string" } };
}

function describeOperation({ path, operationId, summary, input, response }: Endpoint): object {
  return {
    operationId,
    summary,
    parameters: [
      describePathParameter("name", "The collection. Percent-encode a `/` in it."),
      ...(path.includes("{id}") ? [describePathParameter("id", "The entity id.")] : []),
      ...listParameters(input).map(({ name, required, schema: { description, ...schema } }) => ({
        name,
        in: "query",
        required,
        description,
        schema,
      })),
    ],
    responses: {
      200: { description: "Success.", content: { "application/json": { schema: toSchemaObject(response) } } },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

export function buildOpenApiDocument(): object {
  return {
    openapi: "3.1.0",
    info: {
      title: "Fieldtrail",
      version: packageJson.version,
      description: "Read-only access to field history.",
    },
    servers: [{ url: "/api/v1" }],
    security: [{ token: [] }],
    paths: Object.fromEntries(
      ENDPOINTS.map((endpoint) => [
        `/collections/{name}/${endpoint.path}`,
        { get: describeOperation(endpoint) },
      ]),
    ),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Problem: {
          description: "RFC 9457 problem details.",
          content: { "application/problem+json": { schema: toSchemaObject(problemSchema) } },
        },
      },
    },
  };
}
