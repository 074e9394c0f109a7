/** Detects government ids and bank details by their values, in a field of any name. */
import { countrySpecs, isValidIBAN } from "ibantools";
import type { Sensitivity } from "./catalog.ts";

const SSN = /^\d{3}[- ]\d\d[- ]\d{4}$/;
/** An SSN or the start of an IBAN, as a whole value or as a word in text or JSON. A phone number's prefix excludes an SSN. */
const EMBEDDED_IDENTIFIER =
  /(?<![\w./+-]|[\d)] )(\d{3}-\d\d-\d{4})(?![\w/-])|(?<![\w-])[A-Za-z]{2}\d\d ?[A-Za-z\d]{4}/g;
/** Formats that are distinctive without a checksum: US social security, UK national insurance and Indian PAN numbers. */
const UNCHECKED_FORMATS = [SSN, /^[A-CEGHJ-PR-TW-Z]{2}( ?\d\d){3} ?[A-D]$/, /^[A-Z]{3}P[A-Z]\d{4}[A-Z]$/];
/** Excludes most values faster than `EMBEDDED_IDENTIFIER`. */
const IDENTIFIER_HINT = /\d-\d\d-\d{4}|[A-Za-z]{2}\d\d/;
const CARD_NUMBER = /^(4\d|5[1-5]|2[2-7]|3[47]|6[05])\d\d([ -]?\d){11,12}$/;

/** Fewer matches of a format may be data entry errors, and blocking the field would lose its history. */
const MIN_FORMAT_MATCHES = 3;
const MAX_CHECKED_VALUES = 40;
const MAX_MISMATCH_SHARE = 0.15;
/** The highest accepted probability that random values pass a checksum. */
const MAX_FALSE_POSITIVE_RATE = 0.001;

function startsWithIban(text: string): boolean {
  // The country's length excludes most hexadecimal ids before the checksum, which is slow.
  const length = countrySpecs[text.slice(0, 2).toUpperCase()]?.chars;
  if (!length || text.length < length) return false;
  return isValidIBAN(
    text
      .slice(0, 2 * length)
      .replace(/[ -]/g, "")
      .slice(0, length)
      .toUpperCase(),
  );
}

/** True for a value that is never stored outside a field that an admin has unblocked: it contains an SSN or an IBAN. */
export function isBlockedValue(value: string): boolean {
  if (value.length < 11 || !IDENTIFIER_HINT.test(value)) return false;
  EMBEDDED_IDENTIFIER.lastIndex = 0;
  for (let match = EMBEDDED_IDENTIFIER.exec(value); match; match = EMBEDDED_IDENTIFIER.exec(value))
    if (match[1] || startsWithIban(value.slice(match.index))) return true;
  return false;
}

function passesLuhnCheck(value: string): boolean {
  const digits = [...value.replace(/\D/g, "")].reverse().map(Number);
  return digits.reduce((sum, digit, i) => sum + (i % 2 ? (digit * 2) % 9 || digit : digit), 0) % 10 === 0;
}

/** Returns a validator for each national id scheme that has a check digit. */
async function loadNationalIdValidators(): Promise<((value: string) => boolean)[]> {
  const { stdnum } = await import("./stdnum.ts");
  const schemes = `AT.vnr AU.tfn BE.nn BG.egn BR.cpf CA.sin CH.ssn CL.run CN.ric CZ.rc DE.idnr DE.svnr EE.ik ES.dni ES.nie
    FI.hetu FR.nir GR.amka HR.oib IE.pps IL.idnr IN.aadhaar IT.codicefiscale KR.rrn MX.curp NL.bsn NO.fodselsnummer NZ.ird
    PL.pesel PT.nif RO.cnp RS.jmbg SE.personnummer TH.idnr TR.tckimlik ZA.idnr`;
  return schemes.split(/\s+/).flatMap((scheme) => {
    const [country = "", name = ""] = scheme.split(".");
    const validator = stdnum[country]?.[name];
    // Some schemes also accept a form without a check digit, which is still valid with its last digit altered.
    const alterLastDigit = (value: string): string =>
      value.replace(/\d(?=\D*$)/, (digit) => `${(Number(digit) + 1) % 10}`);
    return validator
      ? (value: string) =>
          validator.validate(value).isValid && !validator.validate(alterLastDigit(value)).isValid
      : [];
  });
}

/**
 * True for 8 to 21 characters that are not a date or a decimal number, with at least seven digits. A scheme has at
 * most three letters, unless it starts with letters from the name, as in Italy and Mexico.
 */
function resemblesNationalId(value: string): boolean {
  return (
    /^[A-Z\d][A-Z\d ./+-]{6,19}[A-Z\d]$/i.test(value) &&
    /(\d\D*){7}/.test(value) &&
    /^[A-Z]{4}|^[^A-Z]*([A-Z][^A-Z]*){0,3}$/i.test(value) &&
    !/^\d{4}-\d\d-\d\d|^\d\d?[./-]\d\d?[./-]\d{4}|^\d+\.\d+$|^(19|20)\d\d[01]\d[0-3]\d$/.test(value)
  );
}

/** Returns the class of a field if most of its sampled non-empty `values` are government ids or bank details. */
export async function classifyValues(values: readonly string[]): Promise<Sensitivity | undefined> {
  const sample = [...new Set(values)].slice(0, MAX_CHECKED_VALUES);
  const countMatches = (matches: (value: string) => boolean): number => sample.filter(matches).length;
  const isMajority = (count: number, minCount: number): boolean =>
    count >= minCount && count * 2 > sample.length;
  // One check digit passes a tenth of random values, and an invalid value is tolerated only among many.
  const isSignificant = (matches: (value: string) => boolean): boolean => {
    let mismatchCount = 0;
    for (const value of sample)
      if (!matches(value) && ++mismatchCount > sample.length * MAX_MISMATCH_SHARE) return false;
    return (
      0.1 ** (sample.length - mismatchCount) * sample.length ** mismatchCount < MAX_FALSE_POSITIVE_RATE / 2
    );
  };

  if (isMajority(countMatches(startsWithIban), 1)) return "bank";
  // A Polish account number is an IBAN without the country.
  if (isSignificant((value) => /^\d\d( ?\d{4}){6}$/.test(value) && startsWithIban(`PL${value}`)))
    return "bank";
  if (
    UNCHECKED_FORMATS.some((format) =>
      isMajority(
        countMatches((value) => format.test(value)),
        MIN_FORMAT_MATCHES,
      ),
    )
  )
    return "government-id";
  if (isSignificant((value) => CARD_NUMBER.test(value) && passesLuhnCheck(value))) return "bank";
  if (!isSignificant(resemblesNationalId)) return undefined;
  const validators = await loadNationalIdValidators();
  return validators.some(isSignificant) ? "government-id" : undefined;
}
