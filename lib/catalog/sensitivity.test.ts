import { expect, test } from "vitest";
import { classifyField } from "./sensitivity.ts";

const NAMES = {
  "government-id": `SSN, ssn_last4, customNIN1, Social Security No., National Insurance Number, Natl Insurance No, NI Number, Passport #,
    customTaxFileNumber1, taxId, Driver's License, driverLicenseNumber, Visa Expiry, nationalid, Tax Number, Soc Sec No, SS#`,
  bank: "IBAN, Bank Account, bank_name, Sort Code, Routing #, Account Number, Direct Deposit, companyCreditCard",
  pay: `Base, Hourly, Salary, annual_salary, BASESALARY, Pay Rate, payRate, Hourly Rate, Bonus %, Total Comp, Compa-Ratio, OTE,
    stockOptions, Wages, Jahresgehalt, 401(k) - Status, Overtime Rate, Pay Grade, Training Allowance, Gross, Annual Base`,
  demographics: `gender, Sex, birthday, DOB, Date of Birth, birthdate, Age, Ethnicity, Race/Ethnicity, Marital Status,
    Veteran Status, Religion, Nationality, Political Party, Union Membership, Geburtsdatum, Employee Age`,
  health: "Allergies, dietaryRestrictions, Disability, Medical Conditions, Vaccination Status, Blood Type",
  contact: `phone, Phone Number, mobilePhone, Mobile, Cell, Home Email, Personal E-mail, address, Address Line 1, address2,
    Home Address, Zip, Postcode, Emergency Contact, Home Office Phone, Dependents, Spouse Name`,
  other: "Password, Background Check, Disciplinary Notes",
  none: `title, Job Title, state, party, type, district, City, Country, Location, Status, Name, Email, Work Email,
    Email Address, Work Phone, Office Phone, Phone Extension, Office Address, IP Address, Hire Date, Manager,
    Department, Cost Center, Employee Number, Payroll ID, Security, Sector, Stage, Page, Business Unit, Using, Essex,
    Trace ID, Bank Holiday Calendar, Health and Safety Training, Holiday Allowance, Benefits Manager, Account Owner,
    Account Manager, Amount, Rating, Conversion Rate, Company, contact_form, url, twitter, Shirt Size, Grade, Level,
    Headquarters Location, Work Anniversary, Key Card Number, FTE, Team, Preferred Name, Badge ID, Mobile Team`,
};

test.each(Object.entries(NAMES))("classifies field names as %s", (sensitivity, list) => {
  const results = list.split(/,\s+/).map((name) => [name, classifyField({ names: [name] }) ?? "none"]);
  expect(results.filter(([, result]) => result !== sensitivity)).toEqual([]);
});

test("classifies a field by its type or parent table when its name is neutral", () => {
  expect(classifyField({ names: ["Holiday Allowance"], type: "currency" })).toBe("pay");
  expect(classifyField({ names: ["Number"], parent: "employeePassports" })).toBe("government-id");
  expect(classifyField({ names: ["Evenings"], type: "phone" })).toBe("contact");
  expect(classifyField({ names: ["Work Phone"], type: "phone" })).toBeUndefined();
  expect(classifyField({ names: ["Department"], type: "list", parent: "jobInfo" })).toBeUndefined();
});
