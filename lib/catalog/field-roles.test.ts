import { expect, test } from "vitest";
import { buildStatusChoice, classifyStatus, isEmployedStatus } from "./employment-status.ts";
import { resolveRoleIds } from "./field-roles.ts";
import { inferFieldType } from "./field-types.ts";

const resolveRoles = (names) =>
  resolveRoleIds(
    names.map((name, index) => ({ id: index + 1, name, policy: "tracked" })),
    { isStaff: true },
  );

test("choosing among the current statuses keeps the default rule for other statuses", () => {
  const resolve = (display) => resolveRoleIds([{ id: 1, name: "Status" }], { isStaff: true, display });
  const choice = buildStatusChoice(resolve(), ["Active", "Retired", "T"], ["Active", "Retired"]);
  const statuses = ["Active", "Retired", "T", "Terminated", "Leave"];
  expect(statuses.filter((status) => isEmployedStatus(resolve(choice), status))).toEqual([
    "Active",
    "Retired",
    "Leave",
  ]);
});

test.each([
  [
    "Status",
    "employed",
    "A,L,P,3,1,Y,Active,A - Active,On Leave,Active - Termination Pending,aktiv,Activo,在籍",
  ],
  [
    "Status",
    "not-employed",
    "T,I,0,N,false,T - Terminated,Voluntary Termination,Inactive,Withdrawn,ausgetreten,Baja,退職",
  ],
  ["Status", "employed", "Pending Termination,Termination Pending,Maternity,Baja médica,Férias"],
  ["Status", "not-employed", "Future Hire,Not Started,No Show,Hire Rescinded,End of Contract,Ehemalig"],
  ["Status", "employed", "a,Inactive - Leave,Inactive (On Leave),Baja temporal,En activité"],
  ["Status", "not-employed", "t,Contract Ended,Sorti(e),Baja voluntaria,Pre-boarding"],
  [
    "Status",
    "not-employed",
    "Left - Failed Probation,Did not return from leave,Termination - Long Term Disability,Voluntary Termination - Absent",
  ],
  ["Status", "employed", "Inactive - Maternity Leave,Inactive - FMLA,Resigned - Serving Notice"],
  [
    "Status",
    "not-employed",
    "Past Employee,No longer employed,Never Started,Inactive - did not return from leave",
  ],
  ["Status", "employed", "Short-Term Disability,Absent,In forza,Tjänstledig"],
  ["Status", "not-employed", "Ceased,Absconding,Contract Expired,No Longer Active,Desvinculado,Ayrıldı"],
  ["Status", "neutral", "Full-Time,Regular,Contractor,Non cadre,Employé"],
  ["Status", "unknown", "Z9,2,R,Limbo"],
  ["Is Active", "employed", "T,TRUE,Ja"],
  ["Is Active", "not-employed", "F,No,0"],
  ["Terminated", "employed", "N,false,0"],
  ["Terminated", "not-employed", "Y,T,1"],
])("reads values of the field %s as %s: %s", (name, meaning, values) => {
  const roles = resolveRoleIds([{ id: 1, name }], { isStaff: true });
  expect(values.split(",").filter((value) => classifyStatus(roles, value) !== meaning)).toEqual([]);
});

test.each([
  ["t", ["employed"]],
  ["t,f", ["employed", "not-employed"]],
  ["T,F", ["employed", "not-employed"]],
  ["a,t,t", ["employed", "not-employed", "not-employed"]],
  ["T", ["not-employed"]],
])("reads a status column of the letters %s as %j", (text, meanings) => {
  const values = text.split(",");
  const roles = resolveRoleIds([{ id: 1, name: "Status", type: inferFieldType("Status", values) }], {
    isStaff: true,
  });
  expect(values.map((value) => classifyStatus(roles, value))).toEqual(meanings);
});

