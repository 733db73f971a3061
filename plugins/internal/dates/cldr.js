// Prints cldr.tsv from the CLDR data that Node.js carries: `go generate` in this folder.
// Each line is a language, or "calendars", then a tab and JSON. vocabulary.go reads it.

// The tags after a language are those whose words its pages also use.
const languages = `af am ar,ar-SY,ar-IQ,ar-DZ,ar-MA,ar-MR az be bg bn bs,hr ca ckb cs cy da de,de-AT,de-CH el
  en,en-GB,en-AU,en-CA es,es-MX,es-PE et eu fa,fa-AF fi fil fr,fr-CA ga gl gu ha he hi hr hu hy id is it ja ka kk km kn
  ko ky lo lt lv mk ml mn mr ms mt my nb ne nl nn no pa pl ps pt,pt-PT ro ru si sk sl so sq sr,sr-Latn,hr sv sw ta te tg
  th tl tr uk ur uz,uz-Cyrl vi zh,zh-Hant`;
const calendars = {
  persian: ["fa", "ps", "ckb", "en"],
  "islamic-umalqura": ["ar", "fa", "ur", "id", "ms", "en"],
  ethiopic: ["am"],
};
const norwegian = [[/^for#/, "#"], [/døgn/, "dager"], [/døgn/, "dag"]];
// Pairs of a word in CLDR and another that pages write in its place.
const respellings = {
  ar: [[/^قبل/, "منذ"], [/الآخرة/, "الثانية"], [/الآخر$/, "الثاني"]],
  de: [[/märz/, "maerz"], [/märz/, "mrz"]],
  hi: [[/\u093c/, ""]],
  id: [[/ yang /, " "]],
  pt: [[/^há#(.*)/, "#$1 atrás"]],
  sv: [[/^för#/, "#"]],
  da: [[/^for#/, "#"]],
  nb: norwegian,
  nn: norwegian,
  no: norwegian,
  zh: [[/天前/, "日前"]],
};
const moreFillers = { en: "st nd rd th of", es: "º del", fr: "er", ru: "года", th: "พ ค ศ พศ", vi: "năm" };

const day = 86400000;
const formatter = (tag, options) =>
  new Intl.DateTimeFormat(tag, { timeZone: "UTC", numberingSystem: "latn", calendar: "gregory", ...options });
const partOf = (parts, type) => parts.find((part) => part.type === type)?.value;
const wordsIn = (text) => text.match(/[\p{L}\p{M}]+/gu) ?? [];

// monthsOf lists the months of a calendar, from the first new year after 1980 to 2070.
function monthsOf(calendar) {
  const numeric = formatter("en", { calendar, year: "numeric", month: "numeric", day: "numeric" });
  const months = [];
  for (let time = Date.UTC(1980, 0, 1); time < Date.UTC(2070, 0, 1); time += day) {
    const parts = numeric.formatToParts(time);
    const [year, month, date] = ["year", "month", "day"].map((type) => Number(partOf(parts, type)));
    if (date === 1 && (months.length > 0 || month === 1)) months.push({ year, month, time });
  }
  return months;
}
const months = Object.fromEntries(["gregory", ...Object.keys(calendars)].map((name) => [name, monthsOf(name)]));
const firstYear = (calendar) => months[calendar].filter((month) => month.year === months[calendar][0].year);

function vocabularyOf(tags) {
  const language = tags[0];
  const found = { months: {}, fillers: new Set(wordsIn(moreFillers[language] ?? "")), periods: {}, ages: {}, days: {} };
  const add = (table, text, value) => {
    let spellings = [text.toLowerCase().replace(/\s/g, " ")];
    for (const [from, to] of respellings[language] ?? []) {
      spellings = spellings.flatMap((s) => [s, s.replace(from, to)]);
    }
    for (const spelling of spellings) table[spelling] ??= value;
  };
  for (const tag of tags) {
    for (const calendar of Object.keys(months).filter((name) => calendars[name]?.includes(language) ?? true)) {
      found.months[calendar] ??= {};
      for (const width of ["long", "short"]) {
        const inDate = formatter(tag, { calendar, year: "numeric", month: width, day: "numeric" });
        const alone = formatter(tag, { calendar, month: width });
        for (const { month, time } of firstYear(calendar)) {
          const parts = inDate.formatToParts(time);
          const at = parts.findIndex((part) => part.type === "month");
          // Hebrew and Basque join a particle to the name, and Chinese puts one after the month's number.
          const prefix = parts[at - 1]?.value.match(/ (\p{L})$/u)?.[1] ?? "";
          const suffix = parts[at + 1]?.value.match(/^\p{L}+/u)?.[0] ?? "";
          for (const name of [prefix + parts[at].value + suffix, alone.format(time)]) {
            const isNumbered = /\d/.test(name);
            if (calendar !== "gregory" && isNumbered) continue;
            if (wordsIn(name).length > 0) add(found.months[calendar], wordsIn(name).join(" "), isNumbered ? 0 : month);
          }
          const others = parts.filter((part) => part.type === "literal" || part.type === "era");
          for (const word of others.flatMap((part) => wordsIn(part.value))) found.fillers.add(word.toLowerCase());
        }
      }
    }
    // Each part of the day gets the hour in its middle, in tenths.
    for (const options of [{}, { dayPeriod: "short" }, { dayPeriod: "long" }]) {
      const clock = formatter(tag, { hour: "numeric", hour12: true, ...options });
      const hours = Map.groupBy([...Array(24).keys()], (hour) => {
        const parts = clock.formatToParts(hour * 3600000 + 1800000).filter((part) => part.type !== "literal");
        return parts.map((part) => (part.type === "hour" ? "#" : part.value)).join("");
      });
      for (const [period, all] of hours) {
        const sum = (of) => all.reduce((total, hour) => total + of((hour * Math.PI) / 12), 0);
        const angle = Math.atan2(sum(Math.sin), sum(Math.cos));
        add(found.periods, period, (Math.round((angle * 120) / Math.PI) + 240) % 240);
      }
    }
    for (const style of language === "en" ? ["long", "short", "narrow"] : ["long", "short"]) {
      const counted = new Intl.RelativeTimeFormat(tag, { style, numberingSystem: "latn" });
      for (const [unit, seconds] of Object.entries({ second: 1, minute: 60, hour: 3600, day: 86400, week: 604800 })) {
        const pattern = (count) => counted.format(-count, unit).replace(/\s?\d+\s?/, "#");
        if (/^[-−]/.test(pattern(5))) continue;
        for (const count of [1, 2, 3, 5, 11, 20, 100]) {
          add(found.ages, pattern(count), pattern(count).includes("#") ? seconds : count * seconds);
        }
        // Where the singular has a form of its own, it also stands without a number.
        if (![2, 5].map(pattern).includes(pattern(1))) add(found.ages, pattern(1).replace("#", " ").trim(), seconds);
      }
    }
    const named = new Intl.RelativeTimeFormat(tag, { numeric: "auto", numberingSystem: "latn" });
    for (const back of [0, 1, 2]) {
      const name = named.format(-back, "day");
      if (!/\d/.test(name)) add(found.days, name, back * 86400);
    }
  }
  return { ...found, fillers: [...found.fillers] };
}

console.log(`# Generated by cldr.js from CLDR ${process.versions.cldr}. Copyright Unicode, Inc.: see LICENSE-CLDR.`);
const tables = Object.keys(calendars).map((name) => {
  const all = months[name];
  const lengths = all.slice(1).map((next, i) => ((next.time - all[i].time) / day).toString(36));
  const { year, time } = all[0];
  return [name, { year, start: new Date(time), months: firstYear(name).length, lengths: lengths.join("") }];
});
console.log(`calendars\t${JSON.stringify(Object.fromEntries(tables))}`);
for (const tags of languages.split(/\s+/).map((group) => group.split(","))) {
  console.log(`${tags[0]}\t${JSON.stringify(vocabularyOf(tags))}`);
}
