import { z } from "zod";
import { fileOptionsSchema } from "#lib/connectors/files/options.ts";

export const configSchema = fileOptionsSchema.extend({ path: z.string() });
export type FolderConfig = z.infer<typeof configSchema>;
