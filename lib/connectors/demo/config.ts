import { z } from "zod";

export const configSchema = z.object({ loadedAt: z.int() });
export type DemoConfig = z.infer<typeof configSchema>;
