/**
 * Classifies sensitive fields by name and source type. Values are not used, because a blocked field is never
 * requested.
 */
import type { Sensitivity } from "./catalog.ts";
import { compileNamePattern, type NamePhrases, splitNameIntoWords } from "./name-patterns.ts";

export interface FieldDescriptor {
  /** All names of the field: header, alias and label. */
  names: readonly string[];
  /** The field's type in the source system. */
  type?: string;
  /** The table or group that contains the field. */
  parent?: string;
}

interface Rule extends NamePhrases {
  /** Non-sensitive phrases to remove from the name before matching. */
  except?: RegExp;
  /** A pattern that excludes the field from this class, regardless of its type and the rest of its name. */
  unless?: RegExp;
  types?: RegExp;
}

/** The first matching rule applies, so the classes that cannot be enabled in bulk come first. */
const RULES: readonly (readonly [Sensitivity, Rule])[] = [
  [
    "government-id",
    {
      phrases: `ssn, sin, nin, nino, ein, tin, itin, tfn, bsn, cpf, curp, dni, nric, pesel, ppsn, aadhaa?r, ahv,
        social (security|insurance), soc sec, ss (number|num|no), (emp|ee)ssn, (national|natl) (id|identity|identification|insurance|registration),
        (ni|pps|ird|pan|alien|uscis|identity|personal id|personal identity|nhs|medicare|brp|ead|dl|esic?|e?pf|sss|ic|i 9 document) (number|no),
        (gov|govt|government|state|federal|civil|resident|voter) (issued )?id, (id|identity|green|pan|labou?r) (card|document), passport\\w*, visa,
        tax (payer )?(id|identification|file|number|no|reference), (work|residence|residency) (permit|authori[sz]ation),
        immigration, driv(er|ers|er s|ing) licen[cs]e, personnummer, sozialversicherung\\w*, steuer id,
        securite sociale, codice fiscale, (sv|rv|vers|ausweis|pass) (nummer|nr), svnr, id nr, nir, insee, (numero|number|num|no|nr) (de )?(secu|ss|avs|fiscal|afiliacion|contribuinte|documento|dowodu),
        nif, nie, nss,
        naf, rfc, rut, cuil, cedula, seguridad social, seguro social, pis pasep, pasaporte, passaporte, passeport, passaporto, paspoort, sofi nummer,
        niss, insz, cpr, hetu, kennitala, cnp, egn, oib, jmbg, rodne cislo, tc kimlik, tckn, my number, uan, perid, emirates id, iqama,
        (carte|carta|documento) (d|de|di) identi\\w+, (titre|carte) de sejour, permis de conduire, licencia de conducir, permesso di soggiorno,
        assurance sociale, registre national, tessera sanitaria, cartao de cidadao, titulo de eleitor, dowod osobisty, paszport, kimlik no,
        cni, ctps, cnh, cuit, imss, amka, hkid, my kad, ktp, npwp, bpjs, cnic, cccd, phil health, pag ibig, fein, taj szam, adoazonosito, id bewijs`,
      wholeNames: "rg, pis, nis, pan, utr, nip, afm, nas, identifikationsnummer, d nummer",
      substrings: `steueridentifikation, steuernummer, vers(icherungs|icherten)? (nummer|nr), aufenthaltstitel, samordningsnummer, skattenummer,
        personalausweis, reisepass, fuhrerschein, burgerservice,
        rijksregister, fodselsnummer, henkilotunnus, マイナンバー, 個人番号, 年金番号, 保険番号, 被保険者番号, 在留カード, 旅券, 免許証, 证件号, 身份证, 身分證, 护照, 社保号,
        주민(등록)?번호, 여권, паспорт, снилс, (^| )инн( |$)`,
      types: /^(ssn|sin|nin|ein|national_id)$/,
    },
  ],
  [
    "bank",
    {
      phrases: `iban, bic, bsb, ifsc, clabe, swift (code|number), sort code, routing, bank, banking, direct deposit,
        (account|acct?|a c|card|transit|institution) (number|no|num), (credit|debit) card, account holder, building society,
        (checking|savings|deposit|payee|dd|pay|salary) account, konto (nummer|nr), blz, rib, bankn, bankl, aba,
        banca(ri[aeo]|ire), (numero|number|no) (de )?(compte|cuenta), (cont[ao]|cuenta) corri?ente, (numer|nr) (konta|rachunku), banco, banque,
        pix, cbu, nib, cislo uctu, hesap no, no rekening`,
      substrings: `bank(verbindung|konto|leitzahl|name|rekening|giro|szamla|acc), \\biban, routingn, kontoinhaber, kreditinstitut, rekeningnummer,
        clearingn, tilinumero, 口座, 銀行, 银行, 开户行, 계좌, банковск, (номер|расчетный) счет`,
      wholeNames: "swift, acct, conta, cuenta, rekening",
      except:
        /\b(bank holidays?|(time|hours?|leave|food) bank|(badge|access|key) card|(ledger|gl) account|(lead|call|chat|ticket|territory) routing|routing (rule|reason|status|queue)s?)\b/,
      types: /^direct_deposit$/,
    },
  ],
  [
    "health",
    {
      phrases: `allerg\\w+, dietary, disabilit\\w+, disabled, medical, medication, health, diagnos[ie]s, illness, injur\\w+,
        sickness, sick (note|reason), pregnan\\w+, maternity, vaccin\\w+, immuni[sz]ation, covid, blood (type|group),
        drug (test|screen)\\w*, fmla, (ada|reasonable|workplace) (accommodation|adjustment), accommodations, smoker, tobacco,
        doctor, physician, hiv, gdb, handicap\\w*, rqth, maladie, discapacidad, deficiencia, disabilita`,
      substrings:
        "behinder, krank, mutterschutz, ziekte, niepelnospraw, 障害, 障がい, 健康, 残疾, 病, 장애, инвалид",
      wholeNames: "diet, accommodation",
      except:
        /\b(health (and )?safety|health score|(account|customer|deal) health|(account|login|user) disabled)\b/,
    },
  ],
  [
    "pay",
    {
      phrases: `\\w*salar(y|ies)\\w*, wage, pay, pay (rate|type|per|band|grade|group|schedule|slip|stub|check), paid per, payout,
        compensation, remuneration, bonus(es)?, commission, earnings, income, ctc, ote, compa ratio,
        (hourly|daily|day|annual|overtime|base) rate, (base|total|annual|target|variable) (comp|cash), comp (band|ratio|plan),
        (merit|annual) (increase|raise), equity, stock (option|grant), (option|share) grant, rsu, vesting, strike price, severance,
        allowance, stipend, deduction, garnishment, withholding, pension, 401 k, superannuation, benefit,
        tax (code|status|class|bracket), sal, gross, ytd, (regular|reg|ot|standard|bill) rate, rate (amount|amt|\\d), comp (rate|amount), annual rt, hourly rt,
        student loan, w 4, w 2, filing status, take home, ansal, betrg, pay comp value, brut(o|to)?, netto, prime, taux horaire, sueldo, nomina, ral, lon, palkka, maas`,
      substrings: `gehalt, brutto, lohn, entgelt, vergutung, verguetung, bezuge, stundensatz, steuerklasse, zulage, pramie, freibetrag, salaire, salari[os],
        remunera, retribu, stipendio, loon, wynagrodzeni, mzda, manadslon, timlon, lonn, 給与, 給料, 基本給, 時給, 月給, 年収, 年俸, 賞与, 手当, 工资, 薪,
        奖金, 급여, 연봉, 기본급, оклад, зарплат, заработн, преми`,
      wholeNames: "comp, raise, base, hourly, gross, gross (annual|monthly), (annual|monthly) (gross|base)",
      except: /\b((holiday|leave|vacation|pto) allowance|(diversity|private) equity)\b/,
      types: /^(currency|percentage|pay_\w+|paid_per|commission|extra_pay|deductions)$|(^|_)(tax|benefit)/,
    },
  ],
  [
    "demographics",
    {
      phrases: `gender, sex, sexual\\w*, transgender, lgbt\\w*, ethnic\\w*, race, racial, hispanic, indigenous, aboriginal, caste,
        religio\\w+, birth, birth (day|date|place|year), dob, d o b, marital, civil status, married, nationalit(y|ies),
        national origin, citizen, citizenship, veteran, military (status|service), political, party affiliation,
        (trade|labou?r) union, union (member|membership|status|dues), geburts\\w+, geschlecht, familienstand,
        staatsangehorigkeit, naissance, sexe, nacimiento, nascimento, nascita, sexo, sesso, genero, geslacht, plec, eeo, gbdat, gesch,
        estado civil, etat civil, situation familiale, stato civile, burgerlijke staat, raca, urodzenia, narozeni`,
      substrings: `konfession, kirchensteuer, nationalit, nacionalidad, geboorte, fodelse, fodselsdato, gewerkschaft, 生年月日, 性別, 性别, 国籍, 年齢,
        年龄, 出生, 民族, 婚姻, 配偶, 宗教, 생년월일, 성별, 국적, рождени, гражданств`,
      wholeNames: "age, age (band|group|range|bracket|in years), born, faith, union",
      types: /^(gender|marital_status)$/,
    },
  ],
  [
    "contact",
    {
      phrases: `(home|personal|private|residential|mailing|postal|permanent|street|alternate|secondary|best)
        (e mail|address|street|city|state|zip|contact|number|tel), address line, (tele|cell|mobile|home)? phone, mobile (number|no),
        zip code, post(al)? code, city state zip, emergency, next of kin, dependent, dependant, spouse, beneficiar(y|ies),
        children, whats app, telefon\\w*, addr, plz, strasse, wohnort, hausnummer, code postal, codigo postal, domicil\\w+, endereco, indirizzo,
        woonplaats, celular, movil, handy`,
      substrings:
        "anschrift, privat(adresse|e mail), notfall, 住所, 郵便番号, 電話, 携帯, 緊急連絡, 住址, 电话, 手机, 주소, 전화, телефон",
      wholeNames:
        "address, adresse, adres, direccion, адрес, street, zip, mobile, cell, tel, contact (number|no)",
      unless:
        /^(?!.*\b(home|personal|private|emergency)\b).*\b(work|office|business|desk|company|corporate|site|location|headquarters|ext|extension|model|screen|interview)\b/,
      types: /^(phone|contact_url|twitter_handle|relationship|employee_contacts)$/,
    },
  ],
  [
    "other",
    {
      phrases: `password, passcode, secret, api key, pin (code|number), criminal, conviction, background check, dbs check,
        disciplinary, grievance, confidential, biometric, fingerprint`,
      wholeNames: "pin",
      except: /\bsecret santa\b/,
    },
  ],
];

