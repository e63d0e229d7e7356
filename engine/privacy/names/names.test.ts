import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY, parsePolicy } from '@/engine/policy/policy';
import { catalogOf, table } from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';
import { LANGUAGES } from '../languages';
import { registerOf } from '../register';
import { unreadTables } from '../unread-tables';
import { lexiconOf } from './lexicon';
import { PhraseParser } from './phrase-parser';

/** The last table's classes, each as its category's last part, with its form unless that is plain. */
function classesOf(records, policy = DEFAULT_POLICY) {
  const entries = registerOf(catalogWithSql(records), policy).filter(
    ({ column }) => column.asset.urn === records.at(-1)[0].entityUrn,
  );
  return Object.fromEntries(
    entries.map(({ column, category, form }) => [
      column.name,
      `${form === 'plain' ? '' : `${form} `}${category.split('.').at(-1)}`,
    ]),
  );
}

/** `name=class` for a personal column, and a bare name for one that is not. */
function expectClasses(tableName, columns) {
  const pairs = columns.split(/,\s+/).map((column) => column.split('='));
  const expected = pairs.flatMap(([name, found]) => (found ? [[name.split(':')[0], found]] : []));
  expect(
    classesOf([
      table(
        `db.s.${tableName}`,
        pairs.map(([name]) => name),
      ),
    ]),
  ).toEqual(Object.fromEntries(expected));
}

const ID = 'national_identification_number';
const HEALTH = 'health_and_medical';

test.each([
  [
    'mitarbeiter',
    `PersonalNr=unique_id, Rufname=first, Rechnungsstraße=street, Wohnort=city, Staatsangehoerigkeit=profile, SV_Nummer=${ID}, Bruttogehalt=financial, Kirchensteuer=religious_belief, Kostenstelle`,
  ],
  [
    'salaries_rh',
    `matricule=unique_id, prénom=first, nom_de_famille=last, date_naissance:date=date_of_birth, num_secu=${ID}, arret_maladie=${HEALTH}, nom_produit`,
  ],
  [
    'pacientes',
    `cod_paciente=unique_id, primer_apellido=last, teléfono_móvil=phone_number, nie=${ID}, antecedentes_penales=criminal_history, nombre_hospital, estado`,
  ],
  [
    'tb_funcionarios',
    `nome=name, cpf=${ID}, dt_nascimento:date=date_of_birth, endereco=address, cep=postal_code, raca_cor=race_ethnicity, nome_empresa`,
  ],
  [
    'anagrafica_clienti',
    `id_cliente=unique_id, cognome=last, codice_fiscale=${ID}, cap=postal_code, età:number=coarse age_range, iscrizione_sindacato=trade_union_membership, stato`,
  ],
  [
    'klanten',
    `klantnummer=unique_id, achternaam=last, geboortedatum:date=date_of_birth, bsn=${ID}, emailadres=email, rekeningnummer=bank_account, productnaam`,
  ],
  ['accounts', `customer_id=unique_id, cap, via, eta, genre, land, cliente_cpf=${ID}`],
])('the table %s is read in its language', expectClasses);

test.each([
  [
    'orders',
    'customer.id=unique_id, shipping.name=name, shipping.address.line1=street, billing_details.email=email, items.name, card.last4=coarse credit_card, card.fingerprint',
  ],
  [
    'users',
    'emails.value=email, emails.type, emails.id, phone_numbers=phone_number, name.given=first, profile.display_name=name, manager.name=name',
  ],
  [
    'contacts',
    'hs_email=email, cstmr_fname=first, MobilePhone__c=phone_number, emailaddress2=email, email_sha256=hashed email, ssn_last4=coarse national_identification_number, email_bounced_at, bank_account_id',
  ],
  [
    'candidates',
    'cv_url=private, headshot=self_image, interview_notes=content, expected_salary:number=financial, has_criminal_record:boolean=criminal_history',
  ],
  ['companies', 'name, billing_address, billing_zip, phone, owner_email=email'],
  ['email_campaigns', 'name, from_name, from_email, reply_to_email'],
  ['mailing_lists', 'name, member_count:number'],
  ['allergies', `patient_id=unique_id, code=${HEALTH}, description=${HEALTH}, recorded_by`],
  ['drug_exposure', `person_id=unique_id, drug_concept_id:number=${HEALTH}, drug_source_value=${HEALTH}`],
  ['phone_numbers', 'candidate_id=unique_id, value=phone_number, type'],
  [
    'workers',
    'bank_account.iban=bank_account, bonus_amount:number=financial, birth_date_local=date_of_birth, passport_expiry',
  ],
  ['account', 'owner_id=unique_id, annual_revenue:number, billing_street, phone'],
  ['products', 'created_by_user_id=unique_id, gender, age_group'],
  ['tickets', 'requester_id=unique_id, from_address=email, subject=content'],
  ['parcels', 'customer_id=unique_id, address=address, delivery_address=address'],
  ['equipment', 'invoice_number, ip_address'],
  ['certificates', 'fingerprint, common_name, created_by_email=email'],
  ['icd_codes', 'diagnosis, is_cancer:boolean'],
])('names in %s are read as systems write them', expectClasses);

