/** Seed data for the demo company. Employee names are random pairs of these first and last names. */

export const FIRST_NAMES =
  `Ada Aisha Alejandro Amara Ana Anders Andrea Anika Arjun Astrid Ayumi Beatriz Ben Bilal
  Camille Carlos Chen Chidi Chloé Claire Daniel Dara David Deepa Diego Dmitri Elena Eli Elif Emeka Emil Emma Erin
  Esther Farah Fatima Felix Fiona Freya Gabriel Grace Hana Hannah Hassan Henrik Hiro Hugo Ibrahim Imani Inês Ingrid
  Isaac Ivan Jamal James Jasmine Javier Jin Joanna João Jonas José Julia Kai Karim Katarzyna Kenji Kofi Lars Laura
  Layla Leila Leo Liam Lina Lucas Lucía Maja Malik Marco Maria Marta Mateo Maya Mei Michael Mina Mira Mohammed Nadia
  Naomi Nia Nikhil Niamh Noah Nora Olivia Omar Oscar Pablo Patrick Paula Priya Rafael Rahul Rania Ravi Rosa Ruth Sam
  Samir Sara Seán Simon Sofia Sunita Tariq Thomas Tomás Uma Valentina Victor Wei Yara Yusuf Zainab Zoë`.split(
    /\s+/,
  );

export const LAST_NAMES =
  `Abbott Adeyemi Ahmed Almeida Alvarez Andersen Baker Banerjee Becker Bennett Berg Bianchi
  Brennan Brooks Campbell Carter Castillo Chandra Chang Chowdhury Clarke Cohen Costa Cruz Dang Das Demir Diallo Díaz
  Doyle Dubois Edwards Eriksen Evans Farouk Fernandes Fischer Fitzgerald Flores Foster García Gill Gomes Grant Gupta
  Haddad Hansen Harris Hayes Hoffmann Huang Hughes Hussain Ito Iyer Jansen Jensen Johansson Joshi Kamara Kaplan Kaur
  Kelly Khan Kim Kowalski Kumar Larsen Laurent Lee Levy Lim Lindqvist Liu López Lund MacLeod Mahlangu Malik Marsh
  Martins Mehta Mendoza Mensah Meyer Mitchell Moreau Morgan Müller Murphy Nair Nakamura Nguyen Nielsen Novak Nowak
  O'Brien O'Connor Okafor Oliveira Olsen Ortiz Osei Owens Palmer Park Patel Pereira Petrov Popescu Quinn Rahman Ramos
  Rao Reid Reyes Richter Rivera Romano Rossi Russo Saito Salazar Santos Sato Schmidt Shah Silva Singh Sørensen Sousa
  Stewart Sullivan Suzuki Tan Tanaka Thompson Torres Tran Turner Vargas Vega Wagner Walsh Wang Ward Watanabe Weber
  Williams Wong Wright Yamamoto Yang Yilmaz Young Zhang`.split(/\s+/);

export interface Department {
  name: string;
  division: string;
  /** The department's relative share of hires. */
  weight: number;
  /** Job titles with their starting salaries. */
  roles: readonly (readonly [title: string, salary: number])[];
}

const defineDepartment = (
  name: string,
  division: string,
  weight: number,
  roles: Record<string, number>,
): Department => ({
  name,
  division,
  weight,
  roles: Object.entries(roles),
});

export const DEPARTMENTS: readonly Department[] = [
  defineDepartment("Engineering", "Technology", 28, {
    "Software Engineer": 98_000,
    "Site Reliability Engineer": 102_000,
    "QA Engineer": 78_000,
  }),
  defineDepartment("Product", "Technology", 6, { "Product Manager": 104_000, "Product Analyst": 80_000 }),
  defineDepartment("Design", "Technology", 4, { "Product Designer": 88_000, "UX Researcher": 84_000 }),
  defineDepartment("Data", "Technology", 5, { "Data Scientist": 100_000, "Data Engineer": 96_000 }),
  defineDepartment("Sales", "Commercial", 18, {
    "Account Executive": 76_000,
    "Sales Development Representative": 52_000,
    "Solutions Engineer": 90_000,
  }),
  defineDepartment("Marketing", "Commercial", 7, {
    "Marketing Specialist": 62_000,
    "Content Strategist": 68_000,
  }),
  defineDepartment("Customer Success", "Commercial", 7, {
    "Customer Success Manager": 70_000,
    "Onboarding Specialist": 58_000,
  }),
  defineDepartment("Support", "Operations", 10, { "Support Specialist": 48_000, "Support Engineer": 66_000 }),
  defineDepartment("Finance", "Operations", 5, { Accountant: 64_000, "Financial Analyst": 74_000 }),
  defineDepartment("People", "Operations", 4, { Recruiter: 64_000, "People Partner": 76_000 }),
  defineDepartment("IT", "Operations", 4, { "IT Specialist": 60_000, "Security Analyst": 86_000 }),
  defineDepartment("Legal", "Operations", 2, { Counsel: 120_000, Paralegal: 58_000 }),
];

/** The reorganization merges the departments in `from` into this one. */
export const MERGER = {
  from: ["Customer Success", "Support"],
  name: "Customer Experience",
  division: "Commercial",
};

export const LOCATIONS = [
  { name: "New York", weight: 26, openingDay: -Infinity },
  { name: "Austin", weight: 18, openingDay: -Infinity },
  { name: "London", weight: 18, openingDay: -Infinity },
  { name: "Remote", weight: 14, openingDay: -Infinity },
  { name: "Toronto", weight: 10, openingDay: -2200 },
  { name: "Berlin", weight: 10, openingDay: -1500 },
  { name: "Lisbon", weight: 14, openingDay: -900 },
  { name: "Singapore", weight: 8, openingDay: -450 },
];

export const PROJECTS = ["Atlas", "Beacon", "Compass", "Drift", "Ember", "Fjord"];
export const ARRANGEMENTS = ["Hybrid", "Office", "Remote"];
export const SHIRT_SIZES = ["XS", "S", "M", "M", "L", "L", "XL"];
export const TERMINATION_REASONS = [
  "Other employment",
  "Other employment",
  "Relocation",
  "Career change",
  "Study",
  "Role ended",
];
