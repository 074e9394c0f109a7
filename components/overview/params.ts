import { createLoader, parseAsStringLiteral } from "nuqs/server";
import { RANGE_PRESETS } from "#lib/queries/periods.ts";

export const loadOverviewParams = createLoader({ range: parseAsStringLiteral(RANGE_PRESETS) });