test.each(LANGUAGES)('each term of $name is read as its list says, and no other hides it', (language) => {
  const parser = new PhraseParser(lexiconOf(language), {
    people: new Set(),
    organisations: new Set(),
    terms: new Set(),
  });
  const wrong = language.terms.flatMap(([category, , words]) =>
    words.split(/\s+/).filter((word) => parser.parse(word.replace(/[~?]/g, ''))?.category !== category),
  );
  expect(wrong).toEqual([]);
});

test('a key or a join leads to people', () => {
  const answers = table('db.s.answers', 'lease_id, religion, salary:number');
  expect(classesOf([table('db.s.leases', 'lease_id, tenant_id'), answers])).toEqual({
    religion: 'religious_belief',
    salary: 'financial',
  });
  expect(classesOf([table('db.s.bands', 'level_id, salary:number')])).toEqual({});
});

test.each([
  ['an organisation where users belong to one', 'id, name', 'invoices', {}],
  ['a person who has a birthday', 'id, date_of_birth', 'invoices', { tenant_id: 'unique_id' }],
  ['a person who has a lease', 'id, name', 'leases', { tenant_id: 'unique_id' }],
])('a tenant is %s', (_, columns, name, expected) => {
  const others = [table('db.s.users', 'id, tenant_id, email'), table('db.s.tenants', columns)];
  expect(classesOf([...others, table(`db.s.${name}`, 'tenant_id, status')])).toEqual(expected);
});

test('a description says what an opaque name does not', () => {
  const columns = [
    'employee_id',
    'attr_1 "The passport number of the employee."',
    'attr_2 "Date when the email was sent"',
  ];
  expect(classesOf([table('db.s.extras', columns)])).toEqual({
    employee_id: 'unique_id',
    attr_1: 'passport_number',
  });
});

test('the kind of person is recorded where it shows', () => {
  const register = registerOf(
    catalogOf([table('visits', 'patient_id, zip, candidate_email')]),
    DEFAULT_POLICY,
  );
  expect(register.map(({ person }) => person)).toEqual(['patient', 'patient', 'candidate']);
});

test('a table whose names mean nothing is not checked', () => {
  const catalog = catalogOf([
    table('klienci', 'id, imie, nazwisko, miasto, email'),
    table('extract', 'col1, col2, attr_3'),
    table('bestellungen', 'bestellnummer, menge, preis, rabatt'),
    table('shipments', 'id, carrier, createdat, weight_kg'),
  ]);
  expect(
    unreadTables(catalog, DEFAULT_POLICY, catalog.assets)
      .assets.map(({ name }) => name)
      .sort(),
  ).toEqual(['extract', 'klienci']);
});

describe('through SQL', () => {
  const staff = table(
    'db.s.staff',
    'employee_id, ssn, first_name, last_name, diagnosis, salary:number, team',
  );
  const select = (sql, policy) => classesOf([staff, view('db.s.v', null, sql)], policy);

  test('a class lives on unless an expression is known to end it', () => {
    const items = `replace(ssn, '-', '') a, unheard_of(ssn) b, md5(ssn) c, right(ssn, 4) d, first_name || last_name e,
      case when diagnosis like 'E11%' then 1 else 0 end f, length(ssn) g, ssn is null h, employee_id % 10 i,
      row_number() over (order by ssn) j, last_name = 'x' k, length(last_name) last_name`;
    expect(select(`select ${items} from db.s.staff`)).toEqual({
      a: ID,
      b: ID,
      c: `hashed ${ID}`,
      d: `coarse ${ID}`,
      e: 'first',
      f: `coarse ${HEALTH}`,
    });
  });

  test("a list of a team's people is personal, and its total pay is not, but one person's is", () => {
    expect(
      select('select team, listagg(ssn) a, count(ssn) b, sum(salary) c from db.s.staff group by team'),
    ).toEqual({ a: ID });
    expect(select('select employee_id, sum(salary) c from db.s.staff group by 1')).toEqual({
      employee_id: 'unique_id',
      c: 'financial',
    });
  });

  test('a key of JSON names what is read from it', () => {
    expect(select("select json_extract_path_text(team, 'email') a from db.s.staff")).toEqual({ a: 'email' });
  });

  test("the policy's word on a column follows its lineage", () => {
    const classes = [
      { asset: 'staff', column: 'team', category: 'user.demographic.trade_union_membership' },
      { asset: 'staff', column: 'diagnosis', category: 'none' },
    ];
    expect(
      select(
        'select upper(team) a, diagnosis from db.s.staff',
        parsePolicy({ pii: { classes } }, 'The policy'),
      ),
    ).toEqual({ a: 'trade_union_membership' });
  });
});
