/** The Slack channels and webhooks that alerts may go to. Only the operator sets them, in FIELDTRAIL_DESTINATIONS. */
import { z } from "zod";
import { grantsSchema } from "#lib/auth/grants.ts";
import { isLoopbackHost } from "#lib/connectors/loopback.ts";

/** The destination of a subscription that goes to the subscriber's own address. */
export const EMAIL_DESTINATION = "email";

const commonShape = {
  url: z.string().refine((text) => {
    const url = URL.parse(text);
    if (!url || url.username || url.password) return false;
    return url.protocol === "https:" || (url.protocol === "http:" && isLoopbackHost(url.hostname));
  }, "must be an https:// address without credentials"),
  /** The categories of restricted fields that its readers may learn about. */
  restricted: grantsSchema.shape.restricted.default(false),
  /** Whether a subscriber may include rows. */
  rows: z.boolean().default(false),
};

const destinationSchema = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ ...commonShape, type: z.literal("slack") }),
    z.strictObject({
      ...commonShape,
      type: z.literal("webhook"),
      secret: z
        .string("is required")
        .regex(
          /^whsec_([A-Za-z\d+/]{4}){8,}([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/,
          "must be whsec_ and then the output of `openssl rand -base64 32`",
        ),
    }),
  ],
  "must be slack or webhook",
);
export type Destination = z.infer<typeof destinationSchema>;

export const destinationsSchema = z
  .string()
  .transform((json, context): unknown => {
    try {
      return JSON.parse(json);
    } catch {
      context.addIssue('must be JSON such as {"#people-ops":{"type":"slack","url":"https://…"}}');
      return z.NEVER;
    }
  })
  .pipe(z.record(z.string(), destinationSchema))
  .transform((destinations) => new Map(Object.entries(destinations)))
  .refine(
    (destinations) => !destinations.has(EMAIL_DESTINATION),
    `must not use the name "${EMAIL_DESTINATION}"`,
  );
