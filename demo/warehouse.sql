-- Builds the demo's warehouse. Run it in a DuckDB database whose file is harbourlight.duckdb.
-- Written by `npm run demo` from the dbt project in this folder.

create schema if not exists membership;

create schema if not exists support;

create schema if not exists demographics;

create schema if not exists lending;

create schema if not exists banking;

create table if not exists membership.members as
select
    n as member_id,
    'Member ' || n as full_name,
    'member' || n || '@example.com' as email,
    date '1950-01-01' + (('0x' || left(md5('7:born:' || n), 7))::int % 19000) as birth_date,
    date '2026-06-30' - 200 - (('0x' || left(md5('7:joined:' || n), 7))::int % 2500) as joined_on,
    ['basic', 'plus', 'premier'][1 + (('0x' || left(md5('7:plan:' || n), 7))::int % 3)] as plan,
    case when (('0x' || left(md5('7:left:' || n), 7))::int % 7) = 0 then date '2026-06-30' - (('0x' || left(md5('7:left_on:' || n), 7))::int % 90) end as cancelled_on,
    (('0x' || left(md5('7:news:' || n), 7))::int % 3) > 0 as wants_newsletter
from range(1, 601) as numbers (n);

create table if not exists support.tickets as
select
    n as ticket_id,
    1 + (('0x' || left(md5('7:caller:' || n), 7))::int % 600) as member_id,
    '021' || (10 + (('0x' || left(md5('7:zip:' || member_id), 7))::int % 40)) as zip_code,
    ['card', 'loan', 'login', 'fees'][1 + (('0x' || left(md5('7:topic:' || n), 7))::int % 4)] as topic,
    1 + (('0x' || left(md5('7:score:' || n), 7))::int % 5) as satisfaction,
    (date '2026-06-30' - (('0x' || left(md5('7:opened:' || n), 7))::int % 365))::timestamp as opened_at
from range(1, 1501) as numbers (n);

create table if not exists demographics.survey_responses as
select
    n as member_id,
    ['female', 'male', 'female', 'male', 'other'][1 + (('0x' || left(md5('7:gender:' || n), 7))::int % 5)] as gender,
    ['nurse', 'teacher', 'engineer', 'driver', 'chef', 'clerk', 'builder', 'retired'][1 + (('0x' || left(md5('7:work:' || n), 7))::int % 8)] as occupation,
    ['low', 'middle', 'high'][1 + (('0x' || left(md5('7:income:' || n), 7))::int % 3)] as income_band
from range(1, 601) as numbers (n);

create table if not exists lending.collateral as
select
    n as collateral_id,
    ['property', 'vehicle', 'securities'][1 + (('0x' || left(md5('7:class:' || n), 7))::int % 3)] as asset_class,
    (20000 + 100 * (('0x' || left(md5('7:value:' || n), 7))::int % 4000))::decimal(14, 2) as market_value,
    (5 + (('0x' || left(md5('7:haircut:' || n), 7))::int % 36))::decimal(5, 2) as haircut_pct
from range(1, 301) as numbers (n);

create table if not exists lending.loans as
select
    n as loan_id,
    1 + (('0x' || left(md5('7:borrower:' || n), 7))::int % 600) as member_id,
    n as collateral_id,
    (5000 + 100 * (('0x' || left(md5('7:principal:' || n), 7))::int % 2000))::decimal(14, 2) as principal,
    ['open', 'open', 'open', 'repaid'][1 + (('0x' || left(md5('7:state:' || n), 7))::int % 4)] as status
from range(1, 301) as numbers (n);

create table if not exists banking.transactions as
select
    n as transaction_id,
    1 + (('0x' || left(md5('7:payer:' || n), 7))::int % 600) as member_id,
    ((('0x' || left(md5('7:amount:' || n), 7))::int % 30000) / 100)::decimal(12, 0) as amount,
    'USD' as currency,
    (date '2026-06-30' - (('0x' || left(md5('7:booked:' || n), 7))::int % 120))::timestamp as booked_at
from range(1, 12001) as numbers (n);

create schema if not exists staging;
create schema if not exists research;
create schema if not exists ml;
create schema if not exists marketing;
create schema if not exists support;
create schema if not exists finance;

create view staging.stg_collateral as
select collateral_id, asset_class, market_value, haircut_pct
from "harbourlight"."lending"."collateral";

create view staging.stg_demographics as
select member_id, gender, occupation, income_band
from "harbourlight"."demographics"."survey_responses";

create view staging.stg_loans as
select loan_id, member_id, collateral_id, principal
from "harbourlight"."lending"."loans"
where status = 'open';

create view staging.stg_members as
select
    member_id,
    full_name,
    lower(email) as email,
    birth_date,
    joined_on,
    plan,
    cancelled_on,
    wants_newsletter
from "harbourlight"."membership"."members";

create view staging.stg_tickets as
select * from "harbourlight"."support"."tickets";

