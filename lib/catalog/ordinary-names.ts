/** The field names that every analyst may read without an admin's review. A name must match as a whole. */
import { buildAlternation, removeAnnotations, splitNameIntoWords } from "./name-patterns.ts";
import { hasRoleName, type NamedRole } from "./role-names.ts";

const PREFIX = buildAlternation(
  "employee( s)?, empl?, ee, worker( s)?, staff, associate, person, user, current, primary, legal, preferred, mitarbeiter",
);
const SUFFIX = buildAlternation(
  `name, nm, id, code, cd, number, num, no, nr, nummer, description, descr?, text, label, title, bezeichnung, \\d`,
);

const NAMES = `name, (first|last|middle|given|family|full|display|nick|fore|sur|formatted|known) name, [efl] name, first, last,
  (last first|first last) name, payroll name, known as, mid(dle)? init(ial)?, mi, initials, (name)? suffix, employee, worker, id, username, login,
  rufname, nom( complet)?, nombres?, (primer |segundo )?apellidos?, nome, tussenvoegsel, naam, nimi, (vezetek|kereszt)?nev, отчество, フリガナ, 氏名カナ`;

const IDENTIFIERS = `(employee|empl?|ee|staff|worker|person|personnel|associate|user|payroll|file|badge|record) (id|number|num|no|nr|code),
  pers nr, personal(nummer| nr), matricule, matricola, matricula, personeelsnummer, anstallningsnummer, ansattnummer,
  (numero|id) de empleado, табельный номер, 社員番号, 従業員番号, 工号, 员工编号, 사번`;

const JOBS = `(job|business|position|working|role)? title, job, job (profile|family|family group|function|level|category|role),
  position, role, designation, occupation, function, level, (management|career) level, plans, stell,
  stelle, stellen(bezeichnung|titel), planstelle, funktion, berufsbezeichnung, ta(e)?tigkeit, titel, poste, fonction, emploi,
  titre, puesto, cargo, funcao, posizione, functie(titel)?, tehtava, pozisyon, 職位, 职务, 職稱, 직급`;

const ORGANIZATIONS = `(home|sub)? (department|dept|division|team), div, (business|org|organi[sz]ation(al)?|operating) unit, unit, bu, org level,
  (supervisory )?(org|organi[sz]ation), cost (cent(er|re)|ctr), company, (legal )?entity, employer, subsidiary, section, squad,
  (business|personnel|functional) (area|sub area), line of business, orgeh, kostl, bukrs, werks, btrtl,
  abteilung, (geschafts|fach)?bereich, kostenstelle, organisationseinheit, firma, gesellschaft, unternehmen, departement, service,
  equipe, direction, societe, centre de couts?, departamento, area, equipo, empresa, centro de (cost[eo]|custo)s?, setor,
  reparto, dipartimento, divisione, azienda, centro di costo, afdeling, kostenplaats, bedrijf, zespol, kostnadsstalle,
  部門名, 会社名?, 公司, 소속`;

const MANAGERS = `((line|direct|reporting|immediate|hiring|people|matrix)? (manager|mgr|supervisor)( s)?|report(s|ing) to)( position| (work )?e mail( address)?| (first|last|full|legal|display) name| (employee|user|empl?|associate|person|worker|staff) (id|number|no))?,
  team lead(er)?, hr (business )?partner, hrbp, vorgesetzte[r]?( r| in)?, fu(e)?hrungskraft,
  responsable( hierarchique)?, superieur( hierarchique)?, jefe( directo)?, gerente, gestor, 经理`;

const LOCATIONS = `(work|office|job|site|business)? location, loc, (work )?(site|office|country|region), work (city|state|place), branch,
  building, campus, store, plant, time zone, standort, arbeitsort, niederlassung, betriebsstatte, lieu( de travail)?, etablissement, bureau,
  ubicacion, sede( di lavoro)?, oficina, centro de trabajo, local de trabalho, localizacao, filial, locatie, standplaats, vestiging,
  lokalizacja, miejsce pracy, kontor, arbetsplats, toimipaikka, офис, 勤務地, 事業所, 工作地点, 근무지`;

const EMPLOYMENT = `(employment|position|assignment|hr|payroll)? status( type)?, stat 2, (is )?(active|inactive|terminated|employed)( flag| status| yn| y n)?,
  (employment|employee|worker|contract|time|staff) (type|sub type|class|category), fte( percent| pct)?, full time equivalen(t|cy),
  currency( code)?, full (time)? part time, (standard|std|weekly|scheduled|contracted)( weekly)? hours, (regular|reg) (temporary|temp),
  (beschaftigungs|mitarbeiter)(status|art|grad), aktiv, vertragsart, wochenstunden, statut, actif, type de contrat, estado, estatus, activo,
  tipo de contrato, situacao, ativo, stato, actief, статус, 在籍(状況|区分), 雇用(形態|区分), 状态, 在职状态, 재직 (상태|구분)`;

const DATES = `((original|orig|latest|last|most recent|actual|adjusted|employment|job|position|contract|continuous) )?(re)?(hire|start|join|joining|service|seniority|end|termination|term|leaving|leaver|exit|separation|effective|eff) (date|dt),
  date (of )?((re)?hired?|join(ed|ing)|start(ed)?|terminat(ed|ion)|leaving|left|exit), (hired|started|joined|terminated)( on| at)?, doj,
  date (d )?(entree|embauche), date (de )?(sortie|depart)`;

const WORK_CONTACT = `(work|business|company|office|corporate)? e mail( address)?, (work|business|office|desk) (phone|telephone)( ext(ension)?)?,
  (phone )?extension, courriel, correo( electronico| corporativo)?, メールアドレス, 工作邮箱`;

const CORE = buildAlternation(
  [NAMES, IDENTIFIERS, JOBS, ORGANIZATIONS, MANAGERS, LOCATIONS, EMPLOYMENT, DATES, WORK_CONTACT].join(","),
);
const ORDINARY_NAME = new RegExp(`^(?:${PREFIX} ?){0,3}${CORE}(?: ?${SUFFIX}){0,2}$`);

/** The roles whose common names are never sensitive, unlike "City" or "Grade". */
const ORDINARY_ROLES =
  "firstName lastName fullName title department manager status hireDate rehireDate terminationDate fte currency";

export function isOrdinaryName(name: string): boolean {
  // "Employee (USD)" and "Employer (%)" are contributions.
  if (/\p{Sc}|\b(usd|eur|gbp|chf|cad|aud|inr)\b/iu.test(name)) return false;
  if (/%|prozent/i.test(name)) return hasRoleName(name, ["fte"]);
  const words = splitNameIntoWords(removeAnnotations(name));
  // These can be a national id, an immigration status, a clearance and free text.
  if (/^(id (number|num|no)|legal (id|status))\b|\b(security|subject)$/.test(words)) return false;
  return ORDINARY_NAME.test(words) || hasRoleName(name, ORDINARY_ROLES.split(" ") as NamedRole[]);
}