/**
 * Course names and job titles that contain sensitive words: "Medical Devices Training", "Benefits Manager".
 */
const COURSE_OR_TITLE = /^.*\b(training|course|quiz)\b|^\w+ (manager|team|department)$/;
/** Prefixes that name the field's owner rather than its content. */
const OWNER_PREFIX = /^(custom|employee|employees|worker|staff|current|primary) /;

const MATCHERS = RULES.map(([sensitivity, rule]) => ({
  sensitivity,
  pattern: compileNamePattern(rule),
  ...rule,
}));

function getSignificantWords(name: string): string {
  return splitNameIntoWords(name).replace(OWNER_PREFIX, "").replace(COURSE_OR_TITLE, "");
}

/** Returns the field's sensitivity class, or `undefined`. Each connector maps the class to a policy. */
export function classifyField({ names, type = "", parent }: FieldDescriptor): Sensitivity | undefined {
  const normalizedNames = names.map(getSignificantWords);
  const table = parent === undefined ? undefined : getSignificantWords(parent);
  return MATCHERS.find(({ pattern, except = /^$/, unless, types }) => {
    const matchesName = (name: string): boolean =>
      pattern.test(name.replace(except, "")) && !unless?.test(name);
    if (normalizedNames.some(matchesName) || (table !== undefined && matchesName(table))) return true;
    return types?.test(type) && !normalizedNames.some((name) => unless?.test(name));
  })?.sensitivity;
}
