import { createLoader, type inferParserType, parseAsBoolean, parseAsStringLiteral } from "nuqs/server";
import { createPathBuilder, parseAsPage } from "#components/ui/url-params.ts";
import { CHECKS } from "#lib/quality/finding.ts";

const qualityParams = {
  check: parseAsStringLiteral(CHECKS),
  dismissed: parseAsBoolean.withDefault(false),
  page: parseAsPage,
};
export type QualityParams = inferParserType<typeof qualityParams>;

export const loadQualityParams = createLoader(qualityParams);
export const buildQualityPath = createPathBuilder(qualityParams, "quality");
