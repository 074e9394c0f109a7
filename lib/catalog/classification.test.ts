import { expect, test } from "vitest";
import { getDefaultClassification } from "./classification.ts";
import { classifyValues, isBlockedValue } from "./identifiers.ts";

const NAMES = {
  tracked: `Name, Legal First Name, FIRSTNAME, lastName, Preferred Name, Job Title, Business Title, Position Description, Department,
    Home Department Code, DEPTID, Supervisory Organization, Cost Center - ID, Manager, Reports To Name, Manager Email, SUPERVISOR_ID,
    Location, Work Location, Status, Employment Status, EMPL_STATUS, Worker Type, Hire Date, Original Hire Date, HIRE_DT, Date of Joining,
    Termination Date, FTE %, Work Email, E-Mail, Vorname, Abteilung, Kostenstelle, Eintrittsdatum, Führungskraft, Prénom, Date d'entrée,
    Date entrée, Department Name, Puesto, Fecha de alta, Imię i nazwisko, Dział, Afdeling, 氏名, 部署, 入社日, 姓名, 部门, 부서, Должность,
    Apellidos y Nombre, Status as of 1/31/2024, Emp Code`,
  pending: `CUSTOM01, Notes, Rating, Performance, Termination Reason, City, State, Konto, Amount, Rate, Manager Notes, Status Reason, Field 7,
    Name of School, Leave Type, 備考, Employee (USD), Employer (%), FTE $, Status (Legal), ID Number, Legal ID, Legal Status, Security, Subject, Conta Contábil`,
  restricted: `Regular Rate Amount, YTD Gross, ANNUAL SAL, Stundenlohn, Monatsentgelt, Konfession, Addr1, Student Loan, Salaire brut, Sueldo base,
    Wynagrodzenie, Uurloon, Geboortedatum, 基本給, 生年月日, 基本工资, 연봉, Оклад, Spouse Name, Manager Salary, Personal Email, Title Bonus,
    Salaris, basepay`,
  blocked: `Steueridentifikationsnummer, SV-Nummer, Rentenversicherungsnummer, Numéro de sécurité sociale, NIF, Burgerservicenummer, マイナンバー,
    身份证号, Rekeningnummer, 口座番号, Cuenta bancaria, Employee SSN, N° SS, Titre de séjour, RG, PAN, A/C No, Nr konta, EMPSSN, BANKACCT, Conta`,
};

test.each(Object.entries(NAMES))("classifies field names as %s", (expected, list) => {
  const getState = (name) => {
    const { policy, pending } = getDefaultClassification({ names: [name] });
    return pending ? "pending" : policy;
  };
  expect(list.split(/,\s+/).filter((name) => getState(name) !== expected)).toEqual([]);
});

test.each([
  ["bank", ["DE89 3704 0044 0532 0130 00"]],
  ["bank", ["4111111111111111", "5500005555555559", "4012888888881881", "378282246310005"]],
  ["government-id", ["ABCPE1234F", "AAAPL4321C", "BNZPM2501F"]],
  [
    "government-id",
    ["1 85 01 75 123 456 09", "2 90 02 69 123 457 85", "1 77 03 13 055 458 71", "2 82 04 33 063 459 78"],
  ],
  ["government-id", ["123-45-6789", "123-45-6780", "123-45-6781"]],
  ["government-id", ["44051401359", "02070803628", "90090515836", "92071314764"]],
  ["government-id", ["12345678Z", "00000001R", "87654321X", "11111111H"]],
  [undefined, ["DE89370400440532013001"]],
  [undefined, ["123-45-6789", "x", "y"]],
])("classifies values as %s: %j", async (expected, values) => {
  expect(await classifyValues(values)).toBe(expected);
});

test("does not classify sequential ids of any length", async () => {
  for (const start of [
    "10010100",
    "100101001",
    "9001010001",
    "85010112345",
    "850101123456",
    "1850101123456",
  ]) {
    const ids = Array.from({ length: 6 }, (_, index) => String(Number(start) + index));
    expect(await classifyValues(ids), start).toBeUndefined();
  }
});

test.each([
  ["SSN: 123-45-6789 verified", true],
  ['[{"value":"123-45-6789"}]', true],
  ["Pay to DE89 3704 0044 0532 0130 00 from March", true],
  ["REQ-123-45-6789", false],
  ["+46 123-45-6789", false],
  ["Room DE89 3704 is closed until the end of March", false],
])("finds an SSN or IBAN inside %s: %s", (value, expected) => {
  expect(isBlockedValue(value)).toBe(expected);
});

test("blocks a single SSN or IBAN, but not a phone number or a date", () => {
  const values = ["123-45-6789", "GB82WEST12345698765432", "555-123-4567", "2024-03-09T14:05:06"];
  expect(values.map(isBlockedValue)).toEqual([true, true, false, false]);
});
