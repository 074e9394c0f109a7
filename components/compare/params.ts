import { createLoader, type inferParserType, parseAsString } from "nuqs/server";
import { createPathBuilder, parseAsDay, parseAsPage } from "#components/ui/url-params.ts";

const compareParams = { from: parseAsDay, to: parseAsDay, field: parseAsString, page: parseAsPage };
export type CompareParams = inferParserType<typeof compareParams>;

export const loadCompareParams = createLoader(compareParams);
export const buildComparePath = createPathBuilder(compareParams, "compare");
