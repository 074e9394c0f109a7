/** Finds the fields that are candidates for a role, by their names. */
import { type Field, getFieldLabel } from "./catalog.ts";
import { removeAccents, removeAnnotations, splitNameIntoWords } from "./name-patterns.ts";

/** Common names in BambooHR, HubSpot and exported files, in order of preference, as `normalizeFieldName` returns them. */
const COMMON_NAMES = {
  // The name is `firstName` and then `lastName`, and a Japanese name starts with the family name 姓.
  firstName: `firstname givenname forename legalfirstname first fname vorname prenom nombre nombres nome voornaam imie fornamn имя
    forenames givennames fornavn etunimi jmeno 姓 roepnaam`,
  lastName: `lastname surname familyname legallastname last lname nachname familienname nom nomdefamille apellidos apellido cognome sobrenome
    achternaam nazwisko efternamn фамилия primerapellido apellido1 nomdusage apelido efternavn etternavn sukunimi prijmeni 名`,
  secondLastName: "segundoapellido apellido2",
  fullName: `fullname employeename name displayname legalname fulllegalname workername worker payrollname ename nomcomplet nometprenom nomprenom nombrecompleto
    nombreyapellidos apellidosynombre nomecompleto nominativo naam imieinazwisko фио 氏名 社員名 姓名 성명 이름
    mitarbeitername vollstandigername volledigenaam namn navn adsoyad 名前 従業員名 员工姓名 lastnamefirstname nameofemployee
    nombredelempleado nomedofuncionario nomedocolaborador nazwiskoiimie adisoyadi dealname subject companyname company security employee
    mitarbeiter medewerker empleado colaborador funcionario`,
  otherNames: "preferredname preferredfirstname nickname maidenname formername middlename",
  email:
    "workemail email emailaddress bestemail businessemail courriel correoelectronico メールアドレス domain",
  number:
    "employeenumber employeeno employeeid staffnumber staffno personnumber personnelnumber personalnummer matricule",
  title: `jobtitle jobtitlename title position role stellenbezeichnung funktion befattning poste fonction puesto cargo mansione functie
    stanowisko должность 役職 职位 직책 designation jobprofile jobname emploi
    tatigkeit berufsbezeichnung planstelle intituleduposte intituledeposte libelleemploi puestodetrabajo jobtitel stelle
    functienaam funcao ruolo stilling tehtavanimike pozice unvan munkakor 岗位 職種 직위 posttitle classtitle occupation job`,
  department: `department departmentname dept abteilung departement departamento reparto afdeling отдел 部署 部门 부서 setor dzial avdelning
    подразделение 所属 team division supervisoryorganization orgunit organizationalunit organisationunit organisationalunit
    organisatorischeeenheid avdeling osasto oddeleni departman 部署名 所属部署 部門 부서명 部门名称 abteilungsname depto dpto osztaly
    gicssector sector industry dealstage hspipelinestage
    organisationseinheit service area bereich direction businessunit orglevel1`,
  location: `location locationname worklocation standort arbeitsort lieudetravail ubicacion sede standplaats 勤務地 工作地点 근무지
    office site betriebsstatte etablissement centrodetrabajo vestiging locatie localdetrabalho lokalizacja sededilavoro
    niederlassung oficina 事業所 city state country`,
  manager: `reportsto manager managername supervisor supervisorname linemanager supervisoreid managerid supervisorid manageremail
    supervisoremail vorgesetzter vorgesetzte fuhrungskraft responsable responsabile gestor leidinggevende руководитель 上司
    reportingto mgr nameofsuperior superieur jefe przelozony 上長 直属上级 personalnummervorgesetzter matriculemanager matriculeresponsable idresponsable idjefe
    fuehrungskraft reportingofficer supv chef narmastechef leder esimies esihenkilo kierownik nadrizeny yonetici gerente reportaa superiorimediato
    直接上级 上级 主管 관리자`,
  status: `employmenthistorystatus status employeestatus hrstatus emplstatus workerstatus positionstatus active isactive activeflag activestatus
    activeyn currentlyactive lifecyclestatus hiringstatus statusbeschaftigung employmentstatus assignmentstatus payrollstatus statuscode stat2 beschaftigungsstatus mitarbeiterstatus aktiv statut actif
    estado estatus situacion activo situacao stato статус 在籍状況 在籍区分 在职状态 状态 재직상태 员工状态 재직구분 actief ativo
    anstallningsstatus currentlyemployed employed terminated isterminated inactive isinactive`,
  action: "action event eventtype massnahmenart",
  hireDate: `hiredate dateofhire datehired hired hiredt employmentstartdate dateofjoining joindate joiningdate entrydate startdate
    originalhiredate eintrittsdatum eintritt dateentree datedentree datedembauche fechadealta fechadeingreso datadeadmissao
    dataassunzione datumindienst datazatrudnienia 入社日 入社年月日 入职日期 입사일 datejoined datestarted datestart doj
    fechadecontratacion fechaingreso fechaalta dataadmissao datadiassunzione anstallningsdatum датаприема
    fechadeincorporacion hirerehiredate anstellungsdatum anstelldatum datededebutdecontrat lasthire originalhire hiredon joined joinedon
    employmentdate dateofemployment employmentstart commencementdate datecommenced firstdayofwork eintrittam firmeneintritt ersteintritt
    datedentreesociete datedarrivee fechacontratacion admissao indienst indienstdatum startdatum ansettelsesdato datumnastupu 到職日 입사일자
    dateofentry dateofappointment dateemployed employedsince joineddate joiningdt dateofjoin agencystartdate beschaftigungsbeginn vertragsbeginn dtadmissao
    fechadeinicio datumvanindiensttreding ansaettelsesdato startdato aloituspaiva dataprzyjecia isegiristarihi 入职时间 入職日 датаприеманаработу`,
  rehireDate:
    "rehiredate lasthire rehiredt dateofrehire lasthiredate lasthiredt latesthiredate mostrecenthiredate hirerehiredate wiedereintrittsdatum wiedereintritt",
  terminationDate: `terminationdate dateoftermination termdate dateterminated terminationdt termdt employmentenddate separationdate
    leavingdate dateofleaving dateleft exitdate lastdayworked lastworkingday enddate austrittsdatum austritt datedesortie datesortie
    fechadebaja datadedemissao datadedesligamento datacessazione datumuitdienst datazwolnienia 退職日 退職年月日 离职日期 퇴사일
    leaverdate lastdayofwork datededepart fechabaja fechadesalida datademissao datadicessazione датаувольнения
    fechadecese datedefindecontrat dismissaldate companyexitdate letzterarbeitstag slutdatum terminatedon terminateddate
    terminationeffectivedate dateofexit dateofseparation lastdateworked lastdayofemployment lastworkingdate employmentend relievingdate
    austrittam austrittzum datedesortiesociete fechadeegreso demissao dataderescisao uitdienst uitdienstdatum sluttdato 退社日 離職日 퇴사일자
    dol lwd dateofrelieving leftdate lastday lastdayofservice departuredate dateofdeparture beschaftigungsende fechacese fechasalida fechadeterminacion
    fechaderetiro datadesligamento datarescisao dtdemissao datumvanuitdiensttreding fratraedelsesdato slutdato paattymispaiva istencikistarihi 离职时间 退社年月日`,
  fte: `fte fulltimeequivalent fulltimeequivalency ftepercent ftepercentage ftepct vza beschaftigungsgrad teilzeitfaktor etp tauxdactivite
    porcentajedejornada porcentajejornada employmentpercent parttimepercentage deeltijdfactor sysselsattningsgrad
    percentfte wte parttimepercent parttimefactor pensum arbeitspensum tauxdemploi percentjornada jornadapercent stillingsprosent`,
  terminationReason: `terminationtype terminationcategory voluntaryinvoluntaryterminationflag kundigungsart terminationreason termtype termreason reasonfortermination separationreason
    leavingreason reasonforleaving exitreason dismissaltype dismissalreason austrittsgrund kundigungsgrund motifdesortie motifdedepart
    motifderupture motivodebaja motivobaja causadebaja artderkundigung motifdefindecontrat motivododesligamento motivocessazione redenuitdienst
    eventreason actionreason statusreason`,
  level:
    "joblevel level careerlevel jobgrade grade paygrade salarygrade band payband compensationgrade entgeltgruppe tarifgruppe niveau nivel livello",
  pay: `payrate basesalary annualsalary salary basepay annualbasesalary annualbasepay annualpay annualrate pay compensation comprate
    basicsalary grosssalary monthlysalary hourlyrate hourlypay hourlywage wage gehalt grundgehalt jahresgehalt monatsgehalt bruttogehalt
    monatsentgelt entgelt stundenlohn stundensatz lohn salaire salairedebase salairebrut salaireannuel tauxhoraire salario salariobase
    salarioanual sueldo sueldobase stipendio retribuzione salaris uurloon wynagrodzenie оклад зарплата 基本給 給与 基本工资 工资 기본급 급여
    fixgehalt remunerationannuellebrute ral manadslon festgehalt annualrt fixedsalary paycompvalue bruttomonatsgehalt bruttojahresgehalt jahresbrutto monatsbrutto salariobruto sueldobruto baserate
    salaireannuelbrut salairemensuelbrut brutosalaris bruttolohn annualizedsalary rateofpay ctc monatslohn jahreslohn grundlohn
    maandsalaris brutomaandsalaris remuneracao arslonn manedslon palkka mzda maas 月給 年俸 月薪 연봉`,
  currency:
    "currency currencycode crcy paycurrency salarycurrency dealcurrencycode wahrung waehrung devise moneda moeda valuta waluta",
  payPeriod: `payper paidper payperiod rateunit payunit salarybasis paybasis salaryinterval gehaltsintervall compensationtimeperiod
    totalbasepayfrequency basepayfrequency paytype salarytype ratetype regularpayratedescription salaryorhourly payfrequency salaryfrequency
    compensationfrequency compfrequency`,
};

