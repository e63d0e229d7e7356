import { expect, test } from 'vitest';
import { dialectOf } from '@/engine/sql/dialects';
import { editSetting } from '../edit-config';
import { renameReads } from './rename-reads';
import { Speller } from './spelling';

const RENAMING = {
  ...{ column: 'amount', to: 'total', speller: new Speller(dialectOf('postgres')) },
  isTable: (code) => code === 'this',
};

// `@` marks each name that must follow. Every `amount` must stay.
test.each([
  'create index if not exists amount_index on {{ this }} (@)',
  'create unique index on {{ this }} using btree (id, @) where @ > 0',
  "update {{ this }} set @ = 0 where note = 'amount'",
  'delete from {{ this }} as t where t.@ is distinct from 0; delete from audit where amount = 0',
  'alter table {{ this }} alter column @ set not null',
  "comment on column {{ this }}.@ is 'The amount'",
  'insert into audit (amount) select sum(@) as amount from {{ this }}',
  "select amount from {{ ref('a') }} {% if is_incremental() %} where amount > (select max(@) from {{ this }}) {% endif %}",
  'select {{ round("amount") }} from other -- amount',
])('%s', (marked) => {
  expect(renameReads(marked.replaceAll('@', 'amount'), RENAMING)).toBe(marked.replaceAll('@', 'total'));
});

test('a subquery keeps the names of its columns', () => {
  expect(renameReads('with l as (select amount from {{ this }}) select amount from l', RENAMING)).toBe(
    'with l as (select total as amount from {{ this }}) select amount from l',
  );
});

test.each([
  'select amount from {{ this }} join other using (id)',
  'update other set amount = t.amount from {{ this }} t',
  'with l as (select * from {{ this }}) select amount from l',
  'delete from {{ this }} where exists (select 1 from other where amount > 0)',
  "{{ add_index(this, 'amount') }}",
])('%s is unclear', (sql) => {
  expect(renameReads(sql, RENAMING)).toBeNull();
});

test.each([
  ['unique_key', "{{ config(tags=['amount'], unique_key='@') }} select amount"],
  ['partition_by', "{{ config(partition_by={'field': '@', 'data_type': 'amount'}) }}"],
  [
    'post-hook',
    `{{ config({'post-hook': ['analyze {{ this }}', "update {{ this }} set @ = 0"], 'alias': 'amount'}) }}`,
  ],
])('%s follows in config()', (key, marked) => {
  expect(editSetting(marked.replace('@', 'amount'), key, RENAMING)).toBe(marked.replace('@', 'total'));
});

test.each([
  ['unique_key', "{% set key = 'amount' %}{{ config(unique_key=key) }}"],
  ['own_setting', "{{ config(own_setting='amount') }}"],
])('%s is not edited in %s', (key, text) => {
  expect(editSetting(text, key, RENAMING)).toBeNull();
});
