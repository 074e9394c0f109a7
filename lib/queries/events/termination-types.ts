/** Classifies a termination as voluntary or involuntary from its reason. */
import { z } from "zod";
import { defineQuery, noParams } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "../query-context.ts";

export const TERMINATION_TYPES = ["voluntary", "involuntary"] as const;
export type TerminationType = (typeof TERMINATION_TYPES)[number];

/** The first match applies, so a type that the reason states outranks the other words in it. */
const TYPE_PATTERNS: [TerminationType, RegExp][] = [
  ["involuntary", /^i$|invol|no[nt]?[- ]?volunta|unfreiwillig/i],
  ["voluntary", /^v$|\bvol(untary|untari[ao]|ontaire)?\b|freiwillig/i],
  // The employee's decision outranks its cause, as in "Resigned - restructuring".
  ["voluntary", /^(resign|quit|dissatisf)(?!.*in lieu)/i],
  [
    "involuntary",
    /dismiss|discharg|\bfired\b|\blet go\b|lay-? ?off|laid off|redundan|restructur|reorgani[sz]|downsiz|closure|lack of work|reduction in|\brif\b|abbau|eliminat|(role|position) ended|misconduct|performance|(for|without) cause|violation|theft|insubordinat|attendance|absentee|(failed|unsuccessful) probation|probation not passed|k(ü|ue)ndigung ag\b|arbeitgeberk|durch (den )?arbeitgeber|(betriebs|verhaltens|personen)bedingt|licenciement|licenziamento|despido|justa causa/i,
  ],
  [
    "voluntary",
    /resign|\bquit|retir|relocat|competitor|career|(another|other|new|better) (job|employ|opportunit|offer|position)|abandon|eigenk(ü|ue)nd|arbeitnehmerk|durch (den )?(arbeitnehmer|mitarbeite)|ruhestand|\brente|k(ü|ue)ndigung an\b|d[eé]mission|dimissioni|pedido de demiss|eigen verzoek|retraite|dimisi[oó]n|renuncia|jubilaci/i,
  ],
  // "Family leave" is the last status of someone whom the source stopped listing, not a reason.
  ["voluntary", /^(?!.*\bleave\b).*(\bpersonal\b|family|study|school|education)/i],
];

/** Returns the type that `reason` has unless an admin overrides it. */
export function detectTerminationType(reason: string): TerminationType | "unclassified" {
  return TYPE_PATTERNS.find(([, pattern]) => pattern.test(reason))?.[0] ?? "unclassified";
}

export function getTerminationType(
  { collection }: QueryContext,
  reason: string,
): TerminationType | undefined {
  const override = collection.display?.terminationTypes?.find((other) => other.reason === reason);
  const type = override?.type ?? detectTerminationType(reason);
  return type === "unclassified" ? undefined : type;
}

const reasonsQuery = defineQuery("queries/list-termination-reasons", {
  params: noParams,
  row: z.object({ reason: z.string() }),
});

/** Lists the stored reasons of one type. */
export async function listTerminationReasons(
  context: QueryContext,
  type: TerminationType,
): Promise<string[]> {
  const rows = await context.select(reasonsQuery, {});
  return rows.map(({ reason }) => reason).filter((reason) => getTerminationType(context, reason) === type);
}