export type NamedRole = keyof typeof COMMON_NAMES;

const OWNER_PREFIXES = "employees?|empl?|ee|workers?|associate|staff|current|primary|mitarbeiter";
const TEXT_SUFFIXES = "name|description|descr?|text|label|bezeichnung";
const PAY_PREFIXES = "total|base|pay|salary|compensation|comp";
const CODE_SUFFIXES = `${TEXT_SUFFIXES}|code|cd|id|number|no|nr`;

/**
 * The words that may precede and follow a common name without changing its meaning, as in "Home Department
 * Description". `suffixes` are in order of preference.
 */
const QUALIFIERS: Partial<Record<NamedRole, { prefixes?: string; suffixes?: string }>> = {
  firstName: { prefixes: "legal" },
  lastName: { prefixes: "legal" },
  email: { prefixes: "work|business|company|corporate", suffixes: "address" },
  title: { prefixes: "job|business|position|working", suffixes: TEXT_SUFFIXES },
  department: { prefixes: "home|libelle|nombredel", suffixes: CODE_SUFFIXES },
  location: { prefixes: "work|office|job", suffixes: CODE_SUFFIXES },
  manager: {
    prefixes: "line|direct|reporting|immediate|direkter|name|nameof|nomdu|nombredel|nomedo",
    suffixes: `s?(?:employee|empl?|associate|person|worker|staff|user|usersys)(?:id|number|no|code)|s?(?:work)?email(?:address)?|s?(?:full|legal|display)?name|s|${CODE_SUFFIXES}|direc?to|in?mediato|hierarchique|n1|primary`,
  },
  status: { suffixes: `type|flag|${TEXT_SUFFIXES}|code|cd|laboral|delempleado|dofuncionario|pracownika` },
  fte: { prefixes: "total|job|scheduled", suffixes: "percent|value" },
  hireDate: { prefixes: "last|latest|mostrecent|original|orig|employment|contract" },
  terminationDate: { prefixes: "actual|last|latest|mostrecent|employment" },
  terminationReason: { suffixes: CODE_SUFFIXES },
  level: { prefixes: "management", suffixes: CODE_SUFFIXES },
  pay: {
    prefixes: "total|regular|base|basic|annual|monthly|hourly|gross",
    suffixes: "(?:annualized)?(?:amount|amt)|annualized|annual|rate|mensuel|annuel|mensu?al|anual",
  },
  currency: { prefixes: PAY_PREFIXES },
  payPeriod: { prefixes: PAY_PREFIXES },
};