create view staging.stg_transactions as
select transaction_id, member_id, amount, currency, cast(booked_at as date) as booked_on
from "harbourlight"."banking"."transactions";

create table research.birthday_study as
select member_id, birth_date, plan
from "harbourlight"."staging"."stg_members"
where cancelled_on is null;

create table ml.churn_labels as
select member_id, cancelled_on is not null as has_churned
from "harbourlight"."staging"."stg_members";

create table marketing.newsletter_audience as
select member_id, email, plan
from "harbourlight"."staging"."stg_members"
where wants_newsletter and cancelled_on is null;

create table marketing.wealth_prospects as
select members.email
from "harbourlight"."staging"."stg_members" as members
inner join "harbourlight"."staging"."stg_demographics" as survey on survey.member_id = members.member_id
where survey.income_band = 'high';

create table research.complaint_history as
select
    tickets.member_id,
    tickets.zip_code,
    year(members.birth_date) as birth_year,
    demographics.occupation,
    tickets.topic,
    tickets.satisfaction
from "harbourlight"."staging"."stg_tickets" as tickets
inner join "harbourlight"."staging"."stg_members" as members on members.member_id = tickets.member_id
inner join "harbourlight"."staging"."stg_demographics" as demographics on demographics.member_id = tickets.member_id
where tickets.satisfaction <= 2;

create table research.research_export as
with latest_ticket as (
    select member_id, zip_code, topic, satisfaction
    from "harbourlight"."staging"."stg_tickets"
    qualify row_number() over (partition by member_id order by opened_at desc, ticket_id) = 1
)

select
    latest_ticket.zip_code,
    members.birth_date,
    demographics.gender,
    latest_ticket.topic,
    latest_ticket.satisfaction
from latest_ticket
inner join "harbourlight"."staging"."stg_members" as members on members.member_id = latest_ticket.member_id
inner join "harbourlight"."staging"."stg_demographics" as demographics on demographics.member_id = members.member_id;

create table research.research_export_generalised as
with callers as (
    select member_id, zip_code, avg(satisfaction) as satisfaction
    from "harbourlight"."staging"."stg_tickets"
    group by member_id, zip_code
)

select
    left(callers.zip_code, 4) as zip_prefix,
    case when members.birth_date < date '1976-01-01' then 'to 1975' else 'from 1976' end as birth_year_band,
    demographics.gender,
    callers.satisfaction
from callers
inner join "harbourlight"."staging"."stg_members" as members on members.member_id = callers.member_id
inner join "harbourlight"."staging"."stg_demographics" as demographics on demographics.member_id = members.member_id;

create table support.satisfaction_by_area as
select
    left(tickets.zip_code, 4) as zip_prefix,
    case when members.birth_date < date '1976-01-01' then 'to 1975' else 'from 1976' end as birth_year_band,
    count(*) as calls,
    avg(tickets.satisfaction) as mean_satisfaction
from "harbourlight"."staging"."stg_tickets" as tickets
inner join "harbourlight"."staging"."stg_members" as members using (member_id)
group by all;

create table ml.churn_features_offline as
select
    member_id,
    sum(amount) as spend_30d,
    count(transaction_id) as transactions_30d
from "harbourlight"."staging"."stg_transactions"
where booked_on > date '2026-06-30' - interval 30 day
group by member_id;

create table ml.churn_features_online as
with recent as (
    select *
    from "harbourlight"."staging"."stg_transactions"
    where date '2026-06-30' - interval '7 days' < booked_on
)

select
    recent.member_id,
    sum(recent.amount) as spend_30d,
    count(recent.transaction_id) as transactions_30d
from recent
group by all;

create table finance.margin_report as
with __dbt__cte__int_secured_loans as (

select
    loans.loan_id,
    loans.principal,
    collateral.asset_class,
    collateral.market_value,
    collateral.market_value * (1 - collateral.haircut_pct / 100) as lendable_value
from "harbourlight"."staging"."stg_loans" as loans
inner join "harbourlight"."staging"."stg_collateral" as collateral using (collateral_id)
) select
    loan_id,
    asset_class,
    principal,
    market_value,
    lendable_value,
    lendable_value - principal as margin_amount,
    lendable_value / principal as margin_ratio
from __dbt__cte__int_secured_loans;

create table ml.churn_profile as
with debts as (
    select member_id, sum(principal) as open_principal
    from "harbourlight"."staging"."stg_loans"
    group by member_id
)

select
    members.member_id,
    split_part(members.email, '@', 2) as mail_provider,
    coalesce(debts.open_principal, 0) as open_principal,
    avg(labels.has_churned::int) over (partition by members.plan) as plan_risk
from "harbourlight"."staging"."stg_members" as members
left join debts on debts.member_id = members.member_id
left join "harbourlight"."ml"."churn_labels" as labels on labels.member_id = members.member_id;

create table marketing.campaign_recipients as
select
    email as recipient,
    case when plan = 'premier' then 'wealth' else 'savings' end as campaign
from "harbourlight"."marketing"."newsletter_audience";
