import type { Place } from '@/engine/catalog/place';
import type { Policy } from '@/engine/policy/policy';
import { buildRecord } from '@/engine/record/build-record';
import type { ProcessingRecord } from '@/engine/record/record-schema';
import { fidesManifest } from '@/engine/reports/record/fides-manifest';
import { type SubjectView, subjectStarts, subjectView } from '@/engine/reports/views/subject-view';
import type { ViewContext } from '@/engine/reports/views/view-context';
import { under } from './under-policy';

export const privacyQueries = {
  subject: (snapshot: ViewContext, { place, policy }: { place: Place; policy: Policy }): SubjectView =>
    subjectView(under(snapshot, policy), place),
  subjectStarts,
  record: (snapshot: ViewContext, policy: Policy): ProcessingRecord =>
    buildRecord(snapshot.catalog, under(snapshot, policy).policy),
  fides: (snapshot: ViewContext, policy: Policy): string =>
    fidesManifest(snapshot.catalog, under(snapshot, policy).policy),
};
