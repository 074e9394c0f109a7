/** Decides whether a status value means that a person is employed. */
import { z } from "zod";
import type { FieldType } from "./catalog.ts";
import { compileNamePattern, splitNameIntoWords } from "./name-patterns.ts";

const statusCodesSchema = z.enum(["status", "flag", "negated-flag", "none"]);
type StatusCodes = z.infer<typeof statusCodesSchema>;

export const statusRulesSchema = z.object({
  /** The values that an admin has marked. They override every other rule. */
  notEmployed: z.array(z.string()),
  employed: z.array(z.string()).default([]),
  /** A status that starts with one of these, in any letter case, is not employed. */
  endings: z.array(z.string()),
  /**
   * How codes are read. In a `flag` field such as "Active", `T` is true and not terminated. In a `negated-flag`
   * field such as "Terminated", true is not employed. `none` is a choice that an admin made in release 0.1.0,
   * which lists every status that is not employed.
   */
  statusCodes: statusCodesSchema.default("status"),
  /** The `statusCodes` of earlier and secondary status fields, by field id. An `action` field has events such as `TER`. */
  otherStatusCodes: z.record(z.string(), statusCodesSchema.or(z.literal("action"))).default({}),
});
export type StatusRules = z.infer<typeof statusRulesSchema>;

/** `neutral` is understood but says nothing about employment: an empty value, or a type such as "Full-time". */
export type StatusMeaning = "employed" | "not-employed" | "neutral" | "unknown";

const DEFAULT_ENDINGS =
  "inactive,not active,terminated,termed,separated,dismissed,former,resigned,retired,deceased".split(",");

/** These are on leave or have given notice, but start with an ending. */
const STILL_EMPLOYED =
  /^inactive\W+(on )?(\w+ )?(leave|loa|fmla|disability|furlough|suspended)\b|^resigned\W+(serving|on|in) notice/i;
const TRUE_WORD = /^(y|yes|true|1|1 0|x|j|ja|oui|si|sim|tak|wahr|vrai|да|是)$/;
const FALSE_WORD = /^(n|no|false|0|0 0|nein|non|nao|nee|nej|nie|falsch|faux|нет|否)$/;
const MAX_CODE_LENGTH = 6;
/** Tested in order, so that "Active - Termination Pending" is employed. */
const MEANINGS: readonly (readonly [StatusMeaning, RegExp])[] = [
  ["not-employed", /^left\b|\bcontract expired\b|\b(not|no|failed to) return\b|\bfailed probation\b/],
  [
    "employed",
    compileNamePattern({
      // ADP and PeopleSoft use A, L (leave), P (paid leave) and S (suspended). SAP uses 3.
      wholeNames: `[alps3], act, (active|current|employed|working)( .*)?, hired, rehired?, aktiv\\w?, actif, ac?tiv[oa], attivo,
        actief, in dienst, aktywny, alta, trabalhando, ferias, en poste, present, en activite, en activo, vigente, (on )?(short|long) term disability,
        abwesend, absent, работает, 在籍中?, 在職中?, 在职, 休職中?, 재직중?, 휴직중?, in service, on (roll|assignment), new hire,
        in forza, in servizio, anstalld, ansatt, zatrudniony, aktif, aktivni, em atividade, 育休, 産休, 出向`,
      phrases: `leave, loa, furlough\\w*, suspended, sabbatical, notice, probation\\w*, [mp]aternity, (pending|future) term(ination)?,
        term(ination)? pending, elternzeit, auszeit, freigestellt, seconded, secondment, mutterschutz, ruhend, beurlaubt, conge, excedencia, baja (medica|temporal|it|por [mp]aternidad), afastado,
        suspendu, licencia, vacaciones, incapacidad, licenca, arret maladie, maternita, aspettativa, \\w*krank, (tjanst|foraldra)ledig`,
    }),
  ],
  [
    "not-employed",
    compileNamePattern({
      wholeNames: `[ti], ter, term( (in)?vol\\w*)?, trm, retirement, resignation, austritt, (not|no longer) (employed|active), non active, (ex|past) employee, death, separation, avslutad, demissionnaire,
        alumni, gone, ended, deleted, (de )?baja, inaktiv\\w?,
        inactif, inactief, inac?tiv[oa], nieaktywny, sorti( )?e?, parti, cessato, uit dienst, уволена?, (退職|離職)(済み?|者)?, 退社, 解雇, 已?(离职|退休), 퇴사, 퇴직,
        ceased, departed, exit, terminad[oa], retirad[oa], egresad[oa], desvinculad[oa], rescindid[oa], aposentad[oa], fall?ecid[oa], licenciee?, demission,
        dimess[oa], licenziat[oa], entlassen, verstorben, beendet, slutat, sluttet, fratradt, ayrildi, pasif, ukoncen, kilepett`,
      phrases: `terminat(?!ing)\\w+, inactive, resigned, retired, deceased, separated, leaver, withdrawn, exited, offboarded, laid off, layoff, fired, quit, retiree, discharged, deactivated, pre (hire|boarding|start),
        (future|pending) (hire|start(er)?), (not|not yet|never) (started|hired), offer accepted, no show, rescinded, abscond(ed|ing), relieved, redundant, end of contract, contract ended,
        ehemalig\\w*, ausgetreten, ausgeschieden, gekundigt, rentner, desligad[oa], demitid[oa], cesad[oa], zwolniony,
        baja (definitiva|voluntaria), finiquitad[oa], despedid[oa], jubilad[oa], retraitee?`,
    }),
  ],
  [
    "neutral",
    compileNamePattern({
      phrases: `(full|part) time, ft, pt, regular, permanent, temporary, temp, fixed term, contract(or)?, intern, seasonal, casual, salaried, hourly,
        exempt, freelance, apprentice, consultant, per diem, onboarding, vollzeit, teilzeit, cdi, cdd,
        cadre, employee?, agent de maitrise, ouvrier, confirmed`,
      wholeNames: "试用期?, 正式",
    }),
  ],
];

