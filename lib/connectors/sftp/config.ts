import { z } from "zod";
import { fileSettingsSchema } from "#lib/connectors/file-settings.ts";

const PORT_MESSAGE = "--port must be an integer from 1 to 65535.";
const QUIET_PERIOD_MESSAGE = "--quiet-period must be from 0 to 600 seconds.";

export const settingsSchema = fileSettingsSchema.extend({
  host: z
    .string()
    .regex(/^[\w.:-]+$/, "--host takes a host name or an IP address, without a scheme, user or path."),
  port: z.coerce
    .number(PORT_MESSAGE)
    .int(PORT_MESSAGE)
    .min(1, PORT_MESSAGE)
    .max(65_535, PORT_MESSAGE)
    .default(22),
  user: z.string().min(1),
  hostKey: z
    .string()
    .trim()
    .regex(
      /^SHA256:[A-Za-z\d+/]{43}=?$/,
      "--host-key takes the server's fingerprint, which starts with SHA256:. Ask the server's operator for it, or run `ssh-keyscan HOST | ssh-keygen -lf -` on a network that you trust.",
    )
    .transform((fingerprint) => fingerprint.replace(/=$/, "")),
  path: z.string().min(1),
  quietPeriod: z.coerce
    .number(QUIET_PERIOD_MESSAGE)
    .min(0, QUIET_PERIOD_MESSAGE)
    .max(600, QUIET_PERIOD_MESSAGE)
    .default(30),
});
export type SftpConfig = z.infer<typeof settingsSchema>;
