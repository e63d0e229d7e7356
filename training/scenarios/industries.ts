/** The words from which a scenario's tables and columns are named. */
export interface Industry {
  name: string;
  people: string[];
  /** What a row of a fact table records. */
  events: string[];
  /** Amounts of money. */
  amounts: string[];
  /** Columns that say nothing about a person. */
  details: string[];
  /** High-risk personal columns. */
  secrets: string[];
  /** What a model predicts, as `model:label`. */
  predictions: string[];
}

function industry(name: string, words: Record<Exclude<keyof Industry, 'name'>, string>): Industry {
  const lists = Object.entries(words).map(([key, list]) => [key, list.split(' ')]);
  return { name, ...Object.fromEntries(lists) };
}

export const TRAINING_INDUSTRIES: readonly Industry[] = [
  industry('retail', {
    people: 'customer shopper',
    events: 'order refund basket',
    amounts: 'gross_total discount_amount shipping_fee net_sales',
    details: 'sku store_code channel coupon_code aisle pack_size',
    secrets: 'credit_card_number password_hash',
    predictions: 'churn_predictor:has_churned return_risk:was_returned',
  }),
  industry('hospital', {
    people: 'patient clinician',
    events: 'admission appointment referral',
    amounts: 'billed_amount copay tariff bed_cost',
    details: 'ward_code room_no urgency slot_length site_code theatre_no',
    secrets: 'diagnosis medication',
    predictions: 'readmission_risk:was_readmitted no_show_model:did_not_attend',
  }),
  industry('bank', {
    people: 'borrower client',
    events: 'loan transfer overdraft',
    amounts: 'principal interest_due late_fee settled_value',
    details: 'branch_code product_line term_months ledger_book rate_type clearing_route',
    secrets: 'iban passport_number',
    predictions: 'default_scorer:is_defaulted fraud_screen:is_fraud',
  }),
  industry('university', {
    people: 'student applicant',
    events: 'enrolment exam scholarship',
    amounts: 'tuition_fee grant_value lab_charge bursary',
    details: 'course_code term campus_code credits module_level exam_board',
    secrets: 'ethnicity disability',
    predictions: 'dropout_model:dropped_out offer_ranker:accepted_offer',
  }),
  industry('airline', {
    people: 'passenger traveler',
    events: 'booking flight upgrade',
    amounts: 'base_fare baggage_fee fuel_surcharge ancillary_revenue',
    details: 'cabin route_code aircraft_type fare_class gate terminal',
    secrets: 'passport_number religion',
    predictions: 'overbooking:missed_flight delay_forecast:was_delayed',
  }),
  industry('telecom', {
    people: 'subscriber user',
    events: 'call topup activation',
    amounts: 'roaming_charge line_rental overage_cost handset_price',
    details: 'plan_code network_type cell_band bundle carrier_code sim_kind',
    secrets: 'national_id bank_account_number',
    predictions: 'port_out_model:ported_out upsell_engine:took_offer',
  }),
  industry('staffing', {
    people: 'employee candidate',
    events: 'shift placement timesheet',
    amounts: 'agency_margin bill_rate overtime_cost travel_expense',
    details: 'cost_centre rota_code worksite project_code approval_state pay_period',
    secrets: 'salary union_membership',
    predictions: 'attrition:has_left shortlister:was_hired',
  }),
  industry('logistics', {
    people: 'driver recipient',
    events: 'shipment pickup parcel',
    amounts: 'freight_cost customs_duty toll_total declared_value',
    details: 'depot lane_code pallet_count service_level dock_door trailer_kind',
    secrets: 'drivers_license_number criminal_record',
    predictions: 'eta_model:arrived_late damage_risk:was_damaged',
  }),
  industry('streaming', {
    people: 'viewer member',
    events: 'stream subscription download',
    amounts: 'royalty ad_revenue monthly_price licence_cost',
    details: 'genre bitrate codec catalogue_no episode_no cdn_node',
    secrets: 'password sexual_orientation',
    predictions: 'recommender:finished_title cancel_risk:cancelled',
  }),
  industry('energy', {
    people: 'resident customer',
    events: 'reading outage tariff_change',
    amounts: 'standing_charge unit_cost arrears export_credit',
    details: 'meter_type feeder_code voltage fuel_kind substation register_no',
    secrets: 'medical_condition iban',
    predictions: 'demand_forecast:peak_exceeded theft_detector:was_tampered',
  }),
  industry('gaming', {
    people: 'player user',
    events: 'raid purchase tournament',
    amounts: 'entry_fee prize_pool coin_spend loot_value',
    details: 'map_code game_mode build_no server_pool season queue_kind',
    secrets: 'password_hash card_number',
    predictions: 'cheat_filter:was_banned spender_model:did_convert',
  }),
  industry('council', {
    people: 'applicant taxpayer',
    events: 'permit complaint inspection',
    amounts: 'permit_fee fine_amount rebate levy',
    details: 'case_stage form_code desk_no priority_band statute_ref archive_box',
    secrets: 'ssn political_affiliation',
    predictions: 'backlog_ranker:breached_deadline appeal_model:was_appealed',
  }),
];

/** Kept out of training, so that a score shows how a model does on names that it has not seen. */
export const HELD_OUT_INDUSTRIES: readonly Industry[] = [
  industry('insurance', {
    people: 'policyholder claimant',
    events: 'claim renewal quote',
    amounts: 'premium deductible payout reserve_estimate',
    details: 'peril cover_kind broker_code wording_version excess_band scheme',
    secrets: 'tax_id allergies',
    predictions: 'lapse_model:has_lapsed triage_scorer:was_disputed',
  }),
  industry('hotel', {
    people: 'guest visitor',
    events: 'stay reservation checkout',
    amounts: 'nightly_rate minibar_total resort_levy deposit',
    details: 'room_kind property_code board_basis floor_no wing rate_plan',
    secrets: 'passport_no cvv',
    predictions: 'yield_optimiser:sold_out walkaway_risk:walked_away',
  }),
  industry('charity', {
    people: 'donor volunteer',
    events: 'donation pledge grant',
    amounts: 'gift_value matched_sum appeal_cost legacy_income',
    details: 'fund_code appeal_ref restriction batch_ref gift_kind mailing_wave',
    secrets: 'religious_belief sort_code',
    predictions: 'major_gift:gave_again retention_scorer:stopped_giving',
  }),
  industry('lettings', {
    people: 'tenant landlord',
    events: 'lease repair viewing',
    amounts: 'monthly_rent service_charge bond_held repair_quote',
    details: 'unit_kind block_code furnishing bedrooms energy_rating listing_ref',
    secrets: 'social_security_number annual_income',
    predictions: 'vacancy_forecast:stayed_empty arrears_alert:fell_behind',
  }),
  industry('fitness', {
    people: 'athlete member',
    events: 'workout membership class_visit',
    amounts: 'joining_fee session_price locker_hire kit_sales',
    details: 'studio equipment_code intensity programme timetable_slot club_code',
    secrets: 'blood_type fingerprint_template',
    predictions: 'injury_watch:was_injured freeze_predictor:froze_plan',
  }),
];