export function detectStatusCodes(fieldName: string, type: FieldType): StatusCodes {
  const words = splitNameIntoWords(fieldName);
  if (/^(is )?(inactive|terminated|termed|left)\b/.test(words)) return "negated-flag";
  const hasFlagName = /^(is )?(active|aktiv|actif|activo|employed)\b(?! status)/.test(words);
  return hasFlagName || type === "boolean" ? "flag" : "status";
}

/** `codes` is undefined if there is no status field. */
export function resolveStatusRules(
  codes: StatusCodes | undefined,
  choice: Partial<Pick<StatusRules, "notEmployed" | "employed" | "endings">>,
  otherStatusCodes: StatusRules["otherStatusCodes"] = {},
): StatusRules {
  if (!codes) return { notEmployed: [], employed: [], endings: [], statusCodes: "status", otherStatusCodes };
  return {
    notEmployed: choice.notEmployed ?? [],
    employed: choice.employed ?? [],
    endings: choice.endings ?? DEFAULT_ENDINGS,
    statusCodes: choice.notEmployed && !choice.employed ? "none" : codes,
    otherStatusCodes,
  };
}

const ENDING_ACTION =
  /^(ter|term|trm|(\w+ )?terminat(e|ed|ion)( with \w+)?|retire(d|ment)|resign(ed|ation)|austritt)$/i;
const STARTING_ACTION = /\b(hir|reh|(re)?hired?|(wieder)?eintritt|(wieder)?einstellung)\b/i;

/**
 * Replaces a code that `rules` would misread in the field `fieldId`, such as the `Y` of a "Terminated" flag. An action
 * is a status only if it ends employment. Returns undefined for one that neither ends nor starts it.
 */
export function translateStatus(rules: StatusRules, fieldId: number, value: string): string | undefined {
  const codes = rules.otherStatusCodes[fieldId];
  if (codes === "action")
    return ENDING_ACTION.test(value) ? value : STARTING_ACTION.test(value) ? "" : undefined;
  if (!codes || codes === rules.statusCodes || value.length > MAX_CODE_LENGTH) return value;
  const meaning = getDefaultMeaning(value, codes);
  if (meaning === "unknown" || meaning === getDefaultMeaning(value, rules.statusCodes)) return value;
  return meaning === "not-employed" ? "Inactive" : "Active";
}

function getDefaultMeaning(status: string, codes: StatusCodes): StatusMeaning {
  if (codes === "none") return "employed";
  const words = splitNameIntoWords(status);
  const isFlag = codes !== "status";
  const isTrue = TRUE_WORD.test(words) || (isFlag && words === "t");
  if (isTrue || FALSE_WORD.test(words) || (isFlag && words === "f"))
    return isTrue === (codes === "negated-flag") ? "not-employed" : "employed";
  // In "L - Leaver", the description decides before the code.
  const [, code, description] = /^(\w) (.+)/.exec(words) ?? [];
  const candidates = code && description ? [description, code] : [words];
  return (
    candidates.flatMap((text) => MEANINGS.find(([, pattern]) => pattern.test(text))?.[0] ?? [])[0] ??
    "unknown"
  );
}

/** A rebuild classifies a few distinct values millions of times. */
const cachedMeanings = new WeakMap<StatusRules, Map<string, StatusMeaning>>();

export function classifyStatus(rules: StatusRules, status: string): StatusMeaning {
  return cachedMeanings
    .getOrInsertComputed(rules, () => new Map())
    .getOrInsertComputed(status, () => {
      if (!status) return "neutral";
      if (rules.notEmployed.includes(status)) return "not-employed";
      if (rules.employed.includes(status)) return "employed";
      if (rules.statusCodes !== "none" && STILL_EMPLOYED.test(status)) return "employed";
      if (rules.endings.some((prefix) => status.toLowerCase().startsWith(prefix))) return "not-employed";
      return getDefaultMeaning(status.slice(0, 100), rules.statusCodes);
    });
}

/** A status that is not understood counts as employed, and is reported to the admin. */
export function isEmployedStatus(rules: StatusRules, status: string): boolean {
  return classifyStatus(rules, status) !== "not-employed";
}

/** Returns the choice under which exactly the `employed` among the `offered` statuses count. Others are unaffected. */
export function buildStatusChoice(
  rules: StatusRules,
  offered: readonly string[],
  employed: readonly string[],
): Pick<StatusRules, "notEmployed" | "employed"> {
  const isUnaffected = (status: string): boolean => !offered.includes(status);
  return {
    notEmployed: [
      ...rules.notEmployed.filter(isUnaffected),
      ...offered.filter((status) => !employed.includes(status)),
    ],
    // A neutral status stays neutral, so that hire and termination dates still apply to it.
    employed: [
      ...rules.employed.filter(isUnaffected),
      ...employed.filter((status) => classifyStatus(rules, status) !== "neutral"),
    ],
  };
}
