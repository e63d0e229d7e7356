export interface Sample {
  file: string;
  title: string;
  description: string;
}

export const SAMPLES: readonly Sample[] = [
  {
    file: 'members.csv',
    title: 'Members',
    description: 'No names, but a ZIP code, a birth date and a gender for each.',
  },
  {
    file: 'members-generalised.csv',
    title: 'Members, generalised',
    description: 'The same people, with a shorter ZIP code and only the decade of birth.',
  },
  {
    file: 'clinic-visits.csv',
    title: 'Clinic visits',
    description: 'Several visits by each patient, with an email address and a diagnosis.',
  },
];

export async function fetchSample({ file }: Sample): Promise<File> {
  const response = await fetch(`/samples/${file}`);
  if (!response.ok) throw new Error(`The sample answered ${response.status}`);
  return new File([await response.blob()], file);
}
