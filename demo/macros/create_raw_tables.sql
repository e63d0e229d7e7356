{# A whole number below `limit`, the same for the same seed, row and salt. #}
{% macro pick(salt, limit, row='n') -%}
    (('0x' || left(md5('{{ var("seed") }}:{{ salt }}:' || {{ row }}), 7))::int % {{ limit }})
{%- endmacro %}

{% macro pick_from(salt, choices) -%}
    {{ choices }}[1 + {{ pick(salt, choices | length) }}]
{%- endmacro %}

{# Stands in for the loaders that fill a real warehouse. Tables that exist are left as they are. #}
{% macro create_raw_tables() %}
{% set today = "date '" ~ var('as_of') ~ "'" %}
{% for name in ['membership', 'support', 'demographics', 'lending', 'banking'] %}
create schema if not exists {{ name }};
{% endfor %}

create table if not exists membership.members as
select
    n as member_id,
    'Member ' || n as full_name,
    'member' || n || '@example.com' as email,
    date '1950-01-01' + {{ pick('born', 19000) }} as birth_date,
    {{ today }} - 200 - {{ pick('joined', 2500) }} as joined_on,
    {{ pick_from('plan', ['basic', 'plus', 'premier']) }} as plan,
    case when {{ pick('left', 7) }} = 0 then {{ today }} - {{ pick('left_on', 90) }} end as cancelled_on,
    {{ pick('news', 3) }} > 0 as wants_newsletter
from range(1, 601) as numbers (n);

create table if not exists support.tickets as
select
    n as ticket_id,
    1 + {{ pick('caller', 600) }} as member_id,
    '021' || (10 + {{ pick('zip', 40, row='member_id') }}) as zip_code,
    {{ pick_from('topic', ['card', 'loan', 'login', 'fees']) }} as topic,
    1 + {{ pick('score', 5) }} as satisfaction,
    ({{ today }} - {{ pick('opened', 365) }})::timestamp as opened_at
from range(1, 1501) as numbers (n);

create table if not exists demographics.survey_responses as
select
    n as member_id,
    {{ pick_from('gender', ['female', 'male', 'female', 'male', 'other']) }} as gender,
    {{ pick_from('work', ['nurse', 'teacher', 'engineer', 'driver', 'chef', 'clerk', 'builder', 'retired']) }} as occupation,
    {{ pick_from('income', ['low', 'middle', 'high']) }} as income_band
from range(1, 601) as numbers (n);

create table if not exists lending.collateral as
select
    n as collateral_id,
    {{ pick_from('class', ['property', 'vehicle', 'securities']) }} as asset_class,
    (20000 + 100 * {{ pick('value', 4000) }})::decimal(14, 2) as market_value,
    (5 + {{ pick('haircut', 36) }})::decimal(5, 2) as haircut_pct
from range(1, 301) as numbers (n);

create table if not exists lending.loans as
select
    n as loan_id,
    1 + {{ pick('borrower', 600) }} as member_id,
    n as collateral_id,
    (5000 + 100 * {{ pick('principal', 2000) }})::decimal(14, 2) as principal,
    {{ pick_from('state', ['open', 'open', 'open', 'repaid']) }} as status
from range(1, 301) as numbers (n);

create table if not exists banking.transactions as
select
    n as transaction_id,
    1 + {{ pick('payer', 600) }} as member_id,
    {# Planted fault: the loader starts to round amounts to whole dollars. -#}
    ({{ pick('amount', 30000) }} / 100)::decimal(12, {{ 0 if var('variant') == 'faulty' else 2 }}) as amount,
    'USD' as currency,
    ({{ today }} - {{ pick('booked', 120) }})::timestamp as booked_at
from range(1, 12001) as numbers (n)
{% endmacro %}
