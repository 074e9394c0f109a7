import { splitNameIntoWords } from "#lib/catalog/name-patterns.ts";

/**
 * Each month's English name, then its other names without accents: standalone ("luty") and after a day ("lutego").
 * Croatian is omitted, because its "listopad" is October and the Polish and Czech one is November.
 */
const MONTH_NAMES = [
  `january januar janner janvier enero gennaio janeiro januari tammikuu tammikuuta styczen stycznia leden
    ledna januara ianuarie ocak январь января січень січня ιανουαριου`,
  `february februar fevrier febrero febbraio fevereiro februari helmikuu helmikuuta luty lutego unor unora
    februara februarie subat февраль февраля лютии лютого φεβρουαριου`,
  `march marz mars marzo marco maart marts maaliskuu maaliskuuta marzec marca brezen brezna marec marcius
    martie mart март марта березень березня μαρτιου maret mrz mrt maerz`,
  `april avril abril aprile huhtikuu huhtikuuta kwiecien kwietnia duben dubna aprila aprilis aprilie nisan
    апрель апреля квітень квітня απριλιου`,
  `may mai mayo maggio maio mei maj toukokuu toukokuuta maja kveten kvetna majus mayis маи мая травень
    травня μαιου`,
  `june juni juin junio giugno junho kesakuu kesakuuta czerwiec czerwca cerven cervna jun juna junius iunie
    haziran июнь июня червень червня ιουνιου`,
  `july juli juillet julio luglio julho heinakuu heinakuuta lipiec lipca cervenec cervence jul jula julius
    iulie temmuz июль июля липень липня ιουλιου`,
  `august aout agosto augustus augusti elokuu elokuuta sierpien sierpnia srpen srpna augusta augusztus
    agustos август августа серпень серпня αυγουστου agustus`,
  `september septembre septiembre settembre setembro syyskuu syyskuuta wrzesien wrzesnia zari septembra
    szeptember septembrie eylul сентябрь сентября вересень вересня σεπτεμβριου`,
  `october oktober octobre octubre ottobre outubro lokakuu lokakuuta pazdziernik pazdziernika rijen rijna
    oktobra octombrie ekim октябрь октября жовтень жовтня οκτωβριου`,
  `november novembre noviembre novembro marraskuu marraskuuta listopad listopada listopadu novembra
    noiembrie kasim ноябрь ноября листопад листопада νοεμβριου`,
  `december dezember decembre diciembre dicembre dezembro desember joulukuu joulukuuta grudzien grudnia
    prosinec prosince decembra decembrie aralik декабрь декабря грудень грудня δεκεμβριου`,
].map((names) => names.split(/\s+/));

/**
 * Returns the month number (1 to 12) for a name or an abbreviation, or 0 if it is unknown or ambiguous. In a file
 * name, only English is abbreviated: "list" and "pro" are words there, not Polish and Czech months.
 */
export function parseMonthName(word: string, context: "value" | "file-name" = "value"): number {
  const englishMonth = MONTH_NAMES.findIndex(([name]) => name?.startsWith(word.toLowerCase())) + 1;
  if (englishMonth) return englishMonth;
  const prefix = splitNameIntoWords(word);
  // A whole name takes precedence: the Czech "červen" is June, and also starts "červenec".
  const namedMonth = MONTH_NAMES.findIndex((names) => names.includes(prefix)) + 1;
  if (namedMonth || context !== "value") return namedMonth;
  const months = MONTH_NAMES.flatMap((names, index) =>
    names.some((name) => name.startsWith(prefix)) ? index + 1 : [],
  );
  return months.length === 1 ? (months[0] as number) : 0;
}
