import { z } from "zod";
import { fileSettingsSchema } from "#lib/connectors/file-settings.ts";

export const settingsSchema = fileSettingsSchema
  .pick({
    id: true,
    allowId: true,
    atColumn: true,
    jsonColumn: true,
    ignore: true,
    only: true,
    dateOrder: true,
  })
  .extend({
    url: z.string().refine((text) => {
      const url = URL.parse(text);
      if (!url || !/^postgres(ql)?:$/.test(url.protocol) || url.password || url.search) return false;
      return (
        Boolean(url.username && url.hostname) && url.pathname.length > 1 && !/%(?![\da-f]{2})/i.test(text)
      );
    }, "--url takes postgres://USER@HOST[:PORT]/DATABASE, without a password or parameters. Set the password in PGPASSWORD, and encryption with --tls."),
    query: z.string().trim().min(1),
    tls: z.enum(["verify", "unverified", "off"]).optional(),
  });
export type SqlConfig = z.infer<typeof settingsSchema>;
