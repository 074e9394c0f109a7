import { expect, test } from "vitest";
import { detectTerminationType } from "./termination-types.ts";

test.each([
  [
    "voluntary",
    "Eigenkündigung,Kündigung durch Arbeitnehmer,Démission,Baja voluntaria,Jubilación,Job abandonment,V,Kündigung durch Mitarbeitende",
  ],
  ["involuntary", "Kündigung durch Arbeitgeber,Licenciement économique,Despido,Baja no voluntaria,I,Let go"],
  [
    "voluntary",
    "Resigned - restructuring,Dissatisfied with performance review,Retiring,Kündigung AN,Pedido de demissão",
  ],
  [
    "involuntary",
    "Resigned in lieu of dismissal,Lack of work,Downsizing,Kündigung AG,Demissão sem justa causa",
  ],
  ["unclassified", "Aufhebungsvertrag,Rupture conventionnelle,End of contract,Different manager"],
])("classifies as %s: %s", (type, reasons) => {
  expect(reasons.split(",").filter((reason) => detectTerminationType(reason) !== type)).toEqual([]);
});