export function normalizeFieldName(name: string): string {
  return splitNameIntoWords(removeAnnotations(name)).replace(/^job ?information|^employment ?details| /g, "");
}

const ROLE_MATCHERS = new Map(
  Object.entries(COMMON_NAMES).map(([role, list]) => {
    const names = removeAccents(list).split(/\s+/);
    const { prefixes = OWNER_PREFIXES, suffixes = "" } = QUALIFIERS[role as NamedRole] ?? {};
    // Each suffix is a capture group, whose index ranks it.
    const suffixGroups = suffixes.split(/\|(?![^(]*\))/).map((suffix) => `(${suffix})`);
    const pattern = new RegExp(
      `^(?:${OWNER_PREFIXES}|${prefixes}){0,3}?(${names.join("|")})(?:${suffixGroups.join("|")})?$`,
    );
    return [role, { names, pattern }];
  }),
);

export function hasRoleName(name: string, roles: readonly NamedRole[]): boolean {
  const normalizedName = normalizeFieldName(name);
  return roles.some((role) => ROLE_MATCHERS.get(role)?.pattern.test(normalizedName));
}

/** These can serve as the department, the location or the level, but are not synonyms of it or of each other. */
const OTHER_UNIT =
  /team|division|businessunit|area|bereich|direction|orglevel|sector|industry|stage|city|state|country|grade|band/;