test.each([
  ["pay", ["Stundenlohn", "Salaire brut", "Salário base", "Оклад", "기본급"]],
  ["pay", ["Regular Pay Rate Amount", "Total Base Pay Annualized - Amount", "ANNUAL_RT"]],
  ["department", ["Abteilung", "Département", "部署", "Home Department Description", "DEPTID"]],
  ["manager", ["Führungskraft", "Responsable hiérarchique", "Jefe directo", "Worker's Manager"]],
  ["manager", ["Reports To Associate ID", "Line Manager Email", "MANAGER_PERSON_NUMBER", "mgr_id"]],
  ["status", ["ASSIGNMENT_STATUS_TYPE", "Employee Status Code"]],
  ["pay", ["Salary (USD)", "Bruttomonatsgehalt", "Salario bruto anual", "Fixed salary"]],
  ["status", ["Lifecycle status", "Currently Active"]],
  ["hireDate", ["Anstelldatum", "Employment Details Hire Date"]],
  ["terminationDate", ["Termination Date - All"]],
  ["manager", ["Manager(s)", "Manager User Sys ID", "Supervisor's Name (First Last)"]],
  ["currency", ["Total Base Pay - Currency", "Compensation currency"]],
  ["payPeriod", ["Total Base Pay - Frequency", "Compensation time period", "Salary interval"]],
  ["fte", ["Beschäftigungsgrad in %", "Taux d'activité"]],
  ["manager", ["Supervisor Name (Last Suffix, First MI)", "Responsable N+1", "Manager - Level 01"]],
  ["manager", ["Supervisor's Employee ID", "Supervisor_Primary"]],
  ["terminationReason", ["Event Reason", "Status Reason", "Motif de départ", "Art der Kündigung"]],
  ["title", ["Job"]],
  ["hireDate", ["Anstellungsdatum", "Last Hire", "In dienst", "Hire Date (MM/DD/YYYY)"]],
  ["terminationDate", ["Terminated On", "Last Day of Employment", "Uit dienst", "Austritt am"]],
  [undefined, ["Salary (previous)", "Emergency Contact: Email", "Manager - Level 02"]],
  [undefined, ["Service", "Time Period", "Frequency"]],
  ["terminationDate", ["ACTUAL_TERMINATION_DATE"]],
  [undefined, ["Bonus", "Lohnsteuer", "Years of service", "Is Manager", "Manager Last Name", "Position ID"]],
  [undefined, ["Marital Status", "Status Date", "Projected Termination Date", "Pay Group", "Home City"]],
])("proposes the role %s for the fields %j", (role, names) => {
  for (const name of names) expect(resolveRoles([name]).single, name).toEqual(role ? { [role]: 1 } : {});
});

test("a payroll status does not decide beside another status", () => {
  expect(resolveRoles(["Status", "Payroll Status"]).single).toEqual({ status: 1 });
});

test("proposes Service as the department among French names", () => {
  expect(resolveRoles(["Service", "Prénom"]).single.department).toBe(1);
});

test.each([
  ["manager", "Reports To Associate ID", "Reports To Name"],
  ["department", "Home Department Description", "Home Department Code"],
  ["department", "Department", "Home Department Description"],
  ["department", "Home Department Description", "Division"],
  ["department", "Department Name", "Department Code"],
  ["department", "Dept", "Department ID"],
  ["location", "Location Name", "Location Code"],
  ["manager", "Manager ID", "Manager Name"],
  ["pay", "Festgehalt", "Stundenlohn"],
  ["pay", "Fixgehalt", "Stundenlohn"],
  ["hireDate", "Entry Date", "Start Date"],
  ["payPeriod", "Total Base Pay - Frequency", "Pay Rate Type"],
  ["payPeriod", "Regular Pay Rate Description", "Pay Frequency"],
  ["secondPay", "Base Rate", "Annual Salary"],
  ["status", "HR_STATUS", "EMPL_STATUS"],
])("gives the role %s to %s rather than %s, in either column order", (role, expected, other) => {
  expect(resolveRoles([expected, other]).single[role]).toBe(1);
  expect(resolveRoles([other, expected]).single[role]).toBe(2);
});

test.each([
  [
    ["Name", "Vorname"],
    [2, 1],
  ],
  [["Name", "First Name"], [1]],
  [
    ["Apellidos", "Nombre"],
    [2, 1],
  ],
  [
    ["Nombre", "Primer apellido", "Segundo apellido"],
    [1, 2, 3],
  ],
  [
    ["First name (legal)", "Legal Name - Last Name"],
    [1, 2],
  ],
  [["Manager Name", "Payroll Name"], [2]],
  [["Last Name", "Preferred First Name", "Full Name"], [3]],
  [
    ["Legal_Name_-_Last_Name", "Preferred/First Name"],
    [2, 1],
  ],
  [
    ["名", "姓"],
    [2, 1],
  ],
])("builds the name from the fields %j as %j", (names, expected) => {
  expect(resolveRoles(names).name).toEqual(expected);
});

test.each([
  ["Dział", "department"],
  ["Przełożony", "manager"],
  ["メールアドレス", "email"],
  ["Supervisor #", "manager"],
  ["Nom du responsable", "manager"],
  ["Status as of 1/31/2024", "status"],
  ["Part Time %", "fte"],
  ["DOL", "terminationDate"],
  ["Job #", undefined],
  ["Salary %", undefined],
])("gives %s the role %s", (name, role) => {
  expect(Object.keys(resolveRoles([name]).single)[0]).toBe(role);
});
