import type { Language } from './language';

export const english: Language = {
  name: 'English',
  terms: [
    ['user.unique_id', 'nothing', 'subject_id subjid usubjid subject_reference'],
    [
      'user.name.first',
      'nothing',
      'first_name given_name forename christian_name name_first name_given fname',
    ],
    ['user.name.last', 'nothing', 'last_name surname maiden_name birth_name name_last name_family lname'],
    ['user.name.last', 'no-thing', 'family_name'],
    ['user.name', 'nothing', 'middle_name name_middle middle_initial~ mname name_on_card name_on_account'],
    ['user.name', 'no-thing', 'full_name real_name'],
    ['user.name', 'person', 'next_of_kin emergency_contact nickname preferred_name'],
    ['user.name', 'subject', 'name display_name legal_name formatted_name known_as initials~'],
    ['user.contact.email', 'no-thing', 'email e_mail email_address e_mail_address mail_address email_id'],
    ['user.contact.email', 'subject', 'mail'],
    [
      'user.contact.phone_number',
      'no-thing',
      `phone telephone cell_phone mobile_phone mobile_number cell_number contact_number sms_number
       whatsapp_number msisdn landline caller_number`,
    ],
    ['user.contact.phone_number', 'subject', 'mobile tel cell whatsapp telecom'],
    ['user.contact.fax_number', 'person', 'fax'],
    ['user.contact.url', 'subject', 'website homepage blog profile_url portfolio_url personal_url'],
    ['user.contact.address', 'person', 'address'],
    [
      'user.contact.address.street',
      'person',
      'street street_address street_name address_line house_number house_name apartment apt flat_number po_box',
    ],
    ['user.contact.address.street', 'address', 'line suite'],
    [
      'user.contact.address.postal_code',
      'person',
      'zip zip_code post_code postal_code postal pin_code eircode',
    ],
    [
      'user.contact.address.city',
      'person',
      'city town village suburb locality neighborhood neighbourhood borough municipality',
    ],
    ['user.contact.address.state', 'person', 'county~ district~ province~ region~ territory~ prefecture~'],
    ['user.contact.address.state', 'address', 'state~'],
    ['user.contact.address.country', 'person', 'country~ residence~'],
    [
      'user.location.precise',
      'person',
      'latitude longitude lat lon lng lat_lng geohash geolocation gps coordinates',
    ],
    ['user.location', 'person', 'census_tract'],
    ['user.location', 'subject', 'location'],
    ['user.account.username', 'person', 'user_name login_name screen_name user_principal_name'],
    ['user.account.username', 'subject', 'login handle'],
    ['user.social', 'person', 'social_profile social_handle twitter_handle linkedin_url linkedin_profile'],
    ['user.social', 'subject', 'linkedin twitter facebook instagram tiktok skype github telegram'],
    ['user.device.ip_address', 'person', 'ip ip_address ipv remote_address'],
    ['user.device.cookie_id', 'no-thing', 'cookie_id anonymous_id ga_client_id user_pseudo_id'],
    ['user.device.cookie_id', 'person', 'cookie'],
    ['user.device.device_id', 'nothing', 'idfa idfv gaid advertising_id android_id'],
    [
      'user.device.device_id',
      'person',
      `device_id device_token push_token device_fingerprint browser_fingerprint imei imsi udid mac_address
       user_fingerprint visitor_fingerprint`,
    ],
    [
      'user.device',
      'person',
      'device user_agent screen_resolution handset phone_model browser~ os~ operating_system~',
    ],
    [
      'user.authorization.credentials',
      'person',
      'password passcode security_answer totp_secret mfa_secret otp_secret password_token recovery_code',
    ],
    [
      'user.government_id.national_identification_number',
      'nothing',
      `ssn social_security_number social_insurance_number national_id national_identifier
       national_identity_number national_identification_number national_insurance_number ni_number nino
       ppsn pps_number itin aadhaar aadhar nric pesel personnummer cpr_number tfn tax_file_number
       personal_id_number personal_identification_number personal_identity_number identity_card id_card
       citizen_id voter_id soc_sec cpr nin`,
    ],
    ['user.government_id.national_identification_number', 'subject', 'sin'],
    ['user.government_id', 'nothing', 'government_id gov_id identity_document known_traveler_number'],
    [
      'user.government_id',
      'person',
      'tax_id tax_number taxpayer_id tax_identifier tax_identification_number',
    ],
    ['user.government_id', 'subject', 'tin id_number identification_number identity_number'],
    ['user.government_id.passport_number', 'nothing', 'passport'],
    [
      'user.government_id.drivers_license_number',
      'nothing',
      'driver_license drivers_license driving_license dl_number',
    ],
    [
      'user.government_id.immigration',
      'person',
      'immigration_status visa_number visa_status work_permit residence_permit',
    ],
    [
      'user.government_id.vehicle_registration',
      'person',
      'license_plate number_plate plate_number vehicle_registration vin',
    ],
    ['user.financial.bank_account', 'no-thing', 'iban bank_account_number'],
    [
      'user.financial.bank_account',
      'person',
      'bank_account routing_number~ sort_code~ bsb~ aba_routing~ aba_number~',
    ],
    ['user.financial.bank_account', 'bank', 'account_number bic~ swift~'],
    [
      'user.financial.credit_card',
      'no-thing',
      'card_number card_pan cc_number cvv cvc card_last_four~ cc_last_four~',
    ],
    ['user.financial.credit_card', 'person', 'last_four~ card_bin~'],
    ['user.financial.credit_card', 'subject', 'credit_card debit_card'],
    ['user.financial', 'no-thing', 'credit_score fico'],
    [
      'user.financial',
      'person',
      `income salary wage remuneration base_pay gross_pay net_pay annual_pay hourly_pay overtime_pay take_home_pay pay_rate
       pay_amount pay_grade~ pay_band~ annual_income household_income monthly_income net_worth severance garnishment`,
    ],
    [
      'user.financial',
      'subject',
      'pay compensation earning bonus allowance pension hourly_rate debt mortgage',
    ],
    [
      'user.demographic.date_of_birth',
      'nothing',
      'dob date_of_birth birth_date birthday birthdate born_on born_at birth_datetime',
    ],
    [
      'user.demographic.date_of_birth',
      'person',
      'born birth_year~ year_of_birth~ yob~ birth_month~ month_of_birth~',
    ],
    ['user.demographic.age_range', 'person', 'age~'],
    ['user.demographic.gender', 'person', 'gender sex pronoun'],
    ['user.demographic.marital_status', 'person', 'marital marital_status civil_status'],
    [
      'user.demographic.profile',
      'person',
      'nationality citizenship place_of_birth birth_place birth_country country_of_birth birth_city city_of_birth',
    ],
    ['user.demographic.language', 'subject', 'language'],
    [
      'user.demographic',
      'person',
      'education household_size family_size veteran military_status number_children',
    ],
    ['user.demographic', 'subject', 'children dependent relationship'],
    [
      'user.job_title',
      'person',
      'occupation profession job_title employment~ work_class~ seniority~ tenure~',
    ],
    ['user.job_title', 'subject', 'job title position rank'],
    ['user.workplace', 'person', 'employer workplace department~ industry~'],
    ['user.workplace', 'subject', 'company'],
    [
      'user.demographic.race_ethnicity',
      'mention',
      'ethnicity ethnic racial hispanic latino aboriginal indigenous caste',
    ],
    ['user.demographic.race_ethnicity', 'subject', 'race'],
    ['user.demographic.religious_belief', 'mention', 'religion religious church_tax philosophical_belief'],
    ['user.demographic.religious_belief', 'subject', 'faith belief creed denomination'],
    [
      'user.demographic.political_opinion',
      'mention',
      'political party_affiliation party_membership voting_intention',
    ],
    [
      'user.demographic.trade_union_membership',
      'mention',
      'trade_union labor_union labour_union union_member union_membership union_dues union_status union_affiliation',
    ],
    ['user.demographic.trade_union_membership', 'subject', 'union'],
    [
      'user.demographic.sexual_orientation',
      'mention',
      'sexual sexuality sex_life lgbt lgbtq transgender gender_reassignment',
    ],
    [
      'user.criminal_history',
      'mention',
      `criminal conviction convicted felony misdemeanor parole incarceration incarcerated dbs_check
       sex_offender arrest`,
    ],
    ['user.criminal_history', 'subject', 'offence offense background_check'],
    [
      'user.health_and_medical',
      'mention',
      `hiv hepatitis diabetes diabetic cancer asthma dementia epilepsy hypertension pregnant pregnancy
       maternity caesarean cesarean stillbirth miscarriage abortion confinement childbirth previous_births
       expected_due_date disability impairment wheelchair sick_leave sick_day sick_note sickness
       medical_leave medical_exam medical_history medical_note medical_condition health_condition
       health_status mental_health psychiatric vaccination vaccinated immunization immunisation drug_test
       substance_abuse smoker smoking_status cause_of_death adhd alzheimer anemia anxiety arthritis autism
       bipolar chemotherapy copd covid depressive dialysis heart_failure leukemia obesity opioid ptsd
       schizophrenia sclerosis suicide tuberculosis alcohol_use chief_complaint drug_screen fmla hba_c phq
       systolic diastolic tobacco_use disabled_veteran`,
    ],
    [
      'user.health_and_medical',
      'person',
      `diagnosis diagnose dx icd icd_cm icd_pcs disease illness symptom medication prescription allergy
       blood_type blood_group blood_pressure heart_rate bmi cholesterol injury surgery lab_result
       comorbidity cpt hcpcs ndc snomed loinc rxnorm drg glucose pulse vital_sign`,
    ],
    [
      'user.health_and_medical',
      'patient',
      `condition procedure treatment therapy drug dose dosage diag height weight test_result depression
       disorder fracture infarction infection stroke syndrome tobacco observation measurement specimen lab
       dosage_instruction`,
    ],
    ['user.health_and_medical.genetic', 'mention', 'genetic genome genomic genotype dna brca'],
    ['user.health_and_medical.record_id', 'nothing', 'mrn medical_record_number'],
    [
      'user.health_and_medical.insurance_beneficiary_id',
      'nothing',
      `nhs_number medicare_number medicare_id medicaid_id medicaid_number mbi hicn health_insurance_number
       medicare_beneficiary_id`,
    ],
    [
      'user.biometric',
      'mention',
      `biometric face_embedding face_template face_print iris_scan retina_scan palm_print iris_template
       faceprint`,
    ],
    [
      'user.biometric.fingerprint',
      'person',
      'fingerprint_template fingerprint_scan fingerprint_image thumbprint_scan',
    ],
    ['user.biometric.fingerprint', 'subject', 'fingerprint'],
    ['user.biometric.voice', 'mention', 'voice_print voice_template'],
    [
      'user.content.self_image',
      'person',
      'selfie headshot portrait avatar profile_picture profile_image profile_photo',
    ],
    ['user.content.self_image', 'subject', 'photo photograph picture image'],
    ['user.content.private', 'person', 'recording voicemail transcript resume curriculum_vitae cover_letter'],
    ['user.content.private', 'subject', 'cv'],
    [
      'user.content',
      'person',
      `note comment remark feedback free_text message body bio biography email_text email_html termination_reason
       leave_reason absence_reason`,
    ],
    [
      'user.payment',
      'person',
      'amount total spend paid balance loan credit_limit net_income operating_income interest_income',
    ],
    ['user.contact.email', 'message', 'from_address to_address cc_address bcc_address'],
    ['user.content', 'message', 'description subject'],
    ['user.behavior', 'person', 'date datetime timestamp time year~ month~ quarter~ week~'],
  ],
  people: {
    customer: `borrower buyer cardholder client consumer customer guest lead passenger policyholder prospect rider
      shopper subscriber tenant`,
    employee: 'colleague contractor employee payroll personnel staff worker workforce',
    candidate: 'applicant candidate',
    patient: 'patient beneficiary enrollee',
    student: 'student pupil learner alumni',
    person: `addressee attendee caller child citizen claimant contact donor driver father guarantor guardian
    holder individual invitee member mother participant pax payee people person player recipient
    requester resident respondent signer spouse traveler traveller user visitor volunteer voter`,
  },
  staff: `admin agent approver assignee assistant author ceo cfo creator csm cto director doctor founder
    interviewer lawyer manager nurse owner physician practitioner prescriber provider recruiter rep
    reviewer seller supervisor teacher`,
  organisations: `agency airport bank branch brand business carrier center centre clinic company department depot
    facility firm group hospital hotel institution insurer location mailbox manufacturer merchant office
    organisation organization outlet pharmacy plant practice restaurant school shop site station store
    supplier team university vendor venue warehouse`,
  things: `animal api app article asset bucket calendar campaign category cert certificate channel city class
    cluster column commit contract country county coupon course currency database date device domain
    error file folder form geography gl host item job key ledger list mac model node oauth page pet plan
    postcode product project region repo repository role schema segment server service sku ssh ssl state
    support system tag template tls token verification wallet web website workflow zip zipcode`,
  records: `absence account admission application appointment booking call case charge checkout claim complaint
    conversation encounter engagement enrollment event interview invoice leave loan login message order
    page_view payment policy purchase reservation response ride session shipment signup subscription
    survey ticket transaction trip visit`,
  purposes: 'bill billing delivery home mailing physical postal residential ship shipping',
  keys: 'fk guid id key number pk reference sk uuid',
  forms: `alt alternate alternative array business c clean cleaned current data default e encoded extension
    formatted full home international json link list lower main national new normalised normalized old
    one original other own pc personal plus preferred primary private raw secondary str string supplied
    text three two txt upper uri url val value work`,
  traitForms: `abbr abbreviation amount annual base category class cm code coding concept currency_amount day desc
    description digit display eur family flag_value gbp gross id identity iso key label level model
    monthly name net number origin source status title type usd`,
  generic: 'code coding concept description display name number quantity reason result text type value',
  aspects:
    'at check column consent count country date expiration expiry flag format hint indicator issue issuer label length match missing on pattern present quality rank score source state status time timestamp type valid verification',
  coarse:
    'area band bin bracket bucket decade group last_four masked partial prefix range redacted suffix year',
  hashed: 'digest encrypted hash hashed md pseudonymised pseudonymized sha tokenised tokenized',
  measures: `allow avg average can cnt count distinct do has hide include is max mean median min n nb no number pct percent
    require send should show sum unique use verify whether`,
  connectors: 'a an and at for in of on s the their to',
  tableWords: `account archive backup base catalog clean copy csv current data detail dim dimension directory export fact
    fct hist history info information json latest lookup master parquet profile raw record replica roster snapshot
    src stg staging table tbl tmp v view vw`,
  totals: 'agg aggregate by count daily hourly metric monthly per stat total weekly yearly',
  abbreviations: `acc=account acct=account addr=address adr=address amt=amount bday=birthday brth=birth cd=code
    cntry=country cstmr=customer ctry=country cust=customer dept=department dt=date eml=email
    emp=employee empl=employee frst=first fst=first gndr=gender licence=license ln=line lst=last
    mbr=member mgr=manager mob=mobile nbr=number nm=name no=number nr=number num=number org=organization
    passwd=password pat=patient ph=phone phn=phone pstl=postal pwd=password sal=salary ts=timestamp
    usr=user zipcd=zipcode`,
  common: `ack analytics app async attr auth avg bigint bool browser cart cfg checkbox config cpc cpu crm ctr dashboard
    dataset db dbt desc discount dns enum env erp etl fiscal geo headphone href html http idx img inpatient int
    inventory iphone kpi lineage locale max meta metadata microphone min ms namespace ok outpatient param payer
    payload payout qty ref refund rev revenue rx sec seq smartphone sql subtotal sync sys taxonomy tier timezone
    tx txn tz ui unix upc utc utm vat webhook`,
};