/** Returns a key that two candidates for one of those roles share only if they can hold the same values. */
export function getValueDomain({ name }: Field): string {
  const normalizedName = normalizeFieldName(name);
  return `${OTHER_UNIT.exec(normalizedName)} ${/(code|cd|id|number|no|nr)$/.test(normalizedName)}`;
}

/**
 * Returns a function that lists the fields for a role: those with a common name, then those with a qualified one.
 * A name takes precedence over a label, and a merged field is represented by its target.
 */
export function createFieldFinder(fields: readonly Field[]): (role: NamedRole) => Field[] {
  const fieldsByName = new Map<string, Field>();
  for (const field of fields.toReversed()) fieldsByName.set(normalizeFieldName(getFieldLabel(field)), field);
  for (const field of fields.toReversed()) fieldsByName.set(normalizeFieldName(field.name), field);
  // In French, "Service" is the department. In English, it is the length of service.
  if (!fieldsByName.keys().some((name) => /^(nom|prenom|matricule|poste)$|^nom(de|du|com|et|pre)/.test(name)))
    fieldsByName.delete("service");
  return (role) => {
    const { names, pattern } = ROLE_MATCHERS.get(role) as { names: string[]; pattern: RegExp };
    const matches = [];
    const firstUnitIndex = names.findIndex((name) => name === "team" || name === "city");
    for (const [name, field] of fieldsByName) {
      const [, commonName, ...suffixes] = pattern.exec(name) ?? [];
      if (commonName === undefined) continue;
      // "Department Description" outranks "Division", which is another unit and not a synonym.
      const isSynonym = names.indexOf(commonName) < firstUnitIndex;
      const rank =
        (names.includes(name) ? names.indexOf(name) : names.length + names.indexOf(commonName)) -
        (isSynonym ? 2 * names.length : 0);
      matches.push({ name, field, rank, suffixIndex: suffixes.findIndex(Boolean) });
    }
    const sortedFields = matches
      .sort((a, b) => a.rank - b.rank || a.suffixIndex - b.suffixIndex || (a.name < b.name ? -1 : 1))
      .map(({ field }) => (field.mergedInto && fields.find(({ id }) => id === field.mergedInto)) || field);
    return [...new Set(sortedFields)];
  };
}
