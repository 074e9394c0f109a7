import { z } from "zod";
import { baseUrlSchema } from "#lib/connectors/manifest.ts";

export const settingsSchema = z.object({
  tenantId: z
    .string()
    .trim()
    .toLowerCase()
    .regex(
      /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d-]+(\.[a-z\d-]+)+)$/,
      "The tenant ID is a GUID, or a domain such as contoso.onmicrosoft.com.",
    ),
  clientId: z.string().trim().pipe(z.guid("The application (client) ID is a GUID.")),
  baseUrl: baseUrlSchema.default("https://graph.microsoft.com"),
});
export type EntraConfig = z.infer<typeof settingsSchema>;
